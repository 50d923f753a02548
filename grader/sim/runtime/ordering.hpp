/// \file
/// Which earlier accesses are ordered before the running thread's next one.
///
/// Barriers, `__syncwarp()` and streams are followed exactly. Through a flag, a lock or a ticket,
/// an access is ordered once three things have followed it, each ordered after the one before: a
/// fence, a signal (an atomic or volatile write), and an atomic or volatile read by the running
/// thread. Here the rule errs on the side of silence: the read need not be of that signal.
#pragma once

#include "grader/sim/runtime/execution.hpp"

namespace strand::sim {

/// Forgets the blocks and fences of the last launch.
void begin_launch_time();

/// Notes that the time from now on belongs to `block`.
void resume_block_time(Block& block);

/// The block that was running at a time in this launch.
std::uint64_t block_at(Time time);

/// A barrier has opened.
void order_block(Block& block);

/// Lanes have met. A shuffle or vote orders no writes, but their earlier reads have their values.
void order_warp(unsigned warp, Lanes lanes, bool orders_memory);

/// The running thread has read something atomic or volatile.
inline void acquire() {
    if (runtime.timeline.has_fences) {
        now.thread->clock.acquired = ++runtime.timeline.time;
    }
}

void release_fenced(bool is_shared);

/// The running thread has written something atomic or volatile, in shared memory or elsewhere.
inline void release(bool is_shared) {
    if (runtime.timeline.has_fences) {
        release_fenced(is_shared);
    }
}

/// Whether the thread that made `record`, or the running one, has used a fence in this launch.
bool either_has_fenced(Record record);

bool is_ordered_by_other_means(Record record);

inline bool is_ordered(Record record) {
    const Block& block = *now.block;
    if (record.time >= block.resumed) {
        if (record.thread == now.reader.rank || record.time < block.last_barrier) {
            return true;
        }
        if (record.time >= now.thread->clock.warp_met && !runtime.timeline.has_fences) {
            return false;
        }
    } else if (record.time >= runtime.timeline.work_began && record.time < block.began &&
               !runtime.timeline.has_fences) {
        return record.time < runtime.timeline.horizon;
    }
    return is_ordered_by_other_means(record);
}

}  // namespace strand::sim
