#include "grader/sim/profiler/gimple.hpp"

#include <algorithm>
#include <cctype>

#include "grader/support/text.hpp"

namespace strand::sim {
namespace {

constexpr std::size_t absent = std::string_view::npos;

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

/// Takes out each "[FILE:LINE:COLUMN] ", and leaves the name of the first FILE in `file`.
std::string without_locations(std::string_view line, std::string& file) {
    std::string text;
    for (std::size_t close = 0; (close = line.find("] ")) != absent;) {
        const std::size_t open = line.rfind('[', close);
        const std::string_view inside = line.substr(open + 1, close - open - 1);
        const bool is_location = open != absent && std::ranges::count(inside, ':') >= 2;
        if (is_location && text.empty() && open == 0 && file.empty()) {
            const std::string_view path =
                inside.substr(0, inside.rfind(':', inside.rfind(':') - 1));
            file = path.substr(path.rfind('/') + 1);
        }
        text += line.substr(0, is_location ? open : close + 2);
        line.remove_prefix(close + 2);
    }
    return text += line;
}

/// Splits at the spaces and commas that are in no brackets.
std::vector<std::string> words_of(std::string_view text) {
    std::vector<std::string> words(1);
    int depth = 0;
    for (const char letter : text) {
        depth += letter == '(' || letter == '[' ? 1 : letter == ')' || letter == ']' ? -1 : 0;
        if (depth > 0 || (letter != ' ' && letter != ',')) {
            words.back() += letter;
        } else if (!words.back().empty()) {
            words.emplace_back();
        }
    }
    return words;
}

std::string_view inside(std::string_view text, char open, char close) {
    const std::size_t first = text.find(open) + 1;
    return text.substr(first, text.rfind(close) - first);
}

void read_expression(std::string_view text, Statement& statement) {
    std::vector<std::string> words = words_of(text);
    if (words[0].ends_with("_EXPR") || words[0] == "BIT_FIELD_REF") {
        statement.operation = words[0];
        statement.operands = words_of(inside(text, '<', '>'));
    } else if (words.size() > 1 && words.back().starts_with('(')) {
        statement.kind = Statement::Kind::call;
        statement.operation = text.substr(0, text.size() - words.back().size() - 1);
        statement.operands = words_of(inside(words.back(), '(', ')'));
    } else if (words.size() == 2 && words[0].starts_with('(')) {
        statement.operands = {words[1]};  // A conversion.
    } else if (words.size() == 3 && words[0] != "MEM") {
        statement.operation = words[1];
        statement.operands = {words[0], words[2]};
    } else if (words.size() == 5 && words[1] == "?") {
        statement.operation = "?";
        statement.operands = {words[0], words[2], words[4]};
    } else if (text.starts_with('~') || (text.starts_with('-') && !is_number(text))) {
        statement.operation = text.substr(0, 1);
        statement.operands = {std::string(text.substr(1))};
    } else {
        statement.operands = {std::string(text)};
    }
}

Statement read_statement(std::string_view line) {
    Statement statement;
    const std::string plain = without_locations(line, statement.file);
    std::string_view text = std::string_view(plain).substr(0, plain.rfind(';'));
    if (text.starts_with("# ")) {
        statement.kind = Statement::Kind::phi;
        statement.target = words_of(text)[1];
        for (const std::string& source : words_of(inside(text, '<', '>'))) {
            statement.operands.push_back(source.substr(0, source.rfind('(')));
        }
    } else if (text.starts_with("if (")) {
        read_expression(inside(text, '(', ')'), statement);
        statement.kind = Statement::Kind::branch;
    } else {
        if (const std::size_t equals = text.find(" ="); equals != absent) {
            statement.target = text.substr(0, equals);
            text.remove_prefix(std::min(text.find(' ', equals + 1), text.size() - 1) + 1);
        }
        read_expression(text, statement);
    }
    return statement;
}

}  // namespace

std::vector<DumpedFunction> functions_in(std::string_view dump) {
    constexpr std::string_view heading = ";; Function ";
    std::vector<DumpedFunction> functions;
    for (std::size_t start = dump.find(heading); start != absent;) {
        const std::size_t next = dump.find(heading, start + 1);
        const std::string_view text = dump.substr(start, next - start).substr(heading.size());
        const std::size_t end = text.find(", funcdef_no=");
        const std::size_t open = text.rfind(" (", end);
        if (end != absent && open != absent) {
            functions.push_back(
                {text.substr(0, open), text.substr(open + 2, end - open - 2), text});
        }
        start = next;
    }
    return functions;
}

Body read_body(std::string_view text) {
    Body body;
    bool has_begun = false;
    bool is_in_asm = false;
    text.remove_prefix(std::min(text.find("\n{\n"), text.size()));
    for (const std::string_view whole : split(text, '\n')) {
        const std::string_view line = trim(whole);
        if (is_in_asm || mentions(line, "__asm__")) {
            is_in_asm = !line.ends_with(");");
        } else if (line.starts_with("<bb ") || line.starts_with("<L")) {
            has_begun = true;
        } else if (!has_begun && line.ends_with(';')) {
            const std::size_t space = line.rfind(' ');
            body.types.emplace_back(line.substr(space + 1, line.size() - space - 2),
                                    line.substr(0, space));
        } else if (has_begun && line.size() > 4 && !mentions(line, "goto <") &&
                   !mentions(line, "{CLOBBER") && !mentions(line, "# DEBUG")) {
            body.statements.push_back(read_statement(line));
        }
    }
    return body;
}

bool is_number(std::string_view operand) {
    operand.remove_prefix(operand.starts_with('-') ? 1 : 0);
    return !operand.empty() && is_digit(operand[0]);
}

bool is_value(std::string_view operand) {
    operand.remove_suffix(operand.ends_with("(D)") ? 3 : 0);
    const std::size_t bar = operand.rfind('_');
    return bar != absent && bar + 1 < operand.size() && operand.find_first_of("*&[>( ") == absent &&
           std::ranges::all_of(operand.substr(bar + 1), is_digit);
}

std::vector<std::string> values_in(std::string_view place) {
    std::vector<std::string> values;
    while (!place.empty()) {
        const std::string_view word = place.substr(0, place.find_first_of("*&[]()<>-+ ,"));
        if (is_value(word)) {
            values.emplace_back(word);
        }
        place.remove_prefix(std::min(word.size() + 1, place.size()));
    }
    return values;
}

}  // namespace strand::sim
