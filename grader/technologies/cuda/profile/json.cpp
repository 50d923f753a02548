// A profile as a report stores it.
#include "grader/core/report/keys.hpp"
#include "grader/technologies/cuda/profile/profile.hpp"

namespace strand {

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

void keys_of(const Keys& key, cuda::Listing& listing) {
    key("file", listing.file);
    key("text", listing.text);
    std::vector<std::pair<int, sim::Costs>> lines(listing.lines.begin(), listing.lines.end());
    key("lines", lines);
    listing.lines = {lines.begin(), lines.end()};
}

void keys_of(const Keys& key, cuda::DeviceCounts& counts) {
    key("kernels", counts.kernels);
    key("bytes_to_device", counts.bytes_to_device);
    key("bytes_to_host", counts.bytes_to_host);
}

void keys_of(const Keys& key, cuda::Profile& profile) {
    key("name", profile.name);
    key("own", profile.own);
    key("reference", profile.reference);
    key("listings", profile.listings);
}

std::string cuda::to_json_text(const Profile& profile) {
    return StoredJson(profile).dump(-1, ' ', false, StoredJson::error_handler_t::replace);
}

}  // namespace strand
