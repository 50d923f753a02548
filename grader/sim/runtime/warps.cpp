// Shuffles, votes, matches, reductions and convergence among the lanes of a warp.

#include <algorithm>
#include <tuple>

#include "grader/sim/runtime/deferred.hpp"
#include "grader/sim/runtime/ordering.hpp"
#include "grader/sim/runtime/scheduler.hpp"

namespace strand::sim {
namespace {

/// The lanes of one warp that have met in one operation.
class Meeting {
public:
    Meeting(unsigned warp, Lanes lanes) : threads_(&now.block->thread(warp, 0)), lanes_(lanes) {
        for_each_lane(lanes, [&](unsigned lane) { values_[lane] = threads_[lane].arrival.value; });
    }

    /// Leaves each lane's result in its `arrival.value`.
    void compute() {
        const Arrival& first = threads_[std::countr_zero(lanes_)].arrival;
        switch (first.operation) {
            case WarpOperation::sync:
                return;
            case WarpOperation::shuffle:
            case WarpOperation::shuffle_up:
            case WarpOperation::shuffle_down:
            case WarpOperation::shuffle_xor:
                return give_each([&](unsigned lane) { return shuffled(threads_[lane]); });
            case WarpOperation::match_any:
                return give_each([&](unsigned lane) { return lanes_with(values_[lane]); });
            default:
                return give_each([result = common_result(first)](unsigned) { return result; });
        }
    }

private:
    void give_each(auto result) {
        for_each_lane(lanes_, [&](unsigned lane) { threads_[lane].arrival.value = result(lane); });
    }

    [[nodiscard]] std::uint64_t fold(auto apply) const {
        auto total = static_cast<std::int64_t>(values_[std::countr_zero(lanes_)]);
        for_each_lane(lanes_ & (lanes_ - 1), [&](unsigned lane) {
            total = apply(total, static_cast<std::int64_t>(values_[lane]));
        });
        return total;
    }

    [[nodiscard]] Lanes lanes_with(std::uint64_t value) const {
        Lanes found = 0;
        for_each_lane(lanes_,
                      [&](unsigned lane) { found |= Lanes{values_[lane] == value} << lane; });
        return found;
    }

    [[nodiscard]] std::uint64_t common_result(const Arrival& first) const {
        switch (first.operation) {
            case WarpOperation::ballot:
                return lanes_with(1);
            case WarpOperation::all:
                return lanes_with(1) == lanes_ ? 1 : 0;
            case WarpOperation::uniform:
                return lanes_with(first.value) == lanes_ ? 1 : 0;
            case WarpOperation::match_all:
                return lanes_with(first.value) == lanes_ ? lanes_ : 0;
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

    /// The lane that a shuffle reads, by the rules of PTX's `shfl.sync`.
    static unsigned source_lane(const Thread& thread) {
        const Arrival& arrival = thread.arrival;
        const int lane = static_cast<int>(thread.lane());
        const int operand = arrival.operand & 31;
        const int segment = (32 - arrival.width) & 31;
        const int first = lane & segment;
        const int last = first | (31 & ~segment);
        switch (arrival.operation) {
            case WarpOperation::shuffle_up:
                return lane - operand >= first ? lane - operand : lane;
            case WarpOperation::shuffle_down:
                return lane + operand <= last ? lane + operand : lane;
            case WarpOperation::shuffle_xor:
                return (lane ^ operand) <= last ? lane ^ operand : lane;
            default:
                return first | (operand & ~segment);
        }
    }

    [[nodiscard]] std::uint64_t shuffled(Thread& thread) const {
        const unsigned source = source_lane(thread);
        if ((lanes_ >> source & 1) != 0) {
            return values_[source];
        }
        if (runtime.checks) {
            report_absent_source(thread, source);
        }
        return 0;
    }

    /// The value is undefined, which is harmless if it is thrown away. That cannot be seen from
    /// here, but a tree of shuffles whose mask still names lanes that have exited does use it.
    [[gnu::noinline]] static void report_absent_source(Thread& thread, unsigned source) {
        const Arrival& arrival = thread.arrival;
        const Warp& warp = now.block->warps[thread.warp()];
        now.has_marked_threads = true;
        const bool has_exited = ((arrival.mask & warp.existing) >> source & 1) != 0;
        const bool is_fault = has_exited && arrival.operation != WarpOperation::shuffle &&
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
    Lanes lanes_;
    std::array<std::uint64_t, 32> values_;  // NOLINT: only the lanes that met are read
};

/// Completes the operation that `thread` waits in, if all live lanes of its mask are in it too.
[[gnu::noinline]] void try_to_complete(const Thread& thread) {
    Warp& warp = now.block->warps[thread.warp()];
    const Arrival& mine = thread.arrival;
    const Lanes lanes = mine.mask & warp.live;
    if ((lanes & ~warp.exchanging) != 0) {
        return;
    }
    bool all_agree = true;
    for_each_lane(lanes, [&](unsigned lane) {
        const Arrival& other = warp.threads[lane].arrival;
        all_agree &= (other.mask & warp.live) == lanes && other.operation == mine.operation;
    });
    if (all_agree) {
        Meeting(thread.warp(), lanes).compute();
        if (runtime.checks) {
            order_warp(thread.warp(), lanes, mine.operation == WarpOperation::sync);
        }
        warp.exchanging &= ~lanes;
        wake(thread.warp(), lanes);
    }
}

[[noreturn, gnu::noinline]] void report_left_out(const Thread& thread, Lanes mask) {
    abort_kernel(Kind::barrier,
                 text(" is lane %u, which its mask 0x%08x leaves out", thread.lane(), mask),
                 "The mask must name exactly the lanes that make the call. Get it from "
                 "__ballot_sync() before the branch.",
                 nullptr, cudaErrorIllegalInstruction);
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
    const Thread* behind = &threads[std::countr_zero(warp.converging)];
    for_each_lane(warp.converging, [&](unsigned lane) {
        if (std::tie(threads[lane].arrival.value, threads[lane].iterations) <
            std::tie(behind->arrival.value, behind->iterations)) {
            behind = &threads[lane];
        }
    });
    Lanes group = 0;
    for_each_lane(warp.converging, [&](unsigned lane) {
        if (threads[lane].waits_at == behind->waits_at && threads[lane].path == behind->path) {
            group |= Lanes{1} << lane;
        }
    });
    for_each_lane(group, [&](unsigned lane) { threads[lane].arrival.value = group; });
    warp.converging &= ~group;
    wake(warp_number, group);
}

Lanes wait_for_convergence(Address caller, std::uint64_t order) {
    Thread& thread = *now.thread;
    thread.waits_at = caller;
    thread.arrival.value = order;
    now.block->warps[thread.warp()].converging |= thread.bit();
    wait_until_woken();
    return thread.arrival.value;
}

unsigned converge(Site site) {
    thread_for("__activemask()");
    return wait_for_convergence(STRAND_SIM_CALLER, site.line);
}

std::uint64_t warp_operation(WarpOperation operation, unsigned mask, std::uint64_t value,
                             int operand, int width) {
    Thread& thread = thread_for("a warp function");
    if ((mask & thread.bit()) == 0) {
        report_left_out(thread, mask);
    }
    thread.arrival = {operation, mask, operand, width, value};
    thread.waits_at = STRAND_SIM_CALLER;
    Warp& warp = *now.warp;
    warp.exchanging |= thread.bit();
    if ((mask & warp.live & ~warp.exchanging) == 0) {
        try_to_complete(thread);
    }
    wait_until_woken();
    return thread.arrival.value;
}

}  // namespace strand::sim
