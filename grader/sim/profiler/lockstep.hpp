/// \file
/// Puts together what the lanes of a warp would do at once: the same instruction, in the same
/// iteration of the loops around it.
#pragma once

#include <cstdint>
#include <vector>

#include "grader/sim/profiler/format.hpp"
#include "grader/sim/runtime/costs.hpp"

namespace strand::sim {

/// The start of a basic block, or an instruction that touches memory.
struct Point {
    enum class Kind { block, global, shared, constant };

    Address caller = 0;
    Kind kind = Kind::block;
    bool is_write = false;
    bool is_atomic = false;
    BlockWeight weight = {};
    unsigned steps = 0;

    /// Of the running launch.
    struct Tallies {
        std::uint64_t lanes = 0;  ///< How often a thread came by.
        // Of the lanes that were put together, each weighted by the share that it stands for.
        double sampled_lanes = 0;
        double requests = 0;
        double units = 0;  ///< Sectors, wavefronts, or words of constant memory.
        double ideal_units = 0;
        double lines = 0;
        double turns = 0;
        double misses = 0;

        const Region* region = nullptr;
        Address last_sector = 0;
        std::uint64_t last_item = 0;  ///< Of a library call.
        // A loop of a library tells nobody of its iterations, so they are counted here.
        std::uint64_t last_visit = 0;
        std::uint64_t repeats = 0;
    } seen;
};

/// One block's requests. Where they are too many, it keeps a random half, as often as it must.
class Lockstep {
public:
    struct Visit {
        unsigned rank;
        std::uint64_t path;
        Address address = 0;
        unsigned bytes = 0;
        bool misses = false;
    };

    void begin_launch() { blocks_ = halvings_ = 0; }

    [[gnu::always_inline]] void add(Point& point, const Visit& visit) {
        const std::uint64_t who = visit.path * 1024 + visit.rank + 1;
        point.seen.repeats = point.seen.last_visit == who ? point.seen.repeats + 1 : 0;
        point.seen.last_visit = who;
        if (const std::uint64_t path = visit.path + point.seen.repeats * next_repeat;
            is_kept(path, visit.rank / 32)) {
            join(point, path, visit);
        }
    }

    /// Adds the requests to the tallies of their points. Returns how many lanes they had.
    std::uint64_t end_block();

private:
    static constexpr std::uint64_t next_repeat = 0x2545f4914f6cdd1d;
    static constexpr std::size_t most_entries = 1 << 12;

    struct Entry {
        Point* point;
        unsigned warp;
        unsigned slot;
        bool misses;
        Request request;
    };

    /// What lies outside all loops has the path 0, and is always kept. Each warp keeps other
    /// iterations, so that their errors cancel.
    [[nodiscard]] bool is_kept(std::uint64_t path, unsigned warp) const {
        const std::uint64_t odd = 0x9e3779b97f4a7c15 * (64 * blocks_ + 2 * warp + 1);
        return (path * odd >> 32) <= (std::uint64_t{0xffffffff} >> halvings_);
    }

    void join(Point& point, std::uint64_t path, const Visit& visit);
    std::uint32_t& slot_for(const Point& point, unsigned warp, std::uint64_t path);
    void halve();
    void count(std::size_t index) const;

    std::vector<Entry> entries_;
    std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(4 * most_entries);
    unsigned halvings_ = 0;
    std::uint64_t blocks_ = 0;
};

}  // namespace strand::sim
