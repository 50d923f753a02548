#include "grader/apps/similarity/syntax.hpp"

#include <algorithm>
#include <array>

#include "grader/apps/similarity/cursor.hpp"

namespace strand::similarity {
namespace {

using Kind = Syntax::Kind;
using Parts = std::vector<Syntax>;

/// Keeps every walk of the tree within a thread's stack.
constexpr int deepest_nesting = 400;

/// From the loosest to the tightest. The first group binds to the right.
constexpr std::array<std::string_view, 11> binary_operators = {
    "= += -= *= /= %= &= |= ^= <<= >>= ?",
    "||",
    "&&",
    "|",
    "^",
    "&",
    "== !=",
    "< <= > >= <=>",
    "<< >>",
    "+ -",
    "* / %"};

void require_shallow(int depth) {
    if (depth > deepest_nesting) {
        throw Incomparable("is nested too deeply");
    }
}

template <class... Each>
Parts parts_of(Each... each) {
    Parts parts;
    (parts.push_back(std::move(each)), ...);
    return parts;
}

/// Counts one level of recursion while it lives.
class Deeper {
public:
    explicit Deeper(int& depth) : depth_(depth) { require_shallow(++depth_); }
    Deeper(const Deeper&) = delete;
    Deeper& operator=(const Deeper&) = delete;
    ~Deeper() { --depth_; }

private:
    int& depth_;
};

class Parser {
public:
    explicit Parser(const std::vector<Token>& tokens) : in_(tokens) {}

    Program read() && {
        in_.repeat([&] { definition(program_.globals); });
        return std::move(program_);
    }

private:
    [[nodiscard]] Syntax make(Kind kind, std::string_view text = {}, Parts parts = {}) const {
        Syntax made = {kind, text, parts.empty() ? in_.place() : parts[0].place, std::move(parts)};
        for (const Syntax& part : made.parts) {
            made.height = std::max(made.height, part.height + 1);
            made.size += part.size;
        }
        require_shallow(made.height);
        return made;
    }

    Syntax leaf(Kind kind) {
        Syntax made = make(kind, in_.peek());
        in_.take();
        return made;
    }

    std::vector<std::string_view> take_until(std::size_t end) {
        std::vector<std::string_view> words;
        while (in_.position() < end && !in_.is_done()) {
            words.push_back(in_.take());
        }
        return words;
    }

    // Outside functions.

    void definition(Parts& into) {
        const Deeper deeper(depth_);
        if (in_.accept("namespace")) {
            while (!in_.is_done() && !in_.sees("{ ;")) {
                program_.namespaces.insert(in_.take());
            }
        } else if (in_.sees("{")) {
            in_.within([&] { definition(into); });
        } else if (in_.accept("template")) {
            template_parameters();
        } else if (in_.accept("public protected private ; :") || type_definition() ||
                   function(into)) {
            return;
        } else if (!declaration(into)) {
            in_.seek("; {");
        }
    }

    void template_parameters() {
        for (int depth = 0; in_.sees("<") || (depth > 0 && !in_.is_done() && !in_.sees("; {"));) {
            if (depth == 1 && is_among(in_.peek(1), ", > =")) {
                program_.types.insert(in_.peek());
            }
            depth += in_.sees("<") ? 1 : in_.sees(">") ? -1 : 0;
            in_.take();
        }
    }

    bool type_definition() {
        const bool is_typedef = in_.accept("typedef");
        const bool is_record = record();
        if (is_typedef || in_.sees("using static_assert")) {
            while (!in_.is_done() && !in_.sees(";")) {
                if (in_.peek(1) == (is_typedef ? ";" : "=")) {
                    program_.types.insert(in_.peek());
                }
                in_.take();
            }
            return true;
        }
        return is_record;
    }

    bool record() {
        const std::size_t start = in_.position();
        const bool is_enum = in_.accept("enum");
        if (!in_.accept("struct class union") && !is_enum) {
            return false;
        }
        const std::string_view name = is_name(in_.peek()) ? in_.take() : "";
        in_.move_to(in_.after_angles(in_.position()));
        if (!in_.sees("{ : ;")) {
            in_.move_to(start);
            return false;
        }
        program_.types.insert(name);
        in_.seek("{ ;");
        if (in_.sees("{")) {
            in_.within([&] {
                if (is_enum) {
                    program_.globals.push_back(declarator({}));
                    in_.accept(",");
                } else {
                    definition(program_.members);
                }
            });
        }
        return true;
    }

    bool function(Parts& into) {
        const std::size_t start = in_.position();
        std::size_t open = start;
        std::size_t name = start;
        while (!is_among(in_.text_at(open), "( ; { = operator") && !in_.text_at(open).empty()) {
            name = open;
            open = in_.after_angles(in_.after(open));
        }
        if (in_.text_at(open) == "operator") {
            name = open;
            open = in_.after(open + 1);
        } else if (in_.text_at(open) != "(" || !is_name(in_.text_at(name))) {
            return false;
        }
        std::vector<std::string_view> type = take_until(name);
        const std::string_view text = in_.take();
        in_.move_to(open);
        in_.seek("( ;");
        Syntax made = callable(text);
        made.type = std::move(type);
        into.push_back(std::move(made));
        return true;
    }

    /// What follows the name of a function, or the captures of a lambda.
    Syntax callable(std::string_view name) {
        Parts parameters;
        if (in_.sees("(")) {
            in_.within([&] {
                auto type = take_until(in_.after_type(in_.position()));
                if (in_.sees("(")) {  // As in `int (&row)[4]` and `void (*visit)(int)`.
                    Syntax named;
                    in_.within([&] { named = declarator(type); });
                    parameters.push_back(std::move(named));
                } else {
                    parameters.push_back(declarator(std::move(type)));
                }
                parameters.back().parts.clear();
                in_.seek(",");
                in_.accept(",");
            });
        }
        Parts parts = parts_of(make(Kind::sequence, {}, std::move(parameters)));
        Parts body;
        in_.seek("{ ; :");
        while (in_.accept(": ,")) {
            Syntax member = make(Kind::member, in_.peek(), parts_of(make(Kind::name, "this")));
            in_.seek("( {");
            body.push_back(make(Kind::operation, "=", parts_of(std::move(member), list())));
        }
        if (in_.sees("{")) {
            body.push_back(statement());
            parts.push_back(make(Kind::block, {}, std::move(body)));
        }
        return make(Kind::function, name, std::move(parts));
    }

    // Declarations of variables.

    /// `followers` are what may come after the first name.
    bool declaration(Parts& into, std::string_view followers = "= ; ( { [ , :") {
        const std::size_t name = in_.after_type(in_.position());
        const bool is_binding = in_.peek() == "auto" && in_.text_at(name) == "[";
        if (!is_binding && (name == in_.position() || !is_name(in_.text_at(name)) ||
                            !is_among(in_.text_at(name + 1), followers))) {
            return false;
        }
        const std::vector<std::string_view> type = take_until(name);
        if (is_binding) {
            binding(into);
            return true;
        }
        do {
            into.push_back(declarator(type));
        } while (in_.accept(","));
        return true;
    }

    Syntax declarator(std::vector<std::string_view> type) {
        while (in_.accept("* &")) {
        }
        Syntax variable = is_name(in_.peek()) ? leaf(Kind::variable) : make(Kind::variable);
        while (in_.sees("[")) {
            in_.take();
        }
        if (in_.accept("=")) {
            variable = make(Kind::variable, variable.text, parts_of(expression()));
        } else if (in_.sees("( {")) {
            variable = make(Kind::variable, variable.text, parts_of(list()));
        }
        // A type with a long name, and thousands of variables of it, must not fill the memory.
        constexpr std::size_t most_words = 16;
        type.erase(type.begin(), type.end() - std::min(type.size(), most_words));
        variable.type = std::move(type);
        return variable;
    }

    /// `auto [a, b] = x` is read as `auto whole = x; auto a = whole.a, b = whole.b`.
    void binding(Parts& into) {
        Parts names;
        in_.within([&] {
            const Syntax whole = make(Kind::name, "the whole");
            names.push_back(make(Kind::variable, in_.take(),
                                 parts_of(make(Kind::operation, "part", parts_of(whole)))));
            in_.accept(",");
        });
        into.push_back(declarator({"auto"}));
        into.back().text = "the whole";
        std::ranges::move(names, std::back_inserter(into));
    }

    // Statements.

    Syntax statement() {
        const Deeper deeper(depth_);
        Parts parts;
        if (in_.sees("{")) {
            in_.within([&] { parts.push_back(statement()); });
            return make(Kind::block, {}, std::move(parts));
        }
        if (in_.sees("if switch")) {
            return branch();
        }
        if (in_.sees("for while do")) {
            return loop();
        }
        if (in_.sees("case default catch")) {
            in_.seek(": {");
            in_.accept(":");
            return make(Kind::sequence, "label");
        }
        if (in_.accept("try else")) {
            return statement();
        }
        if (in_.sees("return break continue")) {
            Syntax jump = leaf(Kind::jump);
            if (!in_.sees(";")) {
                jump = make(Kind::jump, jump.text, parts_of(expression()));
            }
            in_.accept(";");
            return jump;
        }
        if (!type_definition() && !declaration(parts)) {
            parts = expressions();
        }
        in_.accept(";");
        return make(Kind::sequence, {}, std::move(parts));
    }

    /// Reads the bracket of an `if` or a `while`. What it does beforehand goes to `setup`.
    Syntax condition(Parts& setup) {
        Syntax test = make(Kind::literal, "1");
        in_.within([&] {
            if (declaration(setup, "= {")) {
                test = make(Kind::name, setup.back().text);
            } else if (test = expression(); in_.sees("; ,")) {
                setup.push_back(std::exchange(test, {}));
            }
            in_.accept("; ,");
        });
        return test;
    }

    Syntax branch() {
        in_.take();
        Parts setup;
        Syntax test = condition(setup);
        Syntax taken = statement();
        Syntax other = in_.accept("else") ? statement() : Syntax();
        setup.push_back(
            make(Kind::branch, {}, parts_of(std::move(test), std::move(taken), std::move(other))));
        return make(Kind::block, {}, std::move(setup));
    }

    Syntax loop() {
        const std::string_view keyword = in_.take();
        Parts setup;
        Parts body;
        Parts steps;
        Syntax test = make(Kind::literal, "1");
        if (keyword == "for") {
            in_.within([&] {
                for_head(setup, test, body, steps);
                in_.seek("");
            });
        } else if (keyword == "while") {
            test = condition(setup);
        }
        body.push_back(statement());
        if (keyword == "do" && in_.accept("while")) {
            test = condition(setup);
            in_.accept(";");
            if (test.kind == Kind::literal && is_among(test.text, "0 false")) {
                return std::move(body.back());
            }
        }
        std::ranges::move(steps, std::back_inserter(body));
        setup.push_back(make(Kind::loop, {},
                             parts_of(std::move(test), make(Kind::block, {}, std::move(body)))));
        return make(Kind::block, {}, std::move(setup));
    }

    void for_head(Parts& setup, Syntax& test, Parts& body, Parts& steps) {
        if (!declaration(setup)) {
            setup = expressions();
        }
        if (in_.accept(":") && !setup.empty()) {
            // `for (x : all)` is read as `for (i = 0; i < all.size(); ++i) x = all[i]`.
            body = std::exchange(setup, parts_of(make(Kind::variable, "the range", expressions()),
                                                 make(Kind::variable, "the index")));
            const Syntax all = make(Kind::name, "the range");
            const Syntax index = make(Kind::name, "the index");
            const Syntax size =
                make(Kind::call, {}, parts_of(make(Kind::member, "size", parts_of(all))));
            test = make(Kind::operation, "<", parts_of(index, size));
            body[0].parts = parts_of(make(Kind::operation, "[", parts_of(all, index)));
            steps.push_back(make(Kind::operation, "++", parts_of(index)));
            return;
        }
        in_.accept(";");
        if (!in_.sees(";")) {
            test = expression();
        }
        in_.accept(";");
        steps = expressions();
    }

    // Expressions.

    Parts expressions() {
        Parts found;
        while (!in_.is_done() && !in_.sees(";") && (found.empty() || in_.accept(","))) {
            found.push_back(expression());
        }
        return found;
    }

    /// Appends what is in the next bracket.
    void arguments(Parts& into) {
        in_.within([&] {
            if (in_.accept(".")) {  // A designated initialiser.
                in_.take();
                in_.accept("=");
            }
            into.push_back(expression());
            in_.accept("...");
            in_.accept(",");
        });
    }

    Syntax list() {
        Parts items;
        arguments(items);
        return make(Kind::operation, "{", std::move(items));
    }

    Syntax expression(std::size_t loosest = 0) {
        const Deeper deeper(depth_);
        Syntax left = unary();
        while (true) {
            const bool is_shift = in_.sees(">") && is_among(in_.peek(1), "> >=");
            const std::string_view sign = !is_shift            ? in_.peek()
                                          : in_.peek(1) == ">" ? ">>"
                                                               : ">>=";
            const std::size_t level =
                std::ranges::find_if(binary_operators,
                                     [&](std::string_view list) { return is_among(sign, list); }) -
                binary_operators.begin();
            if (level < loosest || level == binary_operators.size()) {
                return left;
            }
            in_.move_to(in_.position() + (is_shift ? 2 : 1));
            Parts operands = parts_of(std::move(left));
            operands.push_back(expression(level == 0 ? 0 : level + 1));
            if (sign == "?" && in_.accept(":")) {
                operands.push_back(expression());
            }
            left = make(Kind::operation, sign, std::move(operands));
        }
    }

    [[nodiscard]] bool sees_cast() const {
        const std::size_t close = in_.after_type(in_.position() + 1);
        if (in_.peek() != "(" || in_.text_at(close) != ")" || close == in_.position() + 1) {
            return false;
        }
        const std::string_view last = in_.text_at(close - 1);
        const std::string_view next = in_.text_at(close + 1);
        const bool is_sure = !is_name(last) || is_built_in(last) || last.ends_with("_t");
        return is_word(next) || is_number(next) || is_among(next, is_sure ? "( & * - ~ !" : "(");
    }

    Syntax unary() {
        const Deeper deeper(depth_);
        if (sees_cast()) {
            std::vector<std::string_view> type;
            in_.within([&] { type.push_back(in_.take()); });
            Syntax operand = unary();
            operand.type = std::move(type);
            return operand;
        }
        if (in_.accept("* & + new")) {  // A pointer, a reference and a copy are all the same.
            return unary();
        }
        if (in_.accept("sizeof alignof")) {
            if (in_.accept("..."); in_.sees("(")) {
                in_.take();
            } else {
                unary();
            }
            return make(Kind::name, "sizeof");
        }
        if (in_.sees("! ~ - ++ -- throw delete")) {
            const std::string_view sign = in_.take();
            if (in_.peek() == "[" && in_.peek(1) == "]") {
                in_.take();
            }
            return make(Kind::operation, sign, parts_of(unary()));
        }
        return postfix(primary());
    }

    Syntax postfix(Syntax left) {
        while (in_.sees(". ( [ <<< ++ --") || (in_.sees("{") && left.kind == Kind::name)) {
            const std::string_view sign = in_.peek();
            Parts parts = parts_of(std::move(left));
            if (in_.accept("++ --")) {
                left = make(Kind::operation, sign, std::move(parts));
            } else if (in_.accept(".")) {
                in_.accept("template");
                left = make(Kind::member, in_.take(), std::move(parts));
                template_arguments();
            } else {
                arguments(parts);
                left = make(is_among(sign, "( {") ? Kind::call : Kind::operation, sign,
                            std::move(parts));
            }
        }
        return left;
    }

    std::vector<std::string_view> template_arguments() {
        const std::size_t end = in_.after_angles(in_.position());
        const bool can_follow =
            in_.text_at(end).empty() || is_among(in_.text_at(end), "( { :: <<< , ; && || ? ==");
        return take_until(can_follow ? end : 0);
    }

    Syntax primary() {
        if (in_.sees("( {")) {
            return list();
        }
        if (in_.sees("[")) {
            in_.take();
            if (in_.sees("<")) {
                template_parameters();
            }
            return callable("");
        }
        if (in_.is_done() || in_.sees("; , :")) {
            return make(Kind::literal, "0");
        }
        if (in_.accept("::"); !is_word(in_.peek())) {
            return leaf(Kind::literal);
        }
        Syntax name = leaf(Kind::name);
        while (is_built_in(name.text) && is_built_in(in_.peek())) {
            in_.take();
        }
        name.type = template_arguments();
        while (in_.accept("::")) {
            if (name.parts.empty()) {
                name.parts.push_back(make(Kind::name, name.text));
            }
            in_.accept("template");
            name.text = in_.take();
            template_arguments();
        }
        return name;
    }

    Cursor in_;
    Program program_;
    int depth_ = 0;
};

}  // namespace

Program parse(const std::vector<Token>& tokens) {
    return Parser(tokens).read();
}

}  // namespace strand::similarity
