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

constexpr unsigned channel_of(bool is_shared, bool is_write) {
    return (is_shared ? 2 : 0) + (is_write ? 1 : 0);
}

/// One kind of traffic from one instruction in one launch.
struct Tally {
    std::uint64_t accesses;
    std::uint64_t counted_accesses;  ///< Those that `counted` covers.
    Traffic counted;
    /// Of the counted requests, those that make one wide request with their neighbours, and what
    /// the wide ones cost that begin here.
    std::uint64_t parts_of_wide;
    Traffic wide;
};

/// A thread, between two of its synchronisations.
struct alignas(8) Reader {
    Time epoch;  ///< When it last synchronised in any way. That also tells its block.
    unsigned rank;
};

struct alignas(64) AccessSite {
    Address caller = 0;
    // Of the region that it used last in this launch.
    Address begin = 0;
    std::size_t quick_offsets = 0;  ///< An access that starts below this offset may be quick.
    std::size_t tile_elements = 0;  ///< Its length, if it is shared and no hole in it was read.
    Record* records = nullptr;
    std::uint8_t* written = nullptr;
    // Its last read in this launch.
    Address last_read = 0;
    Reader last_reader{};
    std::uint16_t number = 0;  ///< For a Record. 0 if there are too many sites to tell apart.
    bool is_shared = false;
    bool in_launch = false;
    Region* region = nullptr;
    std::array<Tally, channel_count> tallies{};

    bool precedes_atomic = false;  ///< What it reads is then updated by a CAS, min, max or such.
    bool precedes_exchange = false;
    bool has_seen_exchange = false;  ///< One by another thread.
    bool has_used_result = false;    ///< It is an exchange whose result is not dropped.
    bool has_spun = false;
    bool has_done_harm = false;          ///< An unwritten value that it read has reached a result.
    unsigned harmless_launches = 0;      ///< In which one has not.
    std::uint64_t suspected_launch = 0;  ///< The last in which it read one.
};

class Sites {
public:
    Sites() { cache_.fill(&unknown_); }

    AccessSite& at(Address caller) {
        AccessSite& site = likely_at(caller);
        return site.caller == caller ? site : find(caller);
    }

    /// The site at `caller`, or another if that one was not asked for of late.
    AccessSite& likely_at(Address caller) { return *cached(caller); }

    AccessSite& numbered(std::uint32_t number) { return *by_number_[number]; }

    /// Makes `region` the first place to look for the site's next access. Those of
    /// `quick_bytes`, if that is not 0, may take the quick way.
    void remember_region(AccessSite& site, Region& region, std::size_t quick_bytes);

    /// Makes every site look up its next access afresh.
    void forget_regions();

    /// The sites that have touched a region since those were last taken.
    [[nodiscard]] const std::vector<AccessSite*>& in_launch() const { return in_launch_; }
    std::vector<AccessSite*> take_those_in_launch();

private:
    AccessSite*& cached(Address caller) { return cache_[caller % cache_.size()]; }
    AccessSite& find(Address caller);

    std::array<AccessSite*, 16384> cache_{};
    std::unordered_map<Address, AccessSite> by_caller_;
    AccessSite unknown_;
    std::vector<AccessSite*> by_number_{&unknown_};
    std::vector<AccessSite*> in_launch_;
};

}  // namespace strand::sim
