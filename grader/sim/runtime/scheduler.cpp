// Turns the threads of the running block.

#include "grader/sim/runtime/scheduler.hpp"

#include <strand_sim/rewritten.hpp>

#include "grader/sim/runtime/costs.hpp"
#include "grader/sim/runtime/races.hpp"

namespace strand::sim {

constinit __thread uint3 thread_index{};

namespace {

void begin_lowest_ready_warp(Block& block) {
    now.warp = &block.warps[std::countr_zero(block.ready_warps)];
    if (runtime.checks) {
        begin_warp_costs();
    }
}

/// Takes the lowest ready lane of the running warp, or else of the lowest warp that has one.
[[gnu::always_inline]] inline Thread* take_ready_thread() {
    if (now.warp->ready == 0) [[unlikely]] {
        Block& block = *now.block;
        block.ready_warps &= ~(Lanes{1} << (now.warp - block.warps.data()));
        if (block.ready_warps == 0) {
            return nullptr;
        }
        begin_lowest_ready_warp(block);
    }
    Thread& thread = now.warp->threads[std::countr_zero(now.warp->ready)];
    take_lane(*now.warp, thread);
    return &thread;
}

/// Leaves the thread ready to serve in the next block.
[[gnu::always_inline]] inline void finish_thread(Thread& thread) {
    Block& block = *now.block;
    Warp& warp = *now.warp;
    if (runtime.checks) {
        settle_writes();
        if (std::exchange(now.ran_to_end, false)) {
            block.ran_to_end = &thread;
        }
        ++now.exits;
        if (now.has_marked_threads) {
            thread.absent_sources = 0;
            thread.stale_look = 0;
        }
    }
    thread.iterations = thread.polls = 0;
    warp.live &= ~thread.bit;
    --block.live;
    if ((warp.exchanging | warp.converging | block.barrier.waiting) != 0) {
        release_after_exit(thread);
    }
}

/// Threads that never wait run back to back on one fiber. One that has waited keeps its fiber for
/// the thread that takes its place in the next block, which will wait too.
void work() {
    for (;;) {
        const BoundKernel& kernel = runtime.launch.kernel;
        kernel.run_thread(kernel.body);
        Thread& thread = *now.thread;
        finish_thread(thread);
        Thread* next = &thread + 1;
        if (is_neighbour_next(thread, *now.warp)) [[likely]] {
            take_lane(*now.warp, *next);
        } else {
            next = take_ready_thread();
        }
        const bool has_next_a_fiber = next != nullptr && next->fiber.context != nullptr;
        if (thread.fiber.context != nullptr) {
            look_ahead(thread);
            hand_over(has_next_a_fiber ? Handover{&thread.fiber, &next->fiber}
                                       : leave_for(thread.fiber, next));
        } else if (next == nullptr || has_next_a_fiber) {
            hand_over(leave_for(now.processor->fibers.place_for_idle(), next));
        }
    }
}

}  // namespace

[[gnu::noinline]] Handover leave_for(Fiber& from, const Thread* thread) {
    Processor& processor = *now.processor;
    if (thread == nullptr) {
        return {&from, &processor.host};
    }
    if (thread->fiber.context != nullptr || &thread->fiber == &from) {
        return {&from, &thread->fiber};
    }
    return {&from, &processor.fibers.take(work)};
}

[[gnu::noinline]] Handover wait_in_general() {
    Thread& thread = *now.thread;
    now.steps += steps_per_switch;
    settle_writes();
    if (now.warp->converging != 0) {
        release_converged(thread.warp());
    }
    return leave_for(thread.fiber, take_ready_thread());
}

std::uint64_t wait_until_woken() {
    return hand_over(wait_in_general());
}

void run_ready_threads() {
    begin_lowest_ready_warp(*now.block);
    hand_over(leave_for(now.processor->host, take_ready_thread()));
}

void wake(unsigned warp, Lanes lanes) {
    if (lanes != 0) {
        now.block->warps[warp].ready |= lanes;
        now.block->ready_warps |= Lanes{1} << warp;
    }
}

void wake_block() {
    Block& block = *now.block;
    block.ready_warps = 0;
    for (unsigned warp = 0; warp * 32 < block.threads.size(); ++warp) {
        wake(warp, block.warps[warp].live);
    }
    begin_lowest_ready_warp(block);
}

void reach_end_of_kernel() noexcept {
    now.ran_to_end = true;
}

}  // namespace strand::sim
