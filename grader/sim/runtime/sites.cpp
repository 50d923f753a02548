#include "grader/sim/runtime/sites.hpp"

#include <utility>

namespace strand::sim {
namespace {

/// What `Record::site` can hold.
constexpr std::size_t most_numbered_sites = 1 << 14;

}  // namespace

AccessSite& Sites::find(Address caller) {
    AccessSite& site = by_caller_[caller];
    site.caller = caller;
    cached(caller) = &site;
    return site;
}

void Sites::remember_region(AccessSite& site, Region& region, std::size_t quick_bytes) {
    site.region = &region;
    site.begin = region.begin;
    site.quick_offsets =
        quick_bytes != 0 && region.begin % 4 == 0 ? region.size - quick_bytes + 1 : 0;
    site.records = region.records;
    site.written = region.written;
    site.is_shared = region.space == Space::shared;
    site.tile_elements =
        site.is_shared && quick_bytes != 0 && !region.has_read_hole ? region.size / quick_bytes : 0;
    if (std::exchange(site.in_launch, true)) {
        return;
    }
    in_launch_.push_back(&site);
    if (site.number == 0 && by_number_.size() < most_numbered_sites) {
        site.number = by_number_.size();
        by_number_.push_back(&site);
    }
}

void Sites::forget_regions() {
    for (AccessSite* site : in_launch_) {
        site->region = nullptr;
        site->quick_offsets = site->tile_elements = 0;
    }
}

std::vector<AccessSite*> Sites::take_those_in_launch() {
    forget_regions();
    auto sites = std::exchange(in_launch_, {});
    for (AccessSite* site : sites) {
        site->in_launch = false;
        site->last_read = 0;
    }
    return sites;
}

}  // namespace strand::sim
