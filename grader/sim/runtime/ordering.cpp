#include "grader/sim/runtime/ordering.hpp"

#include <algorithm>
#include <atomic>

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
    return record.time < std::min(mine.acquired, theirs.released);
}

void raise_to(Time& time, Time later) {
    time = std::max(time, later);
}

/// Up to when the accesses of a lane are ordered before the running thread's by their warp.
Time met_until(const Thread& other) {
    return &other == now.thread ? runtime.timeline.time
                                : std::min(now.thread->clock.warp_met, other.clock.warp_met);
}

/// Shows other blocks all that is fenced for the device and ordered before the running thread.
void publish() {
    Block& block = *now.block;
    Published& published = runtime.timeline.published[block.number];
    published.by_thread.resize(block.threads.size());
    published.by_all = block.fenced_barrier;
    const auto publish_thread = [&](const Thread& other, Time until) {
        raise_to(published.by_thread[other.rank], std::min(other.clock.fenced_for_device, until));
    };
    for_each_lane(now.warp->existing, [&](unsigned lane) {
        publish_thread(now.warp->threads[lane], met_until(now.warp->threads[lane]));
    });
    if (std::exchange(block.has_news_for_device, false)) {
        for (const Thread& other : block.threads) {
            publish_thread(other, std::max(block.last_barrier, other.clock.released));
        }
    }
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
        block.epoch = block.resumed = ++runtime.timeline.time;
        turns.push_back({runtime.timeline.time, block.number});
    }
}

std::uint64_t block_at(Time time) {
    const auto& turns = runtime.timeline.turns;
    return std::prev(std::ranges::upper_bound(turns, time, {}, &Turn::began))->block;
}

void order_block(Block& block) {
    block.epoch = block.last_barrier = ++runtime.timeline.time;
    block.has_news_for_device = true;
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
        clock.epoch = clock.warp_met = time;
        clock.acquired = acquired;
        if (orders_memory) {
            clock.warp_synced = time;
        }
    });
}

void fence(Scope scope) {
    if (!runtime.checks && scope == Scope::device) {
        std::atomic_thread_fence(std::memory_order_seq_cst);
    }
    if (mode != Mode::kernel || !runtime.checks) {
        return;
    }
    Block& block = *now.block;
    const Thread& thread = *now.thread;
    runtime.timeline.has_fences = true;
    now.reader.epoch = now.thread->clock.epoch = ++runtime.timeline.time;
    // A fence also covers the accesses of others that were ordered before it.
    if (scope == Scope::device) {
        block.fenced_barrier = block.last_barrier;
    }
    for_each_lane(now.warp->existing, [&](unsigned lane) {
        ThreadClock& other = now.warp->threads[lane].clock;
        const Time until = lane == thread.lane()
                               ? now.reader.epoch
                               : std::min(thread.clock.warp_synced, other.warp_synced);
        raise_to(other.fenced, until);
        raise_to(other.fenced_for_device, scope == Scope::device ? until : 0);
    });
}

void release_fenced(bool is_shared) {
    Block& block = *now.block;
    ThreadClock& mine = now.thread->clock;
    // Since its last signal a thread can have gained news only by some synchronisation.
    if (std::exchange(mine.signalled, runtime.timeline.time + 1) <= now.reader.epoch) {
        for_each_lane(now.warp->existing, [&](unsigned lane) {
            Thread& other = now.warp->threads[lane];
            raise_to(other.clock.released, std::min(other.clock.fenced, met_until(other)));
        });
        block.has_news_for_device |= is_shared;
    }
    if (!is_shared && (std::exchange(mine.published, mine.signalled) <= now.reader.epoch ||
                       block.has_news_for_device)) {
        publish();
    }
}

bool either_has_fenced(Record record) {
    if (!runtime.timeline.has_fences || record.time < runtime.timeline.work_began) {
        return false;
    }
    const auto has_fenced = [](const Thread& thread) {
        return thread.clock.fenced > now.block->began;
    };
    const std::uint64_t block = block_at(record.time);
    return has_fenced(*now.thread) ||
           (block == now.block->number
                ? has_fenced(now.block->threads[record.thread])
                : published_until(block, record.thread) > runtime.timeline.work_began);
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
        return record.thread == now.reader.rank || is_ordered_within_block(record);
    }
    const Time acquired = now.thread->clock.acquired;
    return acquired >= now.block->began && record.time < acquired &&
           record.time < published_until(block, record.thread);
}

}  // namespace strand::sim
