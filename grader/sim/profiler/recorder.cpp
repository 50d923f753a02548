#include "grader/sim/profiler/recorder.hpp"

#include <unistd.h>

#include <cmath>
#include <span>

#include "grader/sim/runtime/execution.hpp"

// The linker defines these around the section.
extern "C" [[gnu::weak]] const strand::sim::BlockWeight __start_strand_weights[];
extern "C" [[gnu::weak]] const strand::sim::BlockWeight __stop_strand_weights[];

namespace strand::sim {
namespace {

constexpr std::uint64_t no_block = UINT64_MAX;
constexpr unsigned items_per_block = 256;
/// Past this many lanes of a launch, those of only some blocks are put together.
constexpr std::uint64_t most_lanes_in_full = 1 << 17;
constexpr unsigned sampled_blocks = 16;
/// For code that only a pointer leads to.
constexpr BlockWeight usual_weight = {0, 3, 0.3F, 0, 0};

void give_weight(Point& point, const BlockWeight& weight) {
    constexpr double steps_per_wait = 8;
    point.weight = weight;
    point.steps = std::lround(weight.instructions + steps_per_wait * weight.waits);
}

[[noreturn, gnu::cold]] void give_up() {
    append_to_log("overrun\n");
    ::_exit(1);
}

}  // namespace

Recorder::Recorder() {
    cache_.fill(&unknown_);
    for (const BlockWeight& weight : std::span(__start_strand_weights, __stop_strand_weights)) {
        Point& point = points_[weight.caller];
        point.caller = weight.caller;
        give_weight(point, weight);
    }
}

[[gnu::noinline]] Point& Recorder::find_point(Address caller) {
    Point& point = points_[caller];
    if (std::exchange(point.caller, caller) == 0) {
        give_weight(point, usual_weight);
    }
    cache_[caller % cache_.size()] = &point;
    return point;
}

[[gnu::always_inline]] inline Point& Recorder::point_at(Address caller) {
    Point& point = *cache_[caller % cache_.size()];
    return point.caller == caller ? point : find_point(caller);
}

[[gnu::always_inline]] inline unsigned Recorder::arrive(Point& point) {
    if (++events > most_events) [[unlikely]] {
        give_up();
    }
    if (point.seen.lanes++ == 0) [[unlikely]] {
        visited_.push_back(&point);
    }
    if (is_serial_) {
        // A library's own loop has come round when a point outside the caller's loops recurs.
        if (now.thread->path == 0) {
            if (point.seen.last_item == item_ + 1) {
                next_item();
            }
            point.seen.last_item = item_ + 1;
        }
        return item_ % items_per_block;
    }
    if (now.block->number != block_) [[unlikely]] {
        end_block();
        begin_block();
    }
    return now.thread->rank;
}

void Recorder::next_item() {
    const unsigned rank = item_ % items_per_block;
    if (Point* const last = std::exchange(lanes_[rank].unfinished, nullptr)) {
        lockstep_.add(*last, {rank, 0});
    }
    if (++item_ % items_per_block == 0) {
        end_block();
        begin_block();
    }
}

[[gnu::always_inline]] inline void Recorder::enter_basic_block(Address caller) {
    Point& point = point_at(caller);
    const unsigned rank = arrive(point);
    Lane& lane = lanes_[rank];
    lane.steps += point.steps;
    if (is_sampled_) {
        if (Point* const last = std::exchange(lane.unfinished, &point)) {
            lockstep_.add(*last, {rank, now.thread->path});
        }
    }
}

/// Returns false for what is no memory of the device's.
[[gnu::noinline]] bool Recorder::find_kind(Point& point, const Access& access) {
    // This also tells the runtime which shared variables to keep apart for each block.
    const Region* region = resolve(runtime.sites.at(access.caller), access);
    if (region == nullptr) {
        return false;
    }
    point.seen.region = region;
    point.is_write = access.is_write;
    point.kind = region->space == Space::shared     ? Point::Kind::shared
                 : region->space == Space::constant ? Point::Kind::constant
                                                    : Point::Kind::global;
    return true;
}

/// Returns whether the sector is new to the block.
[[gnu::always_inline]] inline bool Recorder::fetch(Address sector, bool is_write) {
    const std::uint64_t key = 2 * sector + (is_write ? 1 : 0);
    const std::uint64_t far = (key >> 16) * 0x9e3779b97f4a7c15 >> 32;
    Sector& known = sectors_[(key + far) % (1 << 19)];
    const auto tag = static_cast<std::uint32_t>(far);
    if (known.tag != tag || known.block < first_block_serial_) {
        known = {tag, block_serial_, 0};
        ++counts_.footprint;
    } else if (known.block != block_serial_) {
        ++counts_.revisits;
        counts_.revisited += 1 - known.is_revisited;
        known = {tag, block_serial_, 1};
    } else {
        return false;
    }
    counts_.fetches += is_write ? 0 : 1;
    return !is_write;
}

[[gnu::always_inline]] inline void Recorder::touch(Address address, unsigned bytes, bool is_write,
                                                   Address caller, bool is_atomic,
                                                   std::uint64_t piece) {
    Point& point = point_at(caller);
    if (point.seen.region == nullptr || !point.seen.region->holds(address, bytes)) [[unlikely]] {
        if (!find_kind(point, {address, bytes, is_write, Strength::plain, caller})) {
            return;
        }
        point.is_atomic = is_atomic;
    }
    // By these the scheduler tells work from waiting.
    now.trail += address;
    now.writes += is_write && !is_atomic ? 1 : 0;
    point.seen.last_item = piece == 0 ? point.seen.last_item : 0;
    const unsigned rank = arrive(point);
    bool misses = false;
    if (point.kind == Point::Kind::global) {
        misses = std::exchange(point.seen.last_sector, address / 32) != address / 32 &&
                 fetch(address / 32, is_write);
        if (is_atomic) {
            ++atomics_by_address_[address];
            const std::uint32_t last =
                std::exchange(last_block_by_atomic_line_[address / 128], block_serial_);
            counts_.new_atomic_lines += last == 0 || last + 1 < block_serial_ ? 1 : 0;
        }
    }
    if (is_sampled_) {
        lockstep_.add(point,
                      {rank, now.thread->path + (piece << piece_shift), address, bytes, misses});
    }
}

[[gnu::always_inline]] inline void Recorder::touch_local(Address address, Address frame,
                                                         Address caller) {
    const auto offset = static_cast<std::ptrdiff_t>(address - frame);
    auto& [first, last] = local_extents_[caller % local_extents_.size()];
    first = last == 0 ? offset : std::min(first, offset);
    last = std::max(last, offset + 4);
}

[[gnu::noinline]] void Recorder::begin_block() {
    block_ = is_serial_ ? 0 : now.block->number;
    ++block_serial_;
    // The golden ratio spreads the sample over the rows and columns of a grid.
    is_sampled_ = sampled_lanes_ < most_lanes_in_full ||
                  block_serial_ * 0x9e3779b97f4a7c15 < UINT64_MAX / sampled_blocks;
}

[[gnu::noinline]] void Recorder::end_block() {
    std::uint64_t block_span = 0;
    std::uint64_t warp_span = 0;
    for (unsigned rank = 0; rank < lanes_.size(); ++rank) {
        const auto [steps, unfinished] = std::exchange(lanes_[rank], {});
        if (unfinished != nullptr) {
            lockstep_.add(*unfinished, {rank, 0});
        }
        counts_.steps += steps;
        squared_steps_ += static_cast<double>(steps) * steps;
        warp_span = std::max(warp_span, steps);
        if (rank % 32 == 31 || rank + 1 == lanes_.size()) {
            counts_.warp_spans += warp_span;
            block_span = std::max(block_span, std::exchange(warp_span, 0));
        }
    }
    counts_.block_spans += block_span;
    counts_.longest = std::max<double>(counts_.longest, block_span);
    sampled_lanes_ += lockstep_.end_block();
}

void Recorder::begin_launch() {
    const Launch& launch = runtime.launch;
    is_serial_ = launch.kernel.serial;
    lanes_.resize(is_serial_ ? items_per_block : volume(launch.shape.block));
    counts_ = {};
    squared_steps_ = 0;
    sampled_lanes_ = item_ = 0;
    local_extents_ = {};
    last_block_by_atomic_line_.clear();
    first_block_serial_ = block_serial_ + 1;
    lockstep_.begin_launch();
    block_ = no_block;
    if (is_serial_) {
        begin_block();
    }
}

void Recorder::add_point(const Point& point, double lanes_per_request, Blame& blame) {
    const Point::Tallies& seen = point.seen;
    const auto lanes = static_cast<double>(seen.lanes);
    const double scale = seen.sampled_lanes > 0 ? lanes / seen.sampled_lanes : 0;
    const double requests = scale > 0 ? scale * seen.requests : lanes / lanes_per_request;
    // A point that the sample has missed counts as harmless.
    const auto scaled = [&](double count) { return scale > 0 ? scale * count : requests; };
    const auto charge = [&](Spot spot, double cost) {
        blame[static_cast<std::size_t>(spot)][point.caller] += cost;
    };
    const double units = scaled(seen.units);
    const double ideal = std::min(scaled(seen.ideal_units), units);
    if (point.kind == Point::Kind::block) {
        const BlockWeight& weight = point.weight;
        counts_.thread_instructions += lanes * weight.instructions;
        counts_.instructions += requests * weight.instructions;
        counts_.waits += requests * weight.waits;
        counts_.branches += requests * weight.branches;
        counts_.local_accesses += requests * weight.local_accesses;
        charge(Spot::arithmetic, requests * weight.instructions);
        charge(Spot::divergence, (requests - lanes / 32) * weight.instructions);
        charge(Spot::local, requests * weight.local_accesses);
    } else if (point.kind != Point::Kind::global) {
        counts_.wavefronts += units;
        counts_.ideal_wavefronts += ideal;
        charge(Spot::conflicts, units - ideal);
        charge(Spot::loads, units);
    } else if (point.is_atomic) {
        counts_.atomics += units;
        charge(Spot::atomics, units);
    } else {
        const double lines = scaled(seen.lines);
        const double ideal_lines = std::min(std::max(requests, ideal / 4), lines);
        counts_.requests += requests;
        counts_.lines += lines;
        counts_.ideal_lines += ideal_lines;
        counts_.turns += scaled(seen.turns);
        counts_.loads += point.is_write ? 0 : units;
        counts_.misses += scale * seen.misses;
        counts_.stores += point.is_write ? units : 0;
        counts_.ideal_stores += point.is_write ? ideal : 0;
        charge(Spot::loads, lines);
        charge(Spot::uncoalesced, lines - ideal_lines + (point.is_write ? 4 * (units - ideal) : 0));
    }
}

/// The size of the union of what the instructions have reached.
double Recorder::local_bytes() const {
    auto extents = local_extents_;
    std::ranges::sort(extents);
    std::ptrdiff_t bytes = 0;
    std::ptrdiff_t reached = 0;
    for (const auto& [first, last] : extents) {
        bytes += std::max<std::ptrdiff_t>(last - std::max(first, reached), 0);
        reached = std::max(reached, last);
    }
    return static_cast<double>(bytes);
}

void Recorder::end_launch(Counts& counts, Blame& blame) {
    end_block();
    const Launch& launch = runtime.launch;
    const double lanes_per_request =
        std::max(counts_.steps / std::max(counts_.warp_spans, 1.0), 1.0);
    double atomic_lanes = 0;
    for (Point* point : std::exchange(visited_, {})) {
        add_point(*point, lanes_per_request, blame);
        atomic_lanes +=
            point->is_atomic && point->kind == Point::Kind::global ? point->seen.lanes : 0;
        point->seen = {};
    }
    for (const auto& [address, lanes] : std::exchange(atomics_by_address_, {})) {
        counts_.hottest = std::max(counts_.hottest, lanes * counts_.atomics / atomic_lanes);
    }
    counts_.blocks = is_serial_ ? item_ / items_per_block + 1 : volume(launch.shape.grid);
    counts_.items = is_serial_ ? launch.kernel.serial_items : 0;

    counts.typical_steps = (counts.typical_steps * counts.steps + squared_steps_) /
                           std::max(counts.steps + counts_.steps, 1.0);
    for (const Count& count : all_counts) {
        counts.*count.member += counts_.*count.member;
    }
    ++counts.launches;
    double shared_bytes = 0;
    for (const Region* region : launch.shared) {
        shared_bytes += region->size;
    }
    counts.shared_bytes = std::max(counts.shared_bytes, shared_bytes);
    counts.block_threads = std::max<double>(counts.block_threads, lanes_.size());
    counts.local_bytes = std::max(counts.local_bytes, local_bytes());
    counts.sorted_bytes = launch.kernel.library.sorted_bytes;
    // Calls with different numbers of bits count as their mean, by items.
    counts.radix_bits += (launch.kernel.library.radix_bits - counts.radix_bits) * counts_.items /
                         std::max(counts.items, 1.0);
}

}  // namespace strand::sim
