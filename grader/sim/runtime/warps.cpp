// Shuffles, votes, matches, reductions and convergence among the lanes of a warp.

#include <algorithm>
#include <tuple>

#include "grader/sim/runtime/deferred.hpp"
#include "grader/sim/runtime/ordering.hpp"
#include "grader/sim/runtime/scheduler.hpp"

namespace strand::sim {
namespace {

constexpr Lanes whole_warp = ~Lanes{0};

/// The lanes of one warp that have met in one operation.
class Meeting {
public:
    Meeting(const Warp& warp, Lanes lanes)
        : threads_(warp.threads), arrivals_(warp.arrivals), lanes_(lanes) {}

    /// Leaves each lane's result as its fiber's message.
    void compute() {
        const unsigned first = std::countr_zero(lanes_);
        switch (arrivals_.operation(first)) {
            case WarpOperation::sync:
                return;
            case WarpOperation::shuffle:
                return shuffle([](int /*lane*/, int operand, int low, int high) {
                    return low | (operand & (high - low));
                });
            case WarpOperation::shuffle_up:
                return shuffle([](int lane, int operand, int low, int /*high*/) {
                    return lane - operand >= low ? lane - operand : lane;
                });
            case WarpOperation::shuffle_down:
                return shuffle([](int lane, int operand, int /*low*/, int high) {
                    return lane + operand <= high ? lane + operand : lane;
                });
            case WarpOperation::shuffle_xor:
                return shuffle([](int lane, int operand, int /*low*/, int high) {
                    return (lane ^ operand) <= high ? lane ^ operand : lane;
                });
            case WarpOperation::match_any:
                return give_each([&](unsigned lane) { return lanes_with(arrivals_.values[lane]); });
            default:
                return give_each([result = common_result(first)](unsigned) { return result; });
        }
    }

private:
    void give_each(auto result) {
        for_each_lane(lanes_, [&](unsigned lane) { threads_[lane].fiber.message = result(lane); });
    }

    /// `rule` gives the lane to read as PTX's `shfl.sync` does, from the reader, its operand, and
    /// the lowest and highest lane of its segment.
    void shuffle(auto rule) {
        const auto source_of = [&](int lane) -> unsigned {
            const int segment = (32 - arrivals_.width(lane)) & 31;
            const int low = lane & segment;
            return rule(lane, arrivals_.operand(lane), low, low | (31 & ~segment));
        };
        if (lanes_ != whole_warp) {
            give_each([&](unsigned lane) { return shuffled(lane, source_of(lane)); });
            return;
        }
        std::array<unsigned, 32> sources;  // NOLINT: all are written here
        for (int lane = 0; lane < 32; ++lane) {
            sources[lane] = source_of(lane);
        }
        Thread* const threads = threads_;
        const auto& values = arrivals_.values;
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < 32; ++lane) {
            threads[lane].fiber.message = values[sources[lane]];
        }
    }

    [[nodiscard]] std::uint64_t fold(auto apply) const {
        auto total = static_cast<std::int64_t>(arrivals_.values[std::countr_zero(lanes_)]);
        for_each_lane(lanes_ & (lanes_ - 1), [&](unsigned lane) {
            total = apply(total, static_cast<std::int64_t>(arrivals_.values[lane]));
        });
        return total;
    }

    [[nodiscard]] Lanes lanes_with(std::uint64_t value) const {
        Lanes found = 0;
        for_each_lane(lanes_, [&](unsigned lane) {
            found |= Lanes{arrivals_.values[lane] == value} << lane;
        });
        return found;
    }

    [[nodiscard]] std::uint64_t common_result(unsigned first) const {
        switch (arrivals_.operation(first)) {
            case WarpOperation::ballot:
                return lanes_with(1);
            case WarpOperation::all:
                return lanes_with(1) == lanes_ ? 1 : 0;
            case WarpOperation::uniform:
                return lanes_with(arrivals_.values[first]) == lanes_ ? 1 : 0;
            case WarpOperation::match_all:
                return lanes_with(arrivals_.values[first]) == lanes_ ? lanes_ : 0;
            case WarpOperation::add:
                return fold(std::plus<>());
            case WarpOperation::min:
                return fold(std::ranges::min);
            case WarpOperation::max:
                return fold(std::ranges::max);
            case WarpOperation::bit_and:
                return fold(std::bit_and<>());
            case WarpOperation::bit_or:
                return fold(std::bit_or<>());
            default:
                return fold(std::bit_xor<>());
        }
    }

    [[nodiscard]] std::uint64_t shuffled(unsigned lane, unsigned source) const {
        if ((lanes_ >> source & 1) != 0) {
            return arrivals_.values[source];
        }
        if (runtime.checks) {
            report_absent_source(threads_[lane], source);
        }
        return 0;
    }

    /// The value is undefined, which is harmless if it is thrown away. That cannot be seen from
    /// here, but a tree of shuffles whose mask still names lanes that have exited does use it.
    [[gnu::noinline]] static void report_absent_source(Thread& thread, unsigned source) {
        const Warp& warp = now.block->warps[thread.warp()];
        now.has_marked_threads = true;
        const bool has_exited =
            ((warp.arrivals.mask(thread.lane()) & warp.existing) >> source & 1) != 0;
        const bool is_fault = has_exited &&
                              warp.arrivals.operation(thread.lane()) != WarpOperation::shuffle &&
                              ++thread.absent_sources >= 2;
        if (!is_new_in_launch(Topic::absent_lane, thread.waits_at, is_fault ? 1 : 0)) {
            return;
        }
        submit({.kind = Kind::barrier,
                .message = describe_running(thread) +
                           text(" shuffles from lane %u, which %s, so the value is undefined",
                                source, has_exited ? "has exited" : "takes no part"),
                .cure =
                    "Keep all 32 lanes in the shuffle and give the spare ones a neutral value, or "
                    "ignore what comes from lanes that take no part.",
                .where = kernel_stack(thread.waits_at),
                .is_note = !is_fault});
    }

    Thread* threads_;
    const Arrivals& arrivals_;
    Lanes lanes_;
};

/// Whether all of `lanes` wait in `operation`, for just each other.
bool agree(const Warp& warp, Lanes lanes, WarpOperation operation) {
    unsigned differences = 0;
    const auto compare = [&](unsigned lane) {
        differences |= ((warp.arrivals.mask(lane) & warp.live) ^ lanes) |
                       (static_cast<unsigned>(warp.arrivals.operation(lane)) ^
                        static_cast<unsigned>(operation));
    };
    if (lanes != whole_warp) {
        for_each_lane(lanes, compare);
        return differences == 0;
    }
    for (unsigned lane = 0; lane < 32; ++lane) {
        compare(lane);
    }
    return differences == 0;
}

/// Completes the operation that `thread` waits in, if all live lanes of its mask are in it too.
void try_to_complete(const Thread& thread) {
    Warp& warp = now.block->warps[thread.warp()];
    const WarpOperation operation = warp.arrivals.operation(thread.lane());
    const Lanes lanes = warp.arrivals.mask(thread.lane()) & warp.live;
    if ((lanes & ~warp.exchanging) != 0 || !agree(warp, lanes, operation)) {
        return;
    }
    Meeting(warp, lanes).compute();
    if (runtime.checks) {
        order_warp(thread.warp(), lanes, operation == WarpOperation::sync);
    }
    warp.exchanging &= ~lanes;
    wake(thread.warp(), lanes);
}

/// For a lane that may be the last to come, or is not in its own mask.
[[gnu::noinline]] Handover join_in_general() {
    const Thread& thread = thread_for("a warp function");
    const Lanes mask = now.warp->arrivals.mask(thread.lane());
    if ((mask & thread.bit) == 0) {
        abort_kernel(Kind::barrier,
                     text(" is lane %u, which its mask 0x%08x leaves out", thread.lane(), mask),
                     "The mask must name exactly the lanes that make the call. Get it from "
                     "__ballot_sync() before the branch.",
                     nullptr, cudaErrorIllegalInstruction);
    }
    try_to_complete(thread);
    return wait_in_general();
}

}  // namespace

void release_exchanges(unsigned warp) {
    const Lanes& exchanging = now.block->warps[warp].exchanging;
    for_each_lane(exchanging, [&](unsigned lane) {
        if ((exchanging >> lane & 1) != 0) {
            try_to_complete(now.block->thread(warp, lane));
        }
    });
}

void release_converged(unsigned warp_number) {
    Warp& warp = now.block->warps[warp_number];
    if (warp.converging == 0 || warp.ready != 0) {
        return;
    }
    // A lane that has paused will mostly come too, but it may be waiting for these.
    constexpr unsigned most_pauses_awaited = 1024;
    if (warp.paused != 0 && ++warp.pauses_awaited < most_pauses_awaited) {
        return;
    }
    warp.pauses_awaited = 0;
    Thread* const threads = &now.block->thread(warp_number, 0);
    const auto& orders = warp.arrivals.values;
    const Thread* behind = &threads[std::countr_zero(warp.converging)];
    for_each_lane(warp.converging, [&](unsigned lane) {
        if (std::tie(orders[lane], threads[lane].iterations) <
            std::tie(orders[behind->lane()], behind->iterations)) {
            behind = &threads[lane];
        }
    });
    Lanes group = 0;
    for_each_lane(warp.converging, [&](unsigned lane) {
        if (threads[lane].waits_at == behind->waits_at && threads[lane].path == behind->path) {
            group |= Lanes{1} << lane;
        }
    });
    for_each_lane(group, [&](unsigned lane) { threads[lane].fiber.message = group; });
    warp.converging &= ~group;
    wake(warp_number, group);
}

Lanes wait_for_convergence(Address caller, std::uint64_t order) {
    Thread& thread = *now.thread;
    thread.waits_at = caller;
    now.warp->arrivals.values[thread.lane()] = order;
    now.warp->converging |= thread.bit;
    return wait_until_woken();
}

unsigned converge(Site site) {
    thread_for("__activemask()");
    return wait_for_convergence(STRAND_SIM_CALLER, site.line);
}

Handover arrive_in_warp(WarpCall call, std::uint64_t value) noexcept {
    if (mode != Mode::kernel) [[unlikely]] {
        return join_in_general();
    }
    Thread& thread = *now.thread;
    Warp& warp = *now.warp;
    const unsigned lane = thread.lane();
    warp.arrivals.calls[lane] = call;
    warp.arrivals.values[lane] = value;
    thread.waits_at = STRAND_SIM_CALLER;
    warp.exchanging |= thread.bit;
    // Most lanes are followed by one that they must wait for.
    if (!is_neighbour_next(thread, warp) || (~call.mask & thread.bit * 3) != 0) [[unlikely]] {
        return join_in_general();
    }
    return wait_for_next_lane(thread, warp);
}

}  // namespace strand::sim
