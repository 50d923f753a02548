#include "grader/sim/runtime/ordering.hpp"

#include <algorithm>

#include "grader/sim/runtime/streams.hpp"

namespace strand::sim {
namespace {

Time published_until(std::uint64_t block, unsigned rank) {
    const auto& published = runtime.timeline.published;
    const auto found = published.find(block);
    return found == published.end() ? 0
                                    : std::max(found->second.by_all, found->second.by_thread[rank]);
}

/// For a record of another thread of the running block.
bool is_ordered_within_block(Record record) {
    const ThreadClock& mine = now.thread->clock;
    const ThreadClock& theirs = now.block->threads[record.thread].clock;
    if (record.time < now.block->last_barrier) {
        return true;
    }
    if (record.thread / 32 == now.thread->warp() &&
        record.time < (record.is_write ? std::min(mine.warp_synced, theirs.warp_synced)
                                       : std::min(mine.warp_met, theirs.warp_met))) {
        return true;
    }
    return record.time < std::min(mine.acquired, theirs.fenced);
}

}  // namespace

void begin_launch_time() {
    Timeline& history = runtime.timeline;
    history.turns.clear();
    if (std::exchange(runtime.timeline.has_fences, false)) {
        history.published = {};
    }
}

void resume_block_time(Block& block) {
    auto& turns = runtime.timeline.turns;
    if (turns.empty() || turns.back().block != block.number) {
        block.resumed = ++runtime.timeline.time;
        turns.push_back({runtime.timeline.time, block.number});
    }
}

std::uint64_t block_at(Time time) {
    const auto& turns = runtime.timeline.turns;
    return std::prev(std::ranges::upper_bound(turns, time, {}, &Turn::began))->block;
}

void order_block(Block& block) {
    block.last_barrier = ++runtime.timeline.time;
    if (runtime.timeline.has_fences) {
        Time acquired = 0;
        for (const Thread& thread : block.threads) {
            acquired = std::max(acquired, thread.clock.acquired);
        }
        for (Thread& thread : block.threads) {
            thread.clock.acquired = acquired;
        }
    }
}

void order_warp(unsigned warp, Lanes lanes, bool orders_memory) {
    Thread* const threads = &now.block->thread(warp, 0);
    const Time time = ++runtime.timeline.time;
    Time acquired = 0;
    if (runtime.timeline.has_fences) {
        for_each_lane(lanes, [&](unsigned lane) {
            acquired = std::max(acquired, threads[lane].clock.acquired);
        });
    }
    for_each_lane(lanes, [&](unsigned lane) {
        ThreadClock& clock = threads[lane].clock;
        clock.warp_met = time;
        clock.acquired = acquired;
        if (orders_memory) {
            clock.warp_synced = time;
        }
    });
}

void fence(Scope scope) {
    if (mode != Mode::kernel) {
        return;
    }
    Block& block = *now.block;
    Thread& thread = *now.thread;
    runtime.timeline.has_fences = true;
    now.epoch = thread.clock.fenced = ++runtime.timeline.time;
    Published* published = nullptr;
    if (scope == Scope::device) {
        published = &runtime.timeline.published[block.number];
        published->by_thread.resize(block.threads.size());
        published->by_all = block.last_barrier;
    }
    // A fence also covers the accesses of others that were ordered before it.
    for_each_lane(block.warps[thread.warp()].existing, [&](unsigned lane) {
        Thread& other = block.thread(thread.warp(), lane);
        const Time until = &other == &thread
                               ? runtime.timeline.time
                               : std::min(thread.clock.warp_synced, other.clock.warp_synced);
        other.clock.fenced = std::max(other.clock.fenced, until);
        if (published != nullptr) {
            published->by_thread[other.rank] = std::max(published->by_thread[other.rank], until);
        }
    });
}

bool either_has_fenced(Record record) {
    if (!runtime.timeline.has_fences || record.time < runtime.timeline.work_began) {
        return false;
    }
    const std::uint64_t block = block_at(record.time);
    return now.thread->clock.fenced != 0 || published_until(block, record.thread) != 0 ||
           (block == now.block->number && now.block->threads[record.thread].clock.fenced != 0);
}

bool is_ordered_by_other_means(Record record) {
    if (record.time < runtime.timeline.horizon) {
        return true;
    }
    if (record.time < runtime.timeline.work_began) {
        return concurrent_work_at(record.time) == nullptr;
    }
    const std::uint64_t block =
        record.time >= now.block->resumed ? now.block->number : block_at(record.time);
    if (block == now.block->number) {
        return record.thread == now.thread->rank || is_ordered_within_block(record);
    }
    return record.time < now.thread->clock.acquired &&
           record.time < published_until(block, record.thread);
}

}  // namespace strand::sim
