#include "grader/sim/runtime/ordering.hpp"

#include <algorithm>
#include <unordered_map>

#include "grader/sim/runtime/streams.hpp"

namespace strand::sim {
namespace {

struct Turn {
    Time began;
    std::uint64_t block;
};

/// Up to when a block's accesses are visible to the whole device. It outlives the block.
struct Published {
    Time by_all = 0;
    std::vector<Time> by_thread;
};

struct History {
    std::vector<Turn> turns;
    std::unordered_map<std::uint64_t, Published> published;
};

Time published_until(std::uint64_t block, unsigned rank) {
    const auto& published = lasting<History>().published;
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
    History& history = lasting<History>();
    history.turns.clear();
    if (std::exchange(now.has_fences, false)) {
        history.published = {};
    }
}

void resume_block_time(Block& block) {
    auto& turns = lasting<History>().turns;
    if (turns.empty() || turns.back().block != block.number) {
        block.resumed = ++now.time;
        turns.push_back({now.time, block.number});
    }
}

std::uint64_t block_at(Time time) {
    const auto& turns = lasting<History>().turns;
    return std::prev(std::ranges::upper_bound(turns, time, {}, &Turn::began))->block;
}

void order_block(Block& block) {
    block.last_barrier = ++now.time;
    if (now.has_fences) {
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
    const Time time = ++now.time;
    Time acquired = 0;
    if (now.has_fences) {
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
    now.has_fences = true;
    now.epoch = thread.clock.fenced = ++now.time;
    Published* published = nullptr;
    if (scope == Scope::device) {
        published = &lasting<History>().published[block.number];
        published->by_thread.resize(block.threads.size());
        published->by_all = block.last_barrier;
    }
    // A fence also covers the accesses of others that were ordered before it.
    for_each_lane(block.warps[thread.warp()].existing, [&](unsigned lane) {
        Thread& other = block.thread(thread.warp(), lane);
        const Time until = &other == &thread
                               ? now.time
                               : std::min(thread.clock.warp_synced, other.clock.warp_synced);
        other.clock.fenced = std::max(other.clock.fenced, until);
        if (published != nullptr) {
            published->by_thread[other.rank] = std::max(published->by_thread[other.rank], until);
        }
    });
}

bool either_has_fenced(Record record) {
    if (!now.has_fences || record.time < now.work_began) {
        return false;
    }
    const std::uint64_t block = block_at(record.time);
    return now.thread->clock.fenced != 0 || published_until(block, record.thread) != 0 ||
           (block == now.block->number && now.block->threads[record.thread].clock.fenced != 0);
}

bool is_ordered_by_other_means(Record record) {
    if (record.time < now.horizon) {
        return true;
    }
    if (record.time < now.work_began) {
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
