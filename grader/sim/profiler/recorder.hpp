/// \file
/// Counts what one launch does, from the events that the hooks bring.
#pragma once

#include <array>
#include <map>
#include <unordered_map>
#include <vector>

#include "grader/sim/profiler/lockstep.hpp"
#include "grader/sim/runtime/access.hpp"

namespace strand::sim {

/// How much each instruction has cost in each way, by its caller.
using Blame = std::array<std::map<Address, double>, spot_names.size()>;

class Recorder {
public:
    Recorder();

    void begin_launch();
    /// Adds the launch to what its part has done before.
    void end_launch(Counts& counts, Blame& blame);

    // Of the running thread.
    void enter_basic_block(Address caller);
    void touch(Address address, unsigned bytes, bool is_write, Address caller, bool is_atomic,
               std::uint64_t piece = 0);
    /// `frame` lies at a fixed distance from the thread's variables.
    void touch_local(Address address, Address frame, Address caller);

    std::uint64_t events = 0;
    std::uint64_t most_events = setting(event_limit_variable, UINT64_MAX);

private:
    /// Which block last used a sector. Two that collide count as new, as they would in a cache.
    struct Sector {
        std::uint32_t tag = 0;
        std::uint32_t block : 31 = 0;
        std::uint32_t is_revisited : 1 = 0;
    };

    struct Lane {
        std::uint64_t steps = 0;
        /// A block's calls of its loops come after its start, so its iteration is known at its end.
        Point* unfinished = nullptr;
    };

    Point& point_at(Address caller);
    Point& find_point(Address caller);
    /// Counts the visit, and returns the rank of the thread that makes it.
    unsigned arrive(Point& point);
    void next_item();
    void begin_block();
    void end_block();
    bool find_kind(Point& point, const Access& access);
    bool fetch(Address sector, bool is_write);
    void add_point(const Point& point, double lanes_per_request, Blame& blame);
    [[nodiscard]] double local_bytes() const;

    std::array<Point*, 1 << 14> cache_{};
    std::unordered_map<Address, Point> points_;
    Point unknown_;
    std::vector<Sector> sectors_ = std::vector<Sector>(1 << 19);
    std::uint32_t block_serial_ = 0;
    std::uint32_t first_block_serial_ = 0;

    // Of the launch.
    Counts counts_;
    std::vector<Point*> visited_;
    std::unordered_map<Address, std::uint64_t> atomics_by_address_;
    std::unordered_map<Address, std::uint32_t> last_block_by_atomic_line_;
    std::array<std::pair<std::ptrdiff_t, std::ptrdiff_t>, 256> local_extents_{};
    double squared_steps_ = 0;
    std::uint64_t sampled_lanes_ = 0;
    bool is_serial_ = false;
    std::uint64_t item_ = 0;  ///< A library call's items stand for threads, in blocks of 256.

    // Of the block.
    std::uint64_t block_ = 0;
    bool is_sampled_ = false;
    std::vector<Lane> lanes_;
    Lockstep lockstep_;
};

}  // namespace strand::sim
