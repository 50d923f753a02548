/// \file
/// CSV files as people and spreadsheets save them, read so that single cells can be changed.
#pragma once

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "grader/support/csv.hpp"

namespace strand::classroom {

using csv::is_digits;
using csv::lower_case;

/// What ids are sorted by: numbers first and in numerical order, then the others.
inline std::pair<std::size_t, std::string_view> id_order(std::string_view id) {
    return {is_digits(id) ? id.size() : SIZE_MAX, id};
}

/// The names that a column may have, each as heading_key() gives it. Earlier ones are preferred.
using Headings = std::initializer_list<std::string_view>;

/// The column that says which student a row is about.
inline const Headings id_headings = {
    "id",       "studentid", "canvasuserid",     "userid",         "identifier", "participantid",
    "idnumber", "studentno", "studentnumber",    "username",       "login",      "netid",
    "sid",      "uid",       "rosteridentifier", "githubusername", "email",      "emailaddress"};

struct Cell {
    std::string text;       ///< Without quotes, or space at either end.
    std::size_t begin = 0;  ///< Where it stands in the file, with them.
    std::size_t end = 0;
};

struct Row {
    std::size_t line = 0;
    std::vector<Cell> cells = {};
    bool is_unclosed = false;  ///< Its last cell runs, in quotes, to the end of the file.

    /// Empty if there is no such column, or the row stops short of it.
    [[nodiscard]] std::string at(std::optional<std::size_t> column) const;
    /// The same, without the ".0" that a spreadsheet may give a number.
    [[nodiscard]] std::string id_at(std::optional<std::size_t> column) const;
    /// The column that has one of these names, if this row is a header.
    [[nodiscard]] std::optional<std::size_t> column(Headings names) const;
};

class Sheet {
public:
    /// Finds the separator and the header, which is the first row that `is_header` accepts. Throws
    /// InputError, saying that the header must have the `wanted` columns if there is none. Control
    /// characters, but for tabs and the ends of lines, are read as spaces.
    Sheet(std::filesystem::path file, const std::function<bool(const Row&)>& is_header,
          std::string_view wanted);

    [[nodiscard]] char separator() const { return separator_; }
    [[nodiscard]] const Row& header() const { return header_; }
    /// Those below the header, but for empty ones and repeats of the header.
    [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }

    /// A cell's number, with a decimal point or comma; nothing if it is empty. Throws InputError.
    [[nodiscard]] std::optional<double> number(const Row& row,
                                               std::optional<std::size_t> column) const;

    /// The file with new texts in one column, by index into rows(). No other byte changes.
    [[nodiscard]] std::string filled(std::size_t column,
                                     const std::map<std::size_t, std::string>& texts) const;

    /// The same, but with only the header and rows(), and of those only `others` and `column`.
    [[nodiscard]] std::string filled_beside(const std::vector<std::size_t>& others,
                                            std::size_t column,
                                            const std::map<std::size_t, std::string>& texts) const;

    /// Throws InputError at the line of `row`.
    [[noreturn]] void refuse(const Row& row, std::string_view complaint) const;

private:
    void keep(Row row);

    std::filesystem::path file_;
    std::string text_;
    char separator_ = ',';
    Row header_;
    std::vector<Row> rows_;
};

/// "Student ID" as "studentid".
std::string heading_key(std::string_view heading);

/// The number that `text` spells with a decimal point or comma, unless that is ambiguous.
std::optional<double> parse_decimal(std::string text);

/// `text` as a cell of one line, which no spreadsheet takes for a formula.
std::string csv_text(std::string text);

/// Marks with at most two decimals; empty for none.
std::string format_marks(std::optional<double> marks);

/// The text that csv_text() made `cell` of.
std::string plain_text(std::string cell);

}  // namespace strand::classroom
