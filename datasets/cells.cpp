#include "datasets/cells.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "grader/support/text.hpp"

namespace strand::datasets {
namespace {

constexpr std::size_t sample_bytes = 2 << 20;
constexpr std::size_t sample_lines = 10'000;
using csv::no_break_space;

bool is_control(char byte) {
    return (static_cast<unsigned char>(byte) < ' ' && byte != '\t') || byte == '\x7f';
}

/// `text` with a space for each tab and no-break space, which look the same on a screen.
std::string with_plain_spaces(std::string_view text) {
    std::string plain(text);
    std::ranges::replace(plain, '\t', ' ');
    for (std::size_t at = 0; (at = plain.find(no_break_space, at)) != std::string::npos;) {
        plain.replace(at, no_break_space.size(), " ");
    }
    return plain;
}

}  // namespace

std::vector<NumberedLine> read_sample(LineReader& lines) {
    std::vector<NumberedLine> sample;
    for (std::size_t bytes = 0; bytes < sample_bytes && sample.size() < sample_lines;) {
        const auto line = lines.next_line();
        if (!line) {
            break;
        }
        if (!trim_cell(*line).empty()) {
            sample.push_back({lines.line_number(), std::string(*line)});
            bytes += line->size();
        }
    }
    return sample;
}

std::string in_quotes(std::string_view text) {
    constexpr std::size_t shown = 40;
    return fmt::format("'{}{}'", printable(text.substr(0, shown)),
                       text.size() > shown ? "..." : "");
}

RowSplitter::RowSplitter(LineReader& lines, char separator, std::size_t max_cell_bytes)
    : lines_(lines),
      separators_(separator == ' ' ? " \t" : std::string(1, separator)),
      max_cell_bytes_(max_cell_bytes) {}

std::optional<Row> RowSplitter::take(std::uint64_t number, std::string_view line) {
    std::string joined;
    if (open_cell_.empty()) {
        row_.line = number;
    } else {
        // A listing has one itemset a line, so a break becomes a space.
        joined = std::exchange(open_cell_, "").append(" ").append(line);
        line = joined;
    }
    while (!line.empty()) {
        const csv::Field field = csv::first_field(line, separators_);
        if (field.is_unclosed) {
            if (field.quoted.value_or("").size() > max_cell_bytes_) {
                fail_unclosed();
            }
            open_cell_ = line;
            return std::nullopt;
        }
        add_field(field, number);
        line.remove_prefix(std::min(field.size + 1, line.size()));
    }
    if (row_.cells.empty()) {
        return std::nullopt;
    }
    return std::exchange(row_, {});
}

void RowSplitter::finish() {
    if (!open_cell_.empty()) {
        fail_unclosed();
    }
}

void RowSplitter::add_field(const csv::Field& field, std::uint64_t number) {
    if (field.quoted && !trim_cell(field.bare).empty()) {
        if (number != row_.line) {
            fail_unclosed();
        }
        lines_.fail_at(number,
                       fmt::format("{} follows the closing quote of {}; put the whole name in "
                                   "quotes, and write a quote inside it twice (\"\")",
                                   in_quotes(field.bare), in_quotes(*field.quoted)));
    }
    add_cell(field.quoted ? *field.quoted : field.bare);
}

void RowSplitter::add_cell(std::string_view cell) {
    cell = trim_cell(cell);
    if (cell.size() > max_cell_bytes_) {
        lines_.fail_at(row_.line, fmt::format("the name {} is longer than the limit of {}; if it "
                                              "is several items, say what separates them with "
                                              "--set separator=",
                                              in_quotes(cell), counted(max_cell_bytes_, "byte")));
    }
    if (std::ranges::any_of(cell, is_control)) {
        lines_.fail_at(row_.line,
                       fmt::format("{} holds a control character; delete it", in_quotes(cell)));
    }
    if (!cell.empty()) {
        row_.cells.push_back(with_plain_spaces(cell));
    }
}

void RowSplitter::fail_unclosed() {
    lines_.fail_at(row_.line, "a quote opens here and is never closed; close it or delete it");
}

}  // namespace strand::datasets
