#include "grader/sim/runtime/sites.hpp"

#include <unordered_map>
#include <utility>

namespace strand::sim {
namespace {

/// What `Record::site` can hold.
constexpr std::size_t most_numbered_sites = 1 << 14;

struct Sites {
    std::unordered_map<Address, AccessSite> by_caller;
    AccessSite unknown;
    std::vector<AccessSite*> by_number{&unknown};
    std::vector<AccessSite*> in_launch;
};

}  // namespace

AccessSite& find_site(Address caller) {
    AccessSite& site = lasting<Sites>().by_caller[caller];
    site.caller = caller;
    site_cache[caller / 4 % site_cache_size] = &site;
    return site;
}

AccessSite& site_numbered(std::uint32_t number) {
    return *lasting<Sites>().by_number[number];
}

void remember_region(AccessSite& site, Region& region) {
    site.region = &region;
    site.begin = region.begin;
    site.size = region.size;
    if (std::exchange(site.in_launch, true)) {
        return;
    }
    Sites& sites = lasting<Sites>();
    sites.in_launch.push_back(&site);
    if (site.number == 0 && sites.by_number.size() < most_numbered_sites) {
        site.number = sites.by_number.size();
        sites.by_number.push_back(&site);
    }
}

void forget_regions() {
    for (AccessSite* site : lasting<Sites>().in_launch) {
        site->region = nullptr;
        site->size = 0;
    }
}

std::vector<AccessSite*> take_sites_in_launch() {
    forget_regions();
    auto sites = std::exchange(lasting<Sites>().in_launch, {});
    for (AccessSite* site : sites) {
        site->in_launch = false;
    }
    return sites;
}

}  // namespace strand::sim
