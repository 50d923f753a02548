#include "grader/core/report/profile/exhibits.hpp"

#include "grader/core/report/keys.hpp"
#include "grader/core/report/profile/sections.hpp"

namespace strand {

void keys_of(const Keys& key, Behaviour& behaviour) {
    key("name", behaviour.name);
    key("workers", behaviour.workers);
    key("thread_seconds", behaviour.thread_seconds);
    key("rank_bytes", behaviour.rank_bytes);
}

void keys_of(const Keys& key, sim::Traffic& traffic) {
    key("requests", traffic.requests);
    key("units", traffic.units);
    key("ideal_units", traffic.ideal_units);
}

void keys_of(const Keys& key, sim::Costs& costs) {
    for (const auto& [name, kind] : sim::kinds_of_traffic) {
        key(name, costs.*kind);
    }
}

void keys_of(const Keys& key, sim::KernelCosts& kernel) {
    key("name", kernel.name);
    key("launches", kernel.launches);
    keys_of(key, kernel.costs);
}

void keys_of(const Keys& key, std::pair<int, sim::Costs>& line) {
    key("line", line.first);
    keys_of(key, line.second);
}

void keys_of(const Keys& key, Listing& listing) {
    key("file", listing.file);
    key("text", listing.text);
    std::vector<std::pair<int, sim::Costs>> lines(listing.lines.begin(), listing.lines.end());
    key("lines", lines);
    listing.lines = {lines.begin(), lines.end()};
}

void keys_of(const Keys& key, DeviceCounts& counts) {
    key("kernels", counts.kernels);
    key("bytes_to_device", counts.bytes_to_device);
    key("bytes_to_host", counts.bytes_to_host);
}

void keys_of(const Keys& key, Profile& profile) {
    key("name", profile.name);
    key("own", profile.own);
    key("reference", profile.reference);
    key("listings", profile.listings);
}

void exhibit_keys(const Keys& key, Report& report) {
    key.if_stored("behaviours", report.behaviours);
    key.if_stored("profiles", report.profiles);
}

Markup exhibits_html(const Report& report) {
    Markup html = workers_html(report);
    for (const Profile& profile : report.profiles) {
        html += profile.own.kernels.empty() ? Markup() : traffic_html(report, profile);
    }
    return html;
}

std::string place_of_run(const Report& report) {
    return report.backend == "sim"   ? ", in the CUDA simulator"
           : report.backend == "gpu" ? ", on a GPU"
                                     : "";
}

std::string note_on_skipped(const Report& report, int count) {
    return report.backend == "sim" ? " (" + std::to_string(count) + " only on a GPU)" : "";
}

double device_bytes(const Effort& effort) {
    const auto found = effort.counters.find("cuda.peak_bytes");
    return found == effort.counters.end() || found->second.empty() ? 0 : found->second[0];
}

}  // namespace strand
