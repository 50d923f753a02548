// Deals the blocks of a grid to the processors, and gives each block its turns.

#include <algorithm>
#include <atomic>
#include <memory>
#include <thread>

#include "grader/sim/runtime/deferred.hpp"
#include "grader/sim/runtime/ordering.hpp"
#include "grader/sim/runtime/scheduler.hpp"
#include "grader/sim/runtime/shared_memory.hpp"

namespace strand::sim {

__thread uint3 block_index asm("blockIdx");
__thread uint3 block_extent asm("blockDim");
__thread uint3 grid_extent asm("gridDim");

namespace {

/// How often a block's spinning threads look again before other blocks get a turn.
constexpr int looks_per_turn = 4;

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

void lay_out_threads(Block& block, dim3 extent) {
    block.padded_threads.assign(volume(extent) + threads_looked_ahead, Thread{});
    const std::span threads = block.threads = std::span(block.padded_threads).first(volume(extent));
    uint3 index{};
    for (unsigned rank = 0; rank < threads.size(); ++rank) {
        threads[rank].index = index;
        threads[rank].rank = rank;
        threads[rank].bit = Lanes{1} << rank % 32;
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
        lay_out_threads(block, launch.shape.block);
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
        Warp& warp = block.warps[first / 32];
        warp.existing = warp.live = warp.ready = lanes;
        warp.exchanging = warp.converging = warp.spinning = warp.paused = 0;
        warp.pauses_awaited = 0;
        warp.threads = &block.threads[first];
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
        run_ready_threads();
        if (has_failed()) {
            return;
        }
        looks = block.live == live ? looks + 1 : 0;
    }
    if (block.live > 0) {
        save_shared_memory(block);
    }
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
            report_endless_spin(blocks_remain());
        }
    }
}

void take_part(Processor& processor, unsigned sharers) {
    // The last launch has left its fibers with threads that will be laid out anew.
    processor.fibers.abandon();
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

void abort_kernel(cudaError_t error) {
    fail_launch(error);
    hand_over({&now.thread->fiber, &now.processor->host});
    __builtin_unreachable();
}

bool is_built_in_variable(Address address) {
    return std::ranges::any_of(
        std::array{&thread_index, &block_index, &block_extent, &grid_extent},
        [&](const uint3* variable) { return address - address_of(variable) < sizeof(uint3); });
}

}  // namespace strand::sim
