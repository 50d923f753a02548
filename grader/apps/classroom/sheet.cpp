#include "grader/apps/classroom/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "grader/support/encoding.hpp"
#include "grader/support/files.hpp"
#include "grader/support/text.hpp"

namespace strand::classroom {
namespace {

constexpr std::size_t largest_sheet = std::size_t{32} << 20;
constexpr std::size_t most_rows_above_header = 30;
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
constexpr std::string_view narrow_no_break_space = "\xe2\x80\xaf";
constexpr std::string_view minus_sign = "\xe2\x88\x92";

std::string in_quotes(std::string_view text) {
    std::string result = "\"";
    for (const char character : text) {
        result.append(character == '"' ? 2 : 1, character);
    }
    return result + '"';
}

/// Spreadsheets put no-break spaces into names, and narrow ones before "PM".
std::string with_plain_spaces(std::string text) {
    for (const std::string_view space : {csv::no_break_space, narrow_no_break_space}) {
        for (std::size_t at = 0; (at = text.find(space, at)) != std::string::npos;) {
            text.replace(at, space.size(), " ");
        }
    }
    return text;
}

std::vector<Row> split_rows(std::string_view text, char separator, std::size_t most = SIZE_MAX) {
    const std::string ends = {separator, '\r', '\n'};
    std::vector<Row> rows;
    std::size_t at = text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
    for (std::size_t line = 1; at < text.size() && rows.size() < most; ++line) {
        Row& row = rows.emplace_back(Row{line});
        for (bool goes_on = true; goes_on; at += at < text.size() ? 1 : 0) {
            const csv::Field field = csv::first_field(text.substr(at), ends);
            const std::string whole = field.quoted.value_or("").append(field.bare);
            row.cells.push_back(
                {with_plain_spaces(std::string(csv::trim_cell(whole))), at, at + field.size});
            row.is_unclosed = field.is_unclosed;
            line += std::ranges::count(whole, '\n');
            at += field.size;
            goes_on = text.substr(at).starts_with(separator);
        }
        at += text.substr(at - 1).starts_with("\r\n") ? 1 : 0;
    }
    return rows;
}

/// Other bytes stay, since a file in one of Excel's older encodings goes back as it came.
void blank_controls(std::string& text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto byte = static_cast<unsigned char>(text[at]);
        const auto next = static_cast<unsigned char>(text[at + 1]);
        if (byte == 0xc2 && next >= 0x80 && next < 0xa0) {  // U+0080 to U+009F.
            text[at] = text[at + 1] = ' ';
        } else if (std::iscntrl(byte) != 0 && byte != '\t' && byte != '\r' && byte != '\n') {
            text[at] = ' ';
        }
    }
}

/// How many cells there are up to the last that is not empty.
std::size_t width_of(const Row& row) {
    std::size_t width = row.cells.size();
    while (width > 0 && row.cells[width - 1].text.empty()) {
        --width;
    }
    return width;
}

}  // namespace

std::string Row::at(std::optional<std::size_t> column) const {
    return column && *column < cells.size() ? cells[*column].text : "";
}

std::string Row::id_at(std::optional<std::size_t> column) const {
    const std::string text = at(column);
    const std::string number = text.substr(0, text.find('.'));
    return is_digits(number) && text == number + ".0" ? number : text;
}

std::optional<std::size_t> Row::column(Headings names) const {
    for (const std::string_view name : names) {
        for (std::size_t index = 0; index < cells.size(); ++index) {
            if (heading_key(cells[index].text) == name) {
                return index;
            }
        }
    }
    return std::nullopt;
}

Sheet::Sheet(std::filesystem::path file, const std::function<bool(const Row&)>& is_header,
             std::string_view wanted)
    : file_(std::move(file)), text_(read_text_file(file_, largest_sheet)) {
    if (text_.find('\0') != std::string::npos) {
        throw InputError(
            fmt::format("{} is not CSV text; it may be a workbook. Save it as \"CSV "
                        "UTF-8\".",
                        file_.string()));
    }
    blank_controls(text_);
    for (const char separator : {',', ';', '\t', '|'}) {
        const std::vector<Row> top = split_rows(text_, separator, most_rows_above_header);
        const auto header = std::ranges::find_if(top, is_header);
        if (header != top.end() && header->cells.size() > header_.cells.size()) {
            header_ = *header;
            separator_ = separator;
        }
    }
    if (header_.cells.empty()) {
        throw InputError(fmt::format("{} has no header row with the columns {}. Add one.",
                                     file_.string(), wanted));
    }
    for (Row& row : split_rows(text_, separator_)) {
        if (row.is_unclosed) {
            refuse(row, "a quotation mark is never closed. Close it or remove it");
        }
        if (row.line > header_.line) {
            keep(std::move(row));
        }
    }
}

void Sheet::keep(Row row) {
    if (width_of(row) > header_.cells.size()) {
        refuse(row, fmt::format("this row has more cells than the header. Put quotation marks "
                                "around any text or number that holds a '{}'",
                                separator_));
    }
    // A table that is pasted from a chat or a wiki ends in a code fence.
    const bool is_comment =
        width_of(row) == 1 && (row.at(0).starts_with("# ") || row.at(0) == "```");
    if (width_of(row) > 0 && !is_comment &&
        !std::ranges::equal(row.cells, header_.cells, {}, &Cell::text, &Cell::text)) {
        rows_.push_back(std::move(row));
    }
}

std::optional<double> Sheet::number(const Row& row, std::optional<std::size_t> column) const {
    const std::optional<double> value = parse_decimal(row.at(column));
    if (!value && !row.at(column).empty()) {
        refuse(row, fmt::format("'{}' under '{}' is not a plain number. Write it as in 7.5 or -2",
                                printable(row.at(column)), printable(header_.at(column))));
    }
    return value;
}

std::string Sheet::filled(std::size_t column,
                          const std::map<std::size_t, std::string>& texts) const {
    std::string result;
    std::size_t copied = 0;
    for (const auto& [index, text] : texts) {
        const std::vector<Cell>& cells = rows_.at(index).cells;
        const std::size_t last = std::min(column, cells.size() - 1);
        const std::size_t begin = last == column ? cells[last].begin : cells[last].end;
        const bool needs_quotes =
            text.find(separator_) != std::string::npos || (last == column && text_[begin] == '"');
        result.append(text_, copied, begin - copied).append(column - last, separator_);
        result += needs_quotes ? in_quotes(text) : text;
        copied = cells[last].end;
    }
    return result.append(text_, copied);
}

std::string Sheet::filled_beside(const std::vector<std::size_t>& others, std::size_t column,
                                 const std::map<std::size_t, std::string>& texts) const {
    const auto as_written = [&](const Row& row, std::size_t index) {
        return index < row.cells.size()
                   ? text_.substr(row.cells[index].begin,
                                  row.cells[index].end - row.cells[index].begin)
                   : "";
    };
    const bool has_returns = text_.substr(header_.cells.back().end, 2) == "\r\n";
    std::string result(text_.starts_with(byte_order_mark) ? byte_order_mark : "");
    const auto add = [&](const Row& row, const std::string& last) {
        for (const std::size_t index : others) {
            result += as_written(row, index) + separator_;
        }
        result += last + (has_returns ? "\r\n" : "\n");
    };
    add(header_, as_written(header_, column));
    for (std::size_t index = 0; index < rows_.size(); ++index) {
        const auto text = texts.find(index);
        add(rows_[index], text == texts.end() ? as_written(rows_[index], column)
                          : text->second.find(separator_) == std::string::npos
                              ? text->second
                              : in_quotes(text->second));
    }
    return result;
}

void Sheet::refuse(const Row& row, std::string_view complaint) const {
    throw InputError(fmt::format("{}:{}: {}.", file_.string(), row.line, complaint));
}

std::string heading_key(std::string_view heading) {
    std::string key = lower_case(heading);
    std::erase_if(key, [](unsigned char byte) { return std::isalnum(byte) == 0; });
    return key;
}

std::optional<double> parse_decimal(std::string text) {
    if (text.starts_with(minus_sign)) {
        text.replace(0, minus_sign.size(), "-");
    } else if (text.starts_with('+') && !text.starts_with("+-")) {
        text.erase(0, 1);
    }
    if (const std::size_t comma = text.find(','); comma != std::string::npos) {
        if (text.size() - comma == std::string_view(",000").size()) {
            return std::nullopt;  // Thousands in one country, and thousandths in the next.
        }
        text[comma] = '.';
    }
    const std::optional<double> value = parse_number<double>(text);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

std::string csv_text(std::string text) {
    text = one_line(text);
    if (trim(text).find_first_of("=+-@") == 0) {
        text.insert(0, "'");
    }
    // Where semicolons separate cells, one could start a formula in the middle.
    return text.find_first_of(",;\"") == std::string::npos ? text : in_quotes(text);
}

std::string format_marks(std::optional<double> marks) {
    // Adding zero turns -0 into 0.
    return marks ? fmt::format("{:.10g}", std::round(*marks * 100) / 100 + 0.0) : "";
}

std::string plain_text(std::string cell) {
    return cell.starts_with('\'') && cell.find_first_of("=+-@") == 1 ? cell.erase(0, 1) : cell;
}

}  // namespace strand::classroom
