/// \file
/// A report's tables as cells of text, shared by the terminal and the HTML page.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "grader/core/report/report.hpp"

namespace strand {

/// The first row is the header. A table with no other row is not shown.
using Table = std::vector<std::vector<std::string>>;

Table without_empty_columns(Table table);
/// For a table under a heading that names the workload, which is its first column.
Table without_workload(Table table);

/// In the order of their first rows.
std::vector<std::vector<Measurement>> grouped_by(std::span<const Measurement> rows,
                                                 std::string Measurement::* key);
inline double rate_of(const Effort& effort) {
    return effort.amount / effort.seconds;
}

/// "0.123", "45.6", "7,890".
std::string three_digits(double number);
/// "0.12", "46", "7,900".
std::string two_digits(double number);
/// "1.5 G bases".
std::string with_prefix(double amount, const std::string& unit);
/// Empty for 0.
inline std::string mebibytes(double bytes) {
    return bytes > 0 ? three_digits(bytes / (1 << 20)) + " MiB" : "";
}

Table stage_table(const Report& report);
Table timing_table(const Report& report);
Table estimate_table(const Report& report);
/// The solution's larger parts and then the target's, with their shares of each case's time.
Table share_table(const Report& report);
Table benchmark_table(std::span<const Measurement> rows);
/// Each traced row's whole time beside two limits: its work on the device and its copies at the
/// machine's pinned rates, one after the other, and all at once.
Table transfer_table(const Report& report, std::span<const Measurement> rows);
Table limit_table(const Report& report);
inline constexpr const char* limit_table_note =
    "On a large input, a serial time is scaled up from that of a part.";
/// One row for each report.
Table overview_table(const std::vector<Report>& reports);

/// "96.5 / 100".
std::string marks_out_of(double score, double max_score);

/// "about 21 to 27 of 40, estimated for an X".
std::string estimated_marks(const Outlook& outlook);

/// "pass: 96.5 / 100 marks".
std::string summary_line(const Report& report);

}  // namespace strand
