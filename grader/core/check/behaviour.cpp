#include "grader/core/check/behaviour.hpp"

#include <fmt/format.h>

#include "grader/core/report/json.hpp"
#include "grader/core/run/diagnosis.hpp"
#include "grader/core/toolchain/builder.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

constexpr int most_workers_shown = 16;

std::string describe_threads(const std::string& case_name, const std::vector<double>& cpu_seconds) {
    if (cpu_seconds.empty() || cpu_seconds.size() > most_workers_shown) {
        return "";
    }
    std::string text = fmt::format("CPU time of each thread on {} (not marked):\n ", case_name);
    for (const double seconds : cpu_seconds) {
        text += "  " + format_seconds(seconds);
    }
    return text + "\n";
}

std::string describe_messages(const std::string& case_name, const std::vector<double>& bytes,
                              int ranks) {
    if (bytes.empty() || ranks > most_workers_shown) {
        return "";
    }
    std::string text = fmt::format("Bytes between ranks on {}:\n{:9}", case_name, "");
    for (int to = 0; to < ranks; ++to) {
        text += fmt::format("{:>11}", fmt::format("to {}", to));
    }
    for (int from = 0; from < ranks; ++from) {
        text += fmt::format("\n  from {:<2}", from);
        for (int to = 0; to < ranks; ++to) {
            text += fmt::format("{:>11.0f}", bytes[from * ranks + to]);
        }
    }
    return text + "\n";
}

/// A file's path from the last folder named `folder`; empty if it lies in none.
std::string path_from(std::string_view folder, const std::string& file) {
    const std::string marker = fmt::format("/{}/", folder);
    const std::size_t at = file.rfind(marker);
    return at == std::string::npos ? ""
                                   : fs::path(file.substr(at + marker.size())).lexically_normal();
}

/// Those of `files`, which were compiled in `folder`, that have counts. No file is read, so a
/// forged count cannot bring another one's text into the report.
void add_listings(const FileSet& files, std::string_view folder, const sim::Results& results,
                  std::vector<Listing>& listings) {
    for (const auto& [path, text] : files) {
        Listing listing = {.file = printable(path.string()), .text = ""};
        for (const sim::LineCosts& line : results.lines) {
            if (path_from(folder, line.file) == listing.file) {
                listing.lines[line.line] += line.costs;
            }
        }
        if (!listing.lines.empty()) {
            listing.text = as_utf8(text);
            listings.push_back(std::move(listing));
        }
    }
}

}  // namespace

void add_behaviour(const std::string& name, const Counters& counters, int workers, Report& report) {
    Behaviour behaviour = {name, workers, counters.list("threads.cpu_seconds"),
                           counters.list("mpi.bytes")};
    if (std::ssize(behaviour.rank_bytes) != workers * workers) {
        behaviour.rank_bytes.clear();
    }
    if (!behaviour.thread_seconds.empty() || !behaviour.rank_bytes.empty()) {
        report.counts += describe_threads(name, behaviour.thread_seconds) +
                         describe_messages(name, behaviour.rank_bytes, workers);
        report.behaviours.push_back(std::move(behaviour));
    }
}

void add_profile(const std::string& name, const sim::Results& results,
                 const std::optional<sim::Results>& target, const Submission& submission,
                 const FileSet& given_headers, Report& report) {
    report.counts += fmt::format(
        "Case {}{}. {}", name, target ? ", beside the reference '" + report.target + "'" : "",
        shorten_paths(sim::render_costs(results, target ? &*target : nullptr)));
    Profile profile = {.name = name,
                       .own = {results.kernels, results.bytes_to_device, results.bytes_to_host}};
    add_listings(submission.files, submission_folder, results, profile.listings);
    add_listings(given_headers, "assignments", results, profile.listings);
    if (target) {
        profile.reference = {
            {sim::total_of(target->kernels)}, target->bytes_to_device, target->bytes_to_host};
    }
    report.profiles.push_back(std::move(profile));
}

}  // namespace strand
