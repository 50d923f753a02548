#include "grader/technologies/cuda/profile/profile.hpp"

#include <fmt/format.h>

#include <set>

#include "grader/core/report/json.hpp"
#include "grader/core/report/keys.hpp"
#include "grader/core/run/diagnosis.hpp"
#include "grader/core/toolchain/builder.hpp"

namespace strand {

STRAND_KEYS_OF(sim::Traffic, requests, units, ideal_units)
STRAND_KEYS_OF(sim::Results, kernels, bytes_to_device, bytes_to_host)
STRAND_KEYS_OF(cuda::Profile, name, own, reference, listings)

void keys_of(const Keys& key, sim::Costs& costs) {
    for (const auto& [name, kind] : sim::kinds_of_traffic) {
        key(name, costs.*kind);
    }
}

void keys_of(const Keys& key, sim::KernelCosts& value) {
    STRAND_KEYS(name, launches);
    keys_of(key, value.costs);
}

void keys_of(const Keys& key, std::pair<int, sim::Costs>& line) {
    key("line", line.first);
    keys_of(key, line.second);
}

void keys_of(const Keys& key, cuda::Listing& value) {
    STRAND_KEYS(file, text);
    std::vector<std::pair<int, sim::Costs>> lines(value.lines.begin(), value.lines.end());
    key("lines", lines);
    value.lines = {lines.begin(), lines.end()};
}

}  // namespace strand

namespace strand::cuda {
namespace {

constexpr std::string_view given_folder = "assignments";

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
        Listing listing = {
            .file = printable(path.string()), .text = "", .is_given = folder == given_folder};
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

bool is_given(const sim::LineCosts& line) {
    const std::string file = fs::path(line.file).lexically_normal();
    return path_from(submission_folder, file).empty() && !path_from(given_folder, file).empty();
}

/// The counts as text. A given helper's waste is told as that of the kernel which calls it.
std::string describe_costs(const sim::Results& results) {
    sim::Results own = results;
    std::erase_if(own.lines, is_given);
    std::string text = sim::render_costs(own);
    bool is_scattered = false;
    std::set<std::string> callers;
    for (const sim::LineCosts& line : results.lines) {
        const sim::Traffic& loads = line.costs.global_loads;
        is_scattered |= loads.is_wasteful() || line.costs.global_stores.is_wasteful();
        if (is_given(line) && loads.is_wasteful() && callers.insert(line.kernel).second) {
            text += fmt::format(
                "  `{}` passes a given helper ({}:{}) addresses that lie apart: {:.3g} sectors a "
                "request\n",
                sim::short_name(line.kernel), fs::path(line.file).filename().string(), line.line,
                static_cast<double>(loads.units) / static_cast<double>(loads.requests));
        }
    }
    if (is_scattered) {
        text += "  These are no faults, and may cost little: only an estimate or a GPU can tell.\n";
    }
    return text;
}

/// Calls `visit` with the name and the value of each total of `results`, which has one kernel.
void for_each_total(sim::Results& results, const auto& visit) {
    sim::KernelCosts& all = results.kernels.at(0);
    visit("launches", all.launches);
    visit("bytes_to_device", results.bytes_to_device);
    visit("bytes_to_host", results.bytes_to_host);
    for (const auto& [key, kind] : sim::kinds_of_traffic) {
        sim::Traffic& traffic = all.costs.*kind;
        visit(fmt::format("{}.requests", key), traffic.requests);
        visit(fmt::format("{}.units", key), traffic.units);
        visit(fmt::format("{}.ideal_units", key), traffic.ideal_units);
    }
}

}  // namespace

std::string to_json_text(const Profile& profile) {
    return StoredJson(profile).dump(-1, ' ', false, StoredJson::error_handler_t::replace);
}

Totals TrafficTally::totals() const {
    sim::Results summed = results_;
    summed.kernels = {sim::total_of(results_.kernels)};
    Totals totals;
    for_each_total(summed,
                   [&](const std::string& name, std::uint64_t count) { totals[name] = count; });
    return totals;
}

void TrafficTally::show(const std::string& name, const std::optional<Totals>& target,
                        const Submission& submission, const FileSet& given, Report& report) const {
    Totals totals = target.value_or(Totals());
    sim::Results reference;
    reference.kernels.emplace_back();
    for_each_total(reference,
                   [&](const std::string& key, std::uint64_t& count) { count = totals[key]; });
    report.counts += fmt::format("Case {}. {}", name, shorten_paths(describe_costs(results_)));
    Profile profile = {name, results_, target ? std::optional(reference) : std::nullopt};
    add_listings(submission.files, submission_folder, results_, profile.listings);
    add_listings(given, given_folder, results_, profile.listings);
    report.profiles.push_back(
        {to_json_text(profile), results_.kernels.empty() ? Markup() : traffic_html(profile)});
}

}  // namespace strand::cuda
