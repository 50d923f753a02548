#pragma once

/// \file
/// Cuts lines into cells, the way spreadsheets write them.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "datasets/line_reader.hpp"
#include "grader/support/csv.hpp"

namespace strand::datasets {

/// A line of a file with its number, from 1.
struct NumberedLine {
    std::uint64_t number = 0;
    std::string text;
};

/// The next few megabytes of a file, without blank lines: enough to tell its format.
std::vector<NumberedLine> read_sample(LineReader& lines);

using csv::is_digits;
using csv::lower_case;
using csv::trim_cell;

/// `text` in quotes for a message, cut if it is long.
std::string in_quotes(std::string_view text);

/// The cells of one line, or of several if a quoted cell holds line breaks.
struct Row {
    std::uint64_t line = 0;
    std::vector<std::string> cells;  ///< Unquoted and trimmed. Empty cells are left out.
};

/// Makes rows of lines. Unlike a spreadsheet, it refuses text after a closing quote.
class RowSplitter {
public:
    /// `lines` is only used to report errors. A space as `separator` means any white space.
    RowSplitter(LineReader& lines, char separator, std::size_t max_cell_bytes);

    /// Takes the next line, and returns the row that it completes, unless that row is empty.
    std::optional<Row> take(std::uint64_t number, std::string_view line);

    /// Call at the end of the file: it must not end inside quotes.
    void finish();

private:
    void add_field(const csv::Field& field, std::uint64_t number);
    void add_cell(std::string_view cell);
    [[noreturn]] void fail_unclosed();

    LineReader& lines_;
    std::string separators_;
    std::size_t max_cell_bytes_;
    Row row_;
    std::string open_cell_;  // As it is written, from an opening quote to the last line's end.
};

}  // namespace strand::datasets
