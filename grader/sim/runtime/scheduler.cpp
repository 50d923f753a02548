#include "grader/sim/runtime/scheduler.hpp"

#include <algorithm>
#include <atomic>
#include <memory>
#include <strand_sim/rewritten.hpp>
#include <thread>

#include "grader/sim/runtime/costs.hpp"
#include "grader/sim/runtime/deferred.hpp"
#include "grader/sim/runtime/ordering.hpp"
#include "grader/sim/runtime/races.hpp"
#include "grader/sim/runtime/shared_memory.hpp"

namespace strand::sim {

// Programs see these as constants, which lets g++ keep them in registers and not check them.
__thread uint3 thread_index asm("threadIdx");
__thread uint3 block_index asm("blockIdx");
__thread uint3 block_extent asm("blockDim");
__thread uint3 grid_extent asm("gridDim");

namespace {

constexpr std::uint64_t steps_per_switch = 32;

/// How often a block's spinning threads look again before other blocks get a turn.
constexpr int looks_per_turn = 4;

/// A thread that polls more places than it remembers still gives way this often.
constexpr unsigned polls_per_yield = 1024;

/// After this many rounds in which none of its blocks ends, a processor takes on more. Among
/// others it is more patient, as it may only be waiting for them.
constexpr std::uint64_t stalls_alone = 4;
constexpr std::uint64_t stalls_among_others = 64;

bool has_failed() {
    return std::atomic_ref(runtime.launch.error).load(std::memory_order_relaxed) != cudaSuccess;
}

void fail_launch(cudaError_t error) {
    std::atomic_ref(runtime.launch.error).store(error, std::memory_order_relaxed);
}

bool blocks_remain() {
    return std::atomic_ref(runtime.launch.blocks_started).load(std::memory_order_relaxed) <
           volume(runtime.launch.shape.grid);
}

void begin_lowest_ready_warp(Block& block) {
    now.warp = &block.warps[std::countr_zero(block.ready_warps)];
    if (runtime.checks) {
        begin_warp_costs();
    }
}

/// Makes the lowest ready lane of the running warp the running thread. There must be one.
[[gnu::always_inline]] inline Thread& take_ready_lane() {
    Warp& warp = *now.warp;
    Thread& thread = warp.threads[std::countr_zero(warp.ready)];
    warp.ready &= warp.ready - 1;
    // A block's stacks do not fit in the first cache.
    if (warp.ready != 0) [[likely]] {
        const Address stack = address_of(warp.threads[std::countr_zero(warp.ready)].fiber.context);
        __builtin_prefetch(bytes_at(address_of(&thread) + 3 * sizeof(Thread)));
        __builtin_prefetch(bytes_at(stack));
        __builtin_prefetch(bytes_at(stack + 64));
    }
    now.thread = &thread;
    thread_index = thread.index;
    if (runtime.checks) [[likely]] {
        now.counts_costs = now.counts_warp_costs;
        now.reader = {std::max(thread.clock.epoch, now.block->epoch), thread.rank};
        now.has_switched = true;
    }
    return thread;
}

/// The same, or else a lane of the lowest warp that has one ready.
[[gnu::always_inline]] inline Thread* take_ready_thread() {
    if (now.warp->ready == 0) [[unlikely]] {
        Block& block = *now.block;
        block.ready_warps &= ~(Lanes{1} << (now.warp - block.warps.data()));
        if (block.ready_warps == 0) {
            return nullptr;
        }
        begin_lowest_ready_warp(block);
    }
    return &take_ready_lane();
}

void work();

/// Leaves `from` for a thread, or for the host if there is none.
[[gnu::noinline]] void switch_to(Fiber& from, const Thread* thread) {
    if (thread == nullptr) {
        switch_fiber(from, now.processor->host);
    } else if (&thread->fiber != &from) {
        switch_fiber(from, thread->fiber.context != nullptr ? thread->fiber
                                                            : now.processor->fibers.take(work));
    }
}

[[gnu::noinline]] void wait_in_general() {
    Thread& thread = *now.thread;
    settle_writes();
    if (now.warp->converging != 0) {
        release_converged(thread.warp());
    }
    switch_to(thread.fiber, take_ready_thread());
}

/// Lets the others run, and goes on when none of its block can.
void spin(Address caller) {
    now.thread->waits_at = caller;
    now.warp->spinning |= now.thread->bit();
    wait_until_woken();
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
    thread.fiber = {};
    thread.path = 0;
    thread.iterations = thread.polls = 0;
    warp.live &= ~thread.bit();
    --block.live;
    if ((warp.exchanging | warp.converging | block.barrier.waiting) != 0) {
        release_after_exit(thread);
    }
}

/// Threads that never wait run back to back on one fiber.
void work() {
    for (;;) {
        Thread& thread = *now.thread;
        const BoundKernel& kernel = runtime.launch.kernel;
        kernel.run_thread(kernel.body);
        finish_thread(thread);
        Thread* next = take_ready_thread();
        if (next == nullptr || next->fiber.context != nullptr) {
            switch_to(now.processor->fibers.place_for_idle(), next);
        }
    }
}

void lay_out_threads(std::vector<Thread>& threads, dim3 extent) {
    threads.assign(volume(extent), Thread{});
    uint3 index{};
    for (unsigned rank = 0; rank < threads.size(); ++rank) {
        threads[rank].index = index;
        threads[rank].rank = rank;
        if (++index.x == extent.x) {
            index.x = 0;
            index.y = index.y + 1 == extent.y ? 0 : index.y + 1;
            index.z += index.y == 0 ? 1 : 0;
        }
    }
}

void start_block(Block& block, std::uint64_t number) {
    const Launch& launch = runtime.launch;
    if (std::exchange(block.launch, launch.number) != launch.number) {
        lay_out_threads(block.threads, launch.shape.block);
    }
    block.number = number;
    block.index = place_in(launch.shape.grid, number);
    block.live = block.threads.size();
    block.ready_warps = 0;
    block.barrier = {};
    block.ran_to_end = nullptr;
    block.began = block.last_barrier = runtime.timeline.time + 1;
    block.fenced_barrier = 0;
    block.pipelines.clear();
    block.saved_shared.clear();
    for (unsigned first = 0; first < block.live; first += 32) {
        const Lanes lanes = ~Lanes{0} >> (32 - std::min(32U, block.live - first));
        block.warps[first / 32] = {lanes, lanes, lanes, 0, 0, 0, &block.threads[first]};
        block.ready_warps |= Lanes{1} << (first / 32);
    }
}

/// Takes the grid's next block, if there is one. A block may wait for an earlier one, so they are
/// taken in order and one at a time.
bool admit_block() {
    Launch& launch = runtime.launch;
    const std::uint64_t number =
        std::atomic_ref(launch.blocks_started).fetch_add(1, std::memory_order_relaxed);
    if (number >= volume(launch.shape.grid)) {
        return false;
    }
    runtime.gauge.show_block(number);
    auto& spare = now.processor->spare;
    if (spare.empty()) {
        spare.push_back(std::make_unique<Block>());
    }
    start_block(*now.processor->resident.emplace_back(std::move(spare.back())), number);
    spare.pop_back();
    return true;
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
    if (runtime.checks) {
        resume_block_time(block);
    }
    restore_shared_memory(block);
    for (int looks = 0; block.live > 0 && !block.waits_for_grid && looks < looks_per_turn;) {
        if (block.ready_warps == 0 && !wake_spinners(block)) {
            report_deadlock(block);
            fail_launch(cudaErrorLaunchFailure);
            return;
        }
        const unsigned live = block.live;
        begin_lowest_ready_warp(block);
        switch_to(now.processor->host, take_ready_thread());
        if (has_failed()) {
            return;
        }
        looks = block.live == live ? looks + 1 : 0;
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

[[gnu::noinline]] void look_for_endless_loop() {
    Processor& processor = *now.processor;
    std::uint64_t shared_reads = 0;
    for (const AccessSite* site : runtime.sites.in_launch()) {
        shared_reads += site->tallies[channel_of(true, false)].accesses;
    }
    now.steps += steps_per_access *
                 (shared_reads - std::exchange(processor.known_shared_reads, shared_reads));
    now.next_look = now.steps + iterations_between_pauses;
    if (!runtime.checks) {
        give_way();
        return;
    }
    if (std::exchange(now.has_switched, false)) {
        processor.last_switch_step = now.steps;
    }
    if (std::exchange(processor.known_exits, now.exits) != now.exits) {
        processor.last_exit_step = now.steps;
    }
    // A serial library call may take as long as it needs.
    if (runtime.launch.kernel.serial ||
        (now.steps - processor.last_switch_step <= runtime.patience &&
         now.steps - processor.last_exit_step <= 8 * runtime.patience)) {
        return;
    }
    report_hang(" is in a loop that does not end",
                "Check that every iteration gets nearer to the loop's end. A flag that "
                "another thread sets must be volatile or atomic. If the loop is only very "
                "long, raise STRAND_SIM_HANG_STEPS.",
                running_stack());
}

[[noreturn]] void report_endless_spin() {
    for (const auto& block : now.processor->resident) {
        for (Thread& thread : block->threads) {
            if ((block->warps[thread.warp()].spinning & thread.bit()) != 0) {
                now.block = block.get();
                now.thread = &thread;
                report_hang(" waits in a loop for a change that no running thread will make",
                            blocks_remain()
                                ? "A GPU holds only so many blocks at once, so a block must not "
                                  "wait for later ones. Split the work into two kernels."
                                : "Check that some thread sets the flag or releases the lock, on "
                                  "every path and before it waits at a barrier.",
                            kernel_stack(thread.waits_at));
            }
        }
    }
    report_hang(" cannot go on", "Check what its threads wait for.", runtime.launch.origin);
}

/// Gives each resident block a turn, and retires those that end.
void run_round() {
    auto& resident = now.processor->resident;
    for (auto& block : resident) {
        if (!block->waits_for_grid && !has_failed()) {
            give_turn(*block);
        }
        if (block->live == 0) {
            now.processor->spare.push_back(std::move(block));
        }
    }
    std::erase(resident, nullptr);
}

/// Lets all blocks past `grid.sync()` if all have come.
void release_grid() {
    auto& resident = now.processor->resident;
    if (resident.empty() || blocks_remain() ||
        !std::ranges::all_of(resident, [](const auto& block) { return block->waits_for_grid; })) {
        return;
    }
    if (resident.size() < volume(runtime.launch.shape.grid)) {
        now.block = resident.front().get();
        report_missed_grid_barrier(*now.block);
        fail_launch(cudaErrorLaunchFailure);
        return;
    }
    runtime.timeline.horizon = ++runtime.timeline.time;
    for (const auto& block : resident) {
        now.block = block.get();
        block->waits_for_grid = false;
        open_barrier(*block);
    }
}

void run_blocks(unsigned sharers) {
    const LaunchShape& shape = runtime.launch.shape;
    const std::uint64_t capacity =
        round_up(most_resident_threads / std::max<std::uint64_t>(volume(shape.block), 32),
                 sharers) /
        sharers;
    const std::uint64_t stalls = sharers == 1 ? stalls_alone : stalls_among_others;
    const auto& resident = now.processor->resident;
    std::uint64_t last_change_step = now.steps;
    for (std::uint64_t stalled_rounds = 0; !has_failed();) {
        // Blocks that keep waiting may wait for one that has not started: double their number.
        const std::uint64_t wanted =
            stalled_rounds % stalls == stalls - 1 ? 2 * resident.size() : 1;
        while (resident.size() < std::min(wanted, capacity) && admit_block()) {
        }
        if (resident.empty()) {
            return;
        }
        const std::uint64_t changes = now.writes + now.exits;
        const std::size_t before = resident.size();
        run_round();
        release_grid();
        stalled_rounds = resident.size() < before ? 0 : stalled_rounds + 1;
        if (sharers > 1 && stalled_rounds > 0) {
            std::this_thread::yield();
        }
        if (now.writes + now.exits != changes || shape.is_cooperative || !runtime.checks) {
            last_change_step = now.steps;
        } else if (now.steps - last_change_step > runtime.patience / 2) {
            report_endless_spin();
        }
    }
}

void take_part(Processor& processor, unsigned sharers) {
    // An idle fiber may hold the addresses of its last host thread's variables.
    if (std::exchange(processor.last_user, &now) != &now) {
        processor.fibers.abandon();
    }
    now.processor = &processor;
    now.has_marked_threads = false;
    processor.known_shared_reads = 0;
    now.next_look = processor.last_switch_step = processor.last_exit_step = now.steps;
    block_extent = runtime.launch.shape.block;
    grid_extent = runtime.launch.shape.grid;
    const Mode outside = std::exchange(mode, Mode::kernel);
    run_blocks(sharers);
    mode = outside;
    settle_writes();
    if (has_failed()) {
        processor.resident.clear();
        processor.fibers.abandon();
        now.ran_to_end = false;
    }
    block_extent = {};  // By this a debugger knows that no kernel is running.
    now.thread = nullptr;
    now.block = nullptr;
    now.processor = nullptr;
}

}  // namespace

void run_grid() {
    const LaunchShape& shape = runtime.launch.shape;
    if (runtime.checks || shape.is_cooperative || volume(shape.grid) == 1) {
        runtime.crew.run_alone(take_part);
    } else {
        runtime.crew.run_together(take_part);
    }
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

void wait_until_woken() {
    now.steps += steps_per_switch;
    // Mostly the next lane has started, and takes over with nothing else to be done.
    const Warp& warp = *now.warp;
    if (warp.ready == 0 || now.has_unsettled_writes) [[unlikely]] {
        wait_in_general();
        return;
    }
    Fiber& from = now.thread->fiber;
    const Thread& next = take_ready_lane();
    if (next.fiber.context == nullptr || &next.fiber == &from) [[unlikely]] {
        switch_to(from, &next);
    } else {
        switch_fiber(from, next.fiber);
    }
}

bool poll(std::uint64_t what_it_saw, Address caller) {
    Thread& thread = *now.thread;
    const std::uint64_t look =
        (what_it_saw * 0x9e3779b97f4a7c15 + (now.trail - thread.trail)) ^ caller << 32;
    auto& recent = thread.recent_polls;
    auto* const end = recent.data() + std::min<std::size_t>(thread.polls, recent.size());
    const bool is_spinning = std::find(recent.data(), end, look) != end;
    recent[thread.polls++ % recent.size()] = look;
    if (is_spinning || thread.polls % polls_per_yield == 0) {
        spin(caller);
    }
    thread.trail = now.trail;
    return is_spinning;
}

void give_way() noexcept {
    if (mode == Mode::kernel) {
        now.warp->paused |= now.thread->bit();
        spin(STRAND_SIM_CALLER);
        now.warp->paused &= ~now.thread->bit();
    }
}

void abort_kernel(cudaError_t error) {
    fail_launch(error);
    switch_fiber(now.thread->fiber, now.processor->host);
    __builtin_unreachable();
}

void reach_end_of_kernel() noexcept {
    now.ran_to_end = true;
}

std::uint64_t enter_loop() noexcept {
    return mode == Mode::kernel ? now.thread->path : 0;
}

void next_iteration(std::uint64_t path) noexcept {
    if (mode == Mode::kernel) [[likely]] {
        now.thread->path = path;
        ++now.thread->iterations;
        if (++now.steps > now.next_look) [[unlikely]] {
            look_for_endless_loop();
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
