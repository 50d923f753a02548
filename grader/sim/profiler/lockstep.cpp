#include "grader/sim/profiler/lockstep.hpp"

#include <algorithm>
#include <span>

namespace strand::sim {
namespace {

/// How many different values `key` has for the lanes, and how many lanes share the commonest.
std::pair<unsigned, unsigned> spread_of(const Request& request, auto key) {
    std::array<std::uint32_t, 32> keys{};
    std::size_t count = 0;
    for_each_lane(request.lanes,
                  [&](unsigned lane) { keys[count++] = key(request.addresses[lane]); });
    std::ranges::sort(std::span(keys).first(count));
    unsigned distinct = 0;
    unsigned most = 0;
    for (unsigned i = 0, run = 0; i < count; ++i) {
        run = i > 0 && keys[i] == keys[i - 1] ? run + 1 : 1;
        distinct += run == 1 ? 1 : 0;
        most = std::max(most, run);
    }
    return {distinct, most};
}

/// nvcc knows how shared memory is aligned, and joins neighbours into accesses of 16 bytes.
bool continues(const Request& request, const Request& before) {
    bool fits = before.is_shared && before.is_write == request.is_write &&
                before.lanes == request.lanes && before.bytes == request.bytes;
    for_each_lane(fits ? request.lanes : 0, [&](unsigned lane) {
        fits &= request.addresses[lane] == before.addresses[lane] + request.bytes &&
                request.addresses[lane] % 16 != 0;
    });
    return fits;
}

unsigned turns_at_banks(Request request) {
    request.is_shared = true;
    return traffic_of(request).units;
}

/// Atomics on one word go one after the other, but nvcc makes one of a whole warp's.
Traffic atomic_traffic(const Request& request) {
    const auto [words, most] = spread_of(request, std::identity());
    const Traffic plain = traffic_of(request);
    const unsigned turns = words == 1 ? 1 : most;
    return {1, request.is_shared ? 2 * (plain.units + turns - 1) : plain.units + turns - 1,
            request.is_shared ? 2U : words};
}

}  // namespace

std::uint32_t& Lockstep::slot_for(const Point& point, unsigned warp, std::uint64_t path) {
    const std::uint64_t key = (path + point.caller * 32 + warp) * 0xbf58476d1ce4e5b9;
    for (std::size_t at = key >> 40;; ++at) {
        std::uint32_t& slot = slots_[at % (4 * most_entries)];
        if (slot == 0) {
            return slot;
        }
        const Entry& entry = entries_[slot - 1];
        if (entry.point == &point && entry.warp == warp && entry.request.path == path) {
            return slot;
        }
    }
}

void Lockstep::join(Point& point, std::uint64_t path, const Visit& visit) {
    constexpr unsigned most_halvings = 16;
    const unsigned lane = visit.rank % 32;
    std::uint32_t& slot = slot_for(point, visit.rank / 32, path);
    if (slot == 0) {
        if (entries_.size() == most_entries) {
            if (halvings_ < most_halvings) {
                halve();
                if (is_kept(path, visit.rank / 32)) {
                    join(point, path, visit);
                }
            }
            return;
        }
        Entry& entry = entries_.emplace_back();
        entry.point = &point;
        entry.warp = visit.rank / 32;
        entry.slot = &slot - slots_.data();
        entry.request.path = path;
        entry.request.bytes = visit.bytes;
        entry.request.is_shared = point.kind == Point::Kind::shared;
        entry.request.is_write = point.is_write;
        slot = entries_.size();
    }
    Entry& entry = entries_[slot - 1];
    entry.request.lanes |= Lanes{1} << lane;
    entry.request.addresses[lane] = visit.address;
    entry.misses |= visit.misses;
}

void Lockstep::halve() {
    ++halvings_;
    std::ranges::fill(slots_, 0);
    std::erase_if(entries_,
                  [&](const Entry& entry) { return !is_kept(entry.request.path, entry.warp); });
    for (Entry& entry : entries_) {
        std::uint32_t& slot = slot_for(*entry.point, entry.warp, entry.request.path);
        slot = &entry - entries_.data() + 1;
        entry.slot = &slot - slots_.data();
    }
}

void Lockstep::count(std::size_t index) const {
    const auto& [point, warp, slot, misses, request] = entries_[index];
    Point::Tallies& seen = point->seen;
    const double share = request.path == 0 ? 1 : 1U << halvings_;
    seen.sampled_lanes += share * std::popcount(request.lanes);
    seen.requests += share;
    if (point->kind == Point::Kind::block) {
        return;
    }
    Traffic traffic = point->is_atomic ? atomic_traffic(request) : traffic_of(request);
    if (point->kind == Point::Kind::constant) {
        traffic = {1, spread_of(request, std::identity()).first - 1, 0};
    } else if (point->kind == Point::Kind::global) {
        const auto line_of = [](std::uint32_t address) { return address / 128; };
        seen.lines += share * (traffic.units == 1 ? 1 : spread_of(request, line_of).first);
        seen.turns += share * (traffic.units == 1 ? 1 : turns_at_banks(request));
        seen.misses += misses ? share : 0;
    } else if (!point->is_atomic && index > 0 && continues(request, entries_[index - 1].request)) {
        traffic = {};
    }
    seen.units += share * traffic.units;
    seen.ideal_units += share * traffic.ideal_units;
}

std::uint64_t Lockstep::end_block() {
    std::uint64_t lanes = 0;
    for (std::size_t index = 0; index < entries_.size(); ++index) {
        count(index);
        lanes += std::popcount(entries_[index].request.lanes);
        slots_[entries_[index].slot] = 0;
    }
    entries_.clear();
    ++blocks_;
    return lanes;
}

}  // namespace strand::sim
