#include "grader/sim/runtime/scheduler.hpp"

#include <algorithm>
#include <memory>
#include <strand_sim/rewritten.hpp>

#include "grader/sim/runtime/costs.hpp"
#include "grader/sim/runtime/deferred.hpp"
#include "grader/sim/runtime/ordering.hpp"
#include "grader/sim/runtime/races.hpp"
#include "grader/sim/runtime/shared_memory.hpp"

namespace strand::sim {

// Programs see these as constants, which lets g++ keep them in registers and not check them.
uint3 thread_index asm("threadIdx");
uint3 block_index asm("blockIdx");
uint3 block_extent asm("blockDim");
uint3 grid_extent asm("gridDim");

namespace {

constexpr std::uint64_t steps_per_switch = 32;

/// How often a block's spinning threads look again before other blocks get a turn.
constexpr int looks_per_turn = 4;

/// A thread that polls more places than it remembers still gives way this often.
constexpr unsigned polls_per_yield = 1024;

/// The lowest ready lane of the running warp, or else of the lowest warp that has one.
Thread* take_ready_thread() {
    Block& block = *now.block;
    if (block.warps[runtime.processor.warp].ready == 0) {
        if (block.ready_warps == 0) {
            return nullptr;
        }
        runtime.processor.warp = std::countr_zero(block.ready_warps);
        begin_warp_costs();
    }
    Warp& warp = block.warps[runtime.processor.warp];
    Thread& thread = block.thread(runtime.processor.warp, std::countr_zero(warp.ready));
    warp.ready &= warp.ready - 1;
    if (warp.ready == 0) {
        block.ready_warps &= ~(Lanes{1} << runtime.processor.warp);
    }
    now.thread = &thread;
    now.counts_costs = now.counts_warp_costs;
    now.epoch =
        std::max({thread.clock.fenced, thread.clock.warp_met, block.last_barrier, block.resumed});
    now.step_limit = now.tracks_races
                         ? std::min(now.steps + runtime.patience,
                                    runtime.processor.last_exit_step + 8 * runtime.patience)
                         : UINT64_MAX;
    thread_index = thread.index;
    return &thread;
}

void work();

/// Leaves `from` for a thread, or for the host if there is none.
void switch_to(Fiber& from, Thread* thread) {
    if (thread != nullptr && thread->fiber == nullptr) {
        thread->fiber = &runtime.processor.fibers.take(work);
    }
    Fiber& to = thread != nullptr ? *thread->fiber : runtime.processor.host;
    if (&to != &from) {
        switch_fiber(from, to);
    }
}

void finish_thread(Thread& thread) {
    Block& block = *now.block;
    Warp& warp = block.warps[thread.warp()];
    settle_writes();
    warp.live &= ~thread.bit();
    --block.live;
    if (std::exchange(runtime.processor.ran_to_end, false)) {
        block.ran_to_end = &thread;
    }
    ++runtime.processor.exits;
    runtime.processor.last_exit_step = now.steps;
    if ((warp.exchanging | warp.converging | block.barrier.waiting) != 0) {
        release_after_exit(thread);
    }
}

/// Threads that never wait run back to back on one fiber.
void work() {
    for (;;) {
        Thread& thread = *now.thread;
        Fiber& fiber = *thread.fiber;
        const BoundKernel& kernel = runtime.launch.kernel;
        kernel.run_thread(kernel.body);
        finish_thread(thread);
        Thread* next = take_ready_thread();
        if (next != nullptr && next->fiber == nullptr) {
            next->fiber = &fiber;
        } else {
            runtime.processor.fibers.give_back(fiber);
            switch_to(fiber, next);
        }
    }
}

void start_threads(Block& block, dim3 extent) {
    block.threads.resize(block.live);
    uint3 index{};
    for (unsigned rank = 0; rank < block.live; ++rank) {
        Thread& thread = block.threads[rank];
        thread.fiber = nullptr;
        thread.index = index;
        thread.rank = rank;
        thread.clock = {};
        thread.path = thread.trail = 0;
        thread.iterations = thread.next_request = thread.reads = thread.polls =
            thread.absent_sources = 0;
        if (++index.x == extent.x) {
            index.x = 0;
            index.y = index.y + 1 == extent.y ? 0 : index.y + 1;
            index.z += index.y == 0 ? 1 : 0;
        }
    }
    for (unsigned first = 0; first < block.live; first += 32) {
        const Lanes lanes = ~Lanes{0} >> (32 - std::min(32U, block.live - first));
        block.warps[first / 32] = {lanes, lanes, lanes, 0, 0, 0};
        block.ready_warps |= Lanes{1} << (first / 32);
    }
}

void admit_block() {
    if (runtime.processor.spare.empty()) {
        runtime.processor.spare.push_back(std::make_unique<Block>());
    }
    Block& block =
        *runtime.processor.resident.emplace_back(std::move(runtime.processor.spare.back()));
    runtime.processor.spare.pop_back();
    const LaunchShape& shape = runtime.launch.shape;
    const std::uint64_t number = runtime.processor.blocks_started++;
    std::vector<Thread> threads = std::move(block.threads);
    block = {};
    block.threads = std::move(threads);
    block.number = number;
    block.index = place_in(shape.grid, number);
    block.live = volume(shape.block);
    block.began = runtime.timeline.time + 1;
    start_threads(block, shape.block);
}

/// Wakes the spinning threads. Returns whether there were any.
bool wake_spinners(Block& block) {
    for (unsigned warp = 0; warp * 32 < block.threads.size(); ++warp) {
        wake(warp, std::exchange(block.warps[warp].spinning, 0));
    }
    return block.ready_warps != 0;
}

/// Runs a block until it ends, or until only other blocks can help it on.
void give_turn(Block& block) {
    now.block = &block;
    block_index = block.index;
    resume_block_time(block);
    restore_shared_memory(block);
    for (int looks = 0; block.live > 0 && !block.waits_for_grid && looks < looks_per_turn;) {
        if (block.ready_warps == 0 && !wake_spinners(block)) {
            report_deadlock(block);
            runtime.launch.error = cudaErrorLaunchFailure;
            return;
        }
        const std::uint64_t exits = runtime.processor.exits;
        runtime.processor.warp = std::countr_zero(block.ready_warps);
        begin_warp_costs();
        switch_to(runtime.processor.host, take_ready_thread());
        if (runtime.launch.error != cudaSuccess) {
            return;
        }
        looks = runtime.processor.exits == exits ? looks + 1 : 0;
    }
    if (block.live > 0) {
        save_shared_memory(block);
    }
}

[[noreturn]] void report_hang(const std::string& what, const char* cure, const Stack& where) {
    submit_deferred();
    flush_device_output();
    submit_and_exit({Kind::hang, describe_running() + what, cure, where});
}

[[noreturn]] void report_endless_spin(bool blocks_remain) {
    for (const auto& block : runtime.processor.resident) {
        for (Thread& thread : block->threads) {
            if ((block->warps[thread.warp()].spinning & thread.bit()) != 0) {
                now.block = block.get();
                now.thread = &thread;
                report_hang(" waits in a loop for a change that no running thread will make",
                            blocks_remain
                                ? "A GPU holds only so many blocks at once, so a block must not "
                                  "wait for later ones. Split the work into two kernels."
                                : "Check that some thread sets the flag or releases the lock, on "
                                  "every path and before it waits at a barrier.",
                            kernel_stack(thread.arrival.caller));
            }
        }
    }
    report_hang(" cannot go on", "Check what its threads wait for.", runtime.launch.origin);
}

/// Gives each resident block a turn, and retires those that end.
void run_round() {
    auto& resident = runtime.processor.resident;
    for (auto& block : resident) {
        if (!block->waits_for_grid && runtime.launch.error == cudaSuccess) {
            give_turn(*block);
        }
        if (block->live == 0) {
            runtime.processor.spare.push_back(std::move(block));
        }
    }
    std::erase(resident, nullptr);
}

/// Lets all blocks past `grid.sync()` if all have come.
void release_grid(std::uint64_t blocks) {
    auto& resident = runtime.processor.resident;
    if (runtime.processor.blocks_started < blocks || resident.empty() ||
        !std::ranges::all_of(resident, [](const auto& block) { return block->waits_for_grid; })) {
        return;
    }
    if (resident.size() < blocks) {
        now.block = resident.front().get();
        report_missed_grid_barrier(*now.block);
        runtime.launch.error = cudaErrorLaunchFailure;
        return;
    }
    runtime.timeline.horizon = ++runtime.timeline.time;
    for (const auto& block : resident) {
        now.block = block.get();
        block->waits_for_grid = false;
        open_barrier(*block);
    }
}

void run_blocks() {
    const Launch& launch = runtime.launch;
    const std::uint64_t blocks = volume(launch.shape.grid);
    const std::uint64_t capacity =
        most_resident_threads / std::max<std::uint64_t>(volume(launch.shape.block), 32);
    const auto& resident = runtime.processor.resident;
    std::uint64_t last_change_step = now.steps;
    std::uint64_t stalled_rounds = 0;
    while (launch.error == cudaSuccess &&
           (runtime.processor.blocks_started < blocks || !resident.empty())) {
        // Blocks that keep waiting may wait for one that has not started: double their number.
        const std::uint64_t wanted = stalled_rounds % 4 == 3 ? 2 * resident.size() : 1;
        while (resident.size() < std::min(wanted, capacity) &&
               runtime.processor.blocks_started < blocks) {
            admit_block();
        }
        const std::uint64_t changes = now.writes + runtime.processor.exits;
        const std::size_t before = resident.size();
        run_round();
        release_grid(blocks);
        stalled_rounds = resident.size() < before ? 0 : stalled_rounds + 1;
        if (now.writes + runtime.processor.exits != changes || launch.shape.is_cooperative) {
            last_change_step = now.steps;
        } else if (now.steps - last_change_step > runtime.patience / 2) {
            report_endless_spin(runtime.processor.blocks_started < blocks);
        }
    }
}

}  // namespace

void run_grid() {
    // An idle fiber may hold the addresses of its last host thread's variables.
    if (std::exchange(runtime.processor.last_user, &now) != &now) {
        runtime.processor.fibers.abandon();
    }
    const Launch& launch = runtime.launch;
    block_extent = launch.shape.block;
    grid_extent = launch.shape.grid;
    runtime.processor.blocks_started = 0;
    runtime.processor.last_exit_step = now.steps;
    const Mode outside = std::exchange(mode, Mode::kernel);
    run_blocks();
    mode = outside;
    if (launch.error != cudaSuccess) {
        runtime.processor.resident.clear();
        runtime.processor.ran_to_end = false;
        runtime.processor.fibers.abandon();
    }
    now.thread = nullptr;
    now.block = nullptr;
}

void wake(unsigned warp, Lanes lanes) {
    if (lanes != 0) {
        now.block->warps[warp].ready |= lanes;
        now.block->ready_warps |= Lanes{1} << warp;
    }
}

void wake_block() {
    Block& block = *now.block;
    for (unsigned warp = 0; warp * 32 < block.threads.size(); ++warp) {
        wake(warp, block.warps[warp].live);
    }
    runtime.processor.warp = std::countr_zero(block.ready_warps);
    begin_warp_costs();
}

void wait_until_woken() {
    Thread& thread = *now.thread;
    settle_writes();
    now.steps += steps_per_switch;
    if (now.block->warps[thread.warp()].converging != 0) {
        release_converged(thread.warp());
    }
    switch_to(*thread.fiber, take_ready_thread());
}

bool poll(std::uint64_t what_it_saw, Address caller) {
    Thread& thread = *now.thread;
    const std::uint64_t look =
        (what_it_saw * 0x9e3779b97f4a7c15 + std::exchange(thread.trail, 0)) ^ caller << 32;
    auto& recent = thread.recent_polls;
    auto* const end = recent.data() + std::min<std::size_t>(thread.polls, recent.size());
    const bool is_spinning = std::find(recent.data(), end, look) != end;
    recent[thread.polls++ % recent.size()] = look;
    if (is_spinning || thread.polls % polls_per_yield == 0) {
        thread.arrival.caller = caller;
        now.block->warps[thread.warp()].spinning |= thread.bit();
        wait_until_woken();
    }
    return is_spinning;
}

void abort_kernel(cudaError_t error) {
    runtime.launch.error = error;
    switch_fiber(*now.thread->fiber, runtime.processor.host);
    __builtin_unreachable();
}

void reach_end_of_kernel() noexcept {
    runtime.processor.ran_to_end = true;
}

std::uint64_t enter_loop() noexcept {
    return mode == Mode::kernel ? now.thread->path : 0;
}

void next_iteration(std::uint64_t path) noexcept {
    if (mode == Mode::kernel) {
        now.thread->path = path;
        ++now.thread->iterations;
        if (++now.steps > now.step_limit) [[unlikely]] {
            report_hang(" is in a loop that does not end",
                        "Check that every iteration gets nearer to the loop's end. A flag that "
                        "another thread sets must be volatile or atomic. If the loop is only very "
                        "long, raise STRAND_SIM_HANG_STEPS.",
                        running_stack());
        }
    }
}

void leave_loop(std::uint64_t outer_path) noexcept {
    if (mode == Mode::kernel) {
        now.thread->path = outer_path;
    }
}

bool is_built_in_variable(Address address) {
    return std::ranges::any_of(
        std::array{&thread_index, &block_index, &block_extent, &grid_extent},
        [&](const uint3* variable) { return address - address_of(variable) < sizeof(uint3); });
}

}  // namespace strand::sim
