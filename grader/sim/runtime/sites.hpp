/// \file
/// The instructions of a program that touch device memory, each with what is known of it.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "grader/sim/costs.hpp"
#include "grader/sim/log_format.hpp"
#include "grader/sim/runtime/regions.hpp"

namespace strand::sim {

/// One kind of traffic from one instruction in one launch.
struct Tally {
    std::uint64_t accesses;
    std::uint64_t counted_accesses;  ///< Those that `counted` covers.
    Traffic counted;
};

struct AccessSite {
    Address caller = 0;
    /// The region that it used last in this launch, and that region's bounds.
    Address begin = 0;
    std::size_t size = 0;
    Region* region = nullptr;
    std::uint32_t number = 0;  ///< For a Record. 0 if there are too many sites to tell apart.
    bool in_launch = false;
    bool precedes_atomic = false;  ///< What it reads is then updated by a CAS, min, max or such.
    bool has_spun = false;
    std::array<Tally, channel_count> tallies{};
};

class Sites {
public:
    AccessSite& at(Address caller) {
        AccessSite* site = cached(caller);
        return site != nullptr && site->caller == caller ? *site : find(caller);
    }

    AccessSite& numbered(std::uint32_t number) { return *by_number_[number]; }

    /// Makes `region` the first place to look for the site's next access.
    void remember_region(AccessSite& site, Region& region);

    /// Makes every site look up its next access afresh.
    void forget_regions();

    /// The sites that have touched a region since the last call.
    std::vector<AccessSite*> take_those_in_launch();

private:
    AccessSite*& cached(Address caller) { return cache_[caller / 4 % cache_.size()]; }
    AccessSite& find(Address caller);

    std::array<AccessSite*, 8192> cache_{};
    std::unordered_map<Address, AccessSite> by_caller_;
    AccessSite unknown_;
    std::vector<AccessSite*> by_number_{&unknown_};
    std::vector<AccessSite*> in_launch_;
};

}  // namespace strand::sim
