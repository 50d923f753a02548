#include "grader/core/report/html.hpp"

#include "grader/core/report/page/sections.hpp"

namespace strand {
namespace {

std::string subtitle_of(const Report& report) {
    const std::string& solution = report.provenance.solution;
    const char* const place = report.backend == "sim"   ? ", in the CUDA simulator"
                              : report.backend == "gpu" ? ", on a GPU"
                                                        : "";
    return solution.empty() ? report.assignment : report.assignment + ": " + solution + place;
}

std::string remarks_html(const Report& report) {
    std::string html;
    for (const std::string& note : report.notes) {
        html += html_paragraph(note, "note");
    }
    for (const std::string& flag : report.flags) {
        html += html_paragraph("Flagged: " + flag, "note open");
    }
    return html;
}

std::string profiles_html(const Report& report) {
    std::string html;
    for (const Profile& profile : report.profiles) {
        html += html_section("Memory traffic on " + profile.name, profile_html(report, profile));
    }
    // A stored report may have its counts as text alone.
    if (report.profiles.empty() && report.behaviours.empty()) {
        html += html_section("Counts", html_block("", report.counts, "unwrapped"));
    }
    return html;
}

std::string provenance_html(const Report& report) {
    const Provenance& from = report.provenance;
    Table table = {{"solution", from.solution}, {"SHA-256", from.sha256},
                   {"backend", report.backend}, {"machine", from.machine},
                   {"compiler", from.compiler}, {"isolation", from.isolation},
                   {"Strand", from.strand},     {"command", from.command}};
    std::erase_if(table, [](const auto& row) { return row[1].empty(); });
    return html_table(table);
}

}  // namespace

std::string to_html(const Report& report, const std::string& preface) {
    return html_page(
        report.title.empty() ? report.assignment : report.title, subtitle_of(report),
        preface + outcome_html(report) + remarks_html(report) +
            html_section(report.score ? "What to mend first" : "What went wrong",
                         failures_html(report)) +
            html_section("Compiler warnings", html_block("", report.warnings, "unwrapped")) +
            html_section("Stages", stages_html(report)) +
            html_section("Speed", timings_html(report)) + benchmarks_html(report) +
            html_section("Threads", threads_html(report)) +
            html_section("Messages", messages_html(report)) + profiles_html(report) +
            html_section("How this was checked", provenance_html(report) + cases_html(report)));
}

}  // namespace strand
