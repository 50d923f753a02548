// `__syncthreads()` and `grid.sync()`.

#include <cstring>

#include "grader/sim/runtime/deferred.hpp"
#include "grader/sim/runtime/ordering.hpp"
#include "grader/sim/runtime/scheduler.hpp"

namespace strand::sim {
namespace {

constexpr const char* barrier_cure =
    "Every thread of a block must reach the same __syncthreads() the same number of times. Move it "
    "out of the branch or loop, and put only the work under the condition.";

/// Since Volta a barrier does not wait for threads that have returned. That is a fault only if
/// their share of the work is missed, whereas a barrier that is stepped around always is one.
void check_attendance(const Block& block) {
    const Address caller = block.barrier.first->waits_at;
    const bool skipped = block.ran_to_end != nullptr;
    if (!runtime.checks || block.live == block.threads.size() ||
        !is_new_in_launch(skipped ? Topic::skipped_barrier : Topic::early_return, caller)) {
        return;
    }
    const std::string who = text("in kernel `%s`, only %u of %zu threads reach this barrier: ",
                                 runtime.launch.name.c_str(), block.live, block.threads.size());
    if (skipped) {
        submit_barrier_fault({Kind::barrier,
                              who + describe_thread(block.ran_to_end->rank, block.number) +
                                  " went past it to the end of the kernel",
                              barrier_cure, kernel_stack(caller)});
        return;
    }
    const auto gone = std::ranges::find_if(block.threads, [&](const Thread& thread) {
        return (block.warps[thread.warp()].live & thread.bit) == 0;
    });
    runtime.deferred.early_returns.push_back(
        {Kind::barrier, who + describe_thread(gone->rank, block.number) + " has returned before it",
         "A thread that has returned no longer fills its part of shared memory. "
         "Keep all threads until the last barrier, and guard their work with an if.",
         kernel_stack(caller)});
}

void complete_barrier(Block& block) {
    check_attendance(block);
    block.votes = {block.barrier.yes, block.barrier.waiting - block.barrier.yes};
    if (block.barrier.is_grid_wide) {
        block.waits_for_grid = true;
    } else {
        open_barrier(block);
    }
}

bool is_same(Site a, Site b) {
    return a.line == b.line && (a.file == b.file || std::strcmp(a.file, b.file) == 0);
}

void report_split(const Block& block, Address caller) {
    const Thread& first = *block.barrier.first;
    if (is_new_in_launch(Topic::split_barrier, caller, first.waits_at)) {
        const std::string what = " waits at this barrier while " +
                                 describe_thread(first.rank, block.number) +
                                 " waits at the one at {other}";
        Report report = report_on_running(Kind::barrier, what, barrier_cure);
        report.other = kernel_stack(first.waits_at);
        submit_barrier_fault(report);
    }
}

[[gnu::noinline]] Handover arrive_in_general(Site site, Address caller, bool vote = false,
                                             bool is_grid_wide = false) {
    Thread& thread = thread_for("__syncthreads()");
    thread.waits_at = caller;
    Block& block = *now.block;
    Barrier& barrier = block.barrier;
    if (barrier.waiting++ == 0) {
        barrier.first = &thread;
        barrier.site = site;
        barrier.is_grid_wide = is_grid_wide;
    } else if (runtime.checks && !is_same(site, barrier.site)) {
        report_split(block, caller);
    }
    barrier.yes += vote ? 1 : 0;
    if (barrier.waiting == block.live) {
        complete_barrier(block);
    }
    return wait_in_general();
}

}  // namespace

void refuse_outside_kernel(const char* what) {
    if (mode == Mode::host) {
        submit_and_exit({Kind::launch, text("host code calls %s, which only a kernel can", what),
                         "Call __device__ functions from a kernel, not from the host."});
    }
    unsupported(text("%s inside an operator that a library calls", what).c_str());
}

void open_barrier(Block& block) {
    if (runtime.checks) {
        order_block(block);
    }
    block.barrier.waiting = 0;
    block.barrier.yes = 0;
    block.barrier.site.file = nullptr;
    wake_block();
}

void release_after_exit(const Thread& exited) {
    Block& block = *now.block;
    release_exchanges(exited.warp());
    release_converged(exited.warp());
    if (block.live > 0 && block.barrier.waiting == block.live) {
        complete_barrier(block);
    }
}

void report_deadlock(Block& block) {
    for (Thread& thread : block.threads) {
        const Warp& warp = block.warps[thread.warp()];
        if ((warp.exchanging & thread.bit) == 0) {
            continue;
        }
        const Arrivals& arrivals = warp.arrivals;
        const unsigned mine = thread.lane();
        const Thread* absent = &thread;
        for_each_lane(arrivals.mask(mine) & warp.live, [&](unsigned lane) {
            if ((warp.exchanging >> lane & 1) == 0 || arrivals.mask(lane) != arrivals.mask(mine) ||
                arrivals.operation(lane) != arrivals.operation(mine)) {
                absent = &warp.threads[lane];
            }
        });
        submit_barrier_fault(
            {Kind::barrier,
             describe_running(thread) +
                 text(" waits here for the lanes of mask 0x%08x, but lane %u waits at {other}",
                      arrivals.mask(mine), absent->lane()),
             "Every lane that the mask names must make the same call with the same mask. Move the "
             "call out of the branch, or get the mask from __ballot_sync() before it.",
             kernel_stack(thread.waits_at),
             {},
             kernel_stack(absent->waits_at)});
        return;
    }
}

void report_missed_grid_barrier(const Block& block) {
    submit_barrier_fault(
        {Kind::barrier,
         describe_running(*block.barrier.first) +
             " waits for the whole grid, but another block has ended",
         "Every thread of the grid must reach grid.sync(). Do not return before it.",
         kernel_stack(block.barrier.first->waits_at)});
}

Handover arrive_at_barrier(Site site) noexcept {
    // Most threads are not the first to come, and have a lane behind them.
    if (mode != Mode::kernel || site.file != now.block->barrier.site.file ||
        site.line != now.block->barrier.site.line || !is_neighbour_next(*now.thread, *now.warp))
        [[unlikely]] {
        return arrive_in_general(site, STRAND_SIM_CALLER);
    }
    Thread& thread = *now.thread;
    Warp& warp = *now.warp;
    ++now.block->barrier.waiting;
    thread.waits_at = STRAND_SIM_CALLER;
    return wait_for_next_lane(thread, warp);
}

BarrierVotes barrier(bool vote, Site site) {
    hand_over(arrive_in_general(site, STRAND_SIM_CALLER, vote));
    return now.block->votes;
}

void meet_grid(Site site) {
    thread_for("grid.sync()");
    if (!runtime.launch.shape.is_cooperative) {
        abort_kernel(Kind::launch, " waits for the grid in an ordinary launch",
                     "Launch this kernel with cudaLaunchCooperativeKernel().", nullptr,
                     cudaErrorLaunchFailure);
    }
    hand_over(arrive_in_general(site, STRAND_SIM_CALLER, false, true));
}

}  // namespace strand::sim
