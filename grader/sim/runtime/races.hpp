/// \file
/// Data races. Each word remembers a few accesses; a new one races with any of them that is not
/// ordered before it, unless both only read or both are atomic.
#pragma once

#include "grader/sim/runtime/ordering.hpp"

namespace strand::sim {

void track_against_records(Region& region, std::size_t word, Record access);

/// Adds a record of bytes that the word's other records do not have, if there is room. Neighbouring
/// threads do this in arrays of bytes.
inline bool append_if_disjoint(const Region& region, std::size_t word, Record access) {
    Record* record = region.records + word;
    for (std::size_t plane = 1; plane < record_planes && (record->bytes & access.bytes) == 0;
         ++plane, record += region.words) {
        if (!record->has_next) {
            record->has_next = true;
            record[region.words] = access;
            return true;
        }
    }
    return false;
}

/// The commonest ways for a record to be ordered: it is the running thread's own, or from before
/// its block's last barrier.
inline bool is_plainly_ordered(Record record) {
    return record.time >= now.block->resumed &&
           (record.time < now.block->last_barrier || record.thread == now.thread->rank);
}

/// Most reads are of data that has been read before. Writes come first among a word's records, so
/// if a record that stands for this read comes before any doubtful write, there is nothing to do.
[[gnu::always_inline]] inline bool is_settled_read(const Region& region, std::size_t word,
                                                   unsigned bytes) {
    for (const Record* record = region.records + word;; record += region.words) {
        if ((record->bytes & bytes) != 0) {
            if (record->strength != Strength::plain ||
                (record->is_write && !is_plainly_ordered(*record))) {
                return false;
            }
            if ((record->bytes & bytes) == bytes &&
                (record->time >= now.epoch ||
                 (record->time < now.block->began && record->time >= runtime.timeline.work_began &&
                  !runtime.timeline.has_fences))) {
                return true;
            }
        }
        if (!record->has_next) {
            return false;
        }
    }
}

/// Checks and remembers the running thread's access to one word.
[[gnu::always_inline]] inline void track(Region& region, std::size_t word, Record access) {
    Record& first = region.records[word];
    const bool is_plain = access.strength == Strength::plain;
    if (first.time <
            (region.space == Space::shared ? now.block->began : runtime.timeline.horizon) ||
        (is_plain && access.is_write && !first.has_next && (first.bytes & ~access.bytes) == 0 &&
         is_plainly_ordered(first))) {
        first = access;
        return;
    }
    if (is_plain && !access.is_write && is_settled_read(region, word, access.bytes)) {
        return;
    }
    if (access.bytes == 0xf || !append_if_disjoint(region, word, access)) {
        track_against_records(region, word, access);
    }
}

void compare_unsettled_writes();

/// A hook runs before its store, so two writes can be compared only later. Call this before the
/// running thread's next write, and before another thread runs.
inline void settle_writes() {
    if (now.has_unsettled_writes) {
        compare_unsettled_writes();
    }
}

/// Checks a copy or a memset against the work of other streams. With `remember`, later work is
/// checked against it too.
void track_transfer(Region& region, Address address, std::size_t bytes, bool is_write,
                    bool remember);

/// Checks an access by the host against the work that it has not waited for.
void check_against_unfinished_work(const Region& region, Address address, std::size_t bytes,
                                   bool is_write);

/// Calls `visit(word, mask)` for each word that has some of these bytes.
[[gnu::always_inline]] inline void for_each_word(std::size_t offset, std::size_t bytes,
                                                 auto visit) {
    for (const std::size_t end = offset + bytes; offset < end; offset = offset / 4 * 4 + 4) {
        const std::size_t count = std::min(end - offset, 4 - offset % 4);
        visit(offset / 4, ((1U << count) - 1) << (offset % 4));
    }
}

}  // namespace strand::sim
