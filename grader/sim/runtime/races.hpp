/// \file
/// Data races. Each word remembers a few accesses; a new one races with any of them that is not
/// ordered before it, unless both only read or both are atomic.
#pragma once

#include "grader/sim/runtime/ordering.hpp"

namespace strand::sim {

void track_against_records(Region& region, std::size_t word, Record access);

/// Adds a record of bytes that the word's other records do not have, if there is room. Neighbouring
/// threads do this in arrays of bytes.
inline bool append_if_disjoint(Record* record, std::size_t words, Record access) {
    for (std::size_t plane = 1; plane < record_planes && (record->bytes & access.bytes) == 0;
         ++plane, record += words) {
        if (!record->has_next) {
            record->has_next = true;
            record[words] = access;
            return true;
        }
    }
    return false;
}

/// The commonest ways for a record to be ordered: it is the running thread's own, or from before
/// its block's last barrier.
inline bool is_plainly_ordered(Record record) {
    return record.time >= now.block->resumed &&
           (record.time < now.block->last_barrier || record.thread == now.reader.rank);
}

/// Most reads are of data that has been read before. Writes come first among a word's records, so
/// if a record that stands for this read comes before any doubtful write, there is nothing to do.
[[gnu::always_inline]] inline bool is_settled_read(const Record* record, std::size_t words,
                                                   unsigned bytes) {
    for (;; record += words) {
        if ((record->bytes & bytes) != 0) {
            if (record->strength != Strength::plain ||
                (record->is_write && !is_plainly_ordered(*record))) {
                return false;
            }
            if ((record->bytes & bytes) == bytes &&
                (record->time >= now.reader.epoch ||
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

/// Whether `record` is of a plain read that had all these bytes.
[[gnu::always_inline]] inline bool is_plain_read_of(const Record& record, unsigned bytes) {
    // As one test of the bits: g++ would take the fields apart first.
    static_assert(sizeof(Record) == 8 && std::endian::native == std::endian::little);
    constexpr int bytes_shift = 24;
    constexpr unsigned write_and_strength = 0x70U << bytes_shift;
    const unsigned bits = load_bits(address_of(&record) + sizeof(Time), 4);
    return (bits & (write_and_strength | bytes << bytes_shift)) == bytes << bytes_shift;
}

/// Whether all records of a word are ordered before all that can still come. Each access drops
/// them if they are, so the first speaks for the others.
[[gnu::always_inline]] inline bool is_obsolete(Record first, bool is_shared) {
    return first.time < (is_shared ? now.block->last_barrier : runtime.timeline.horizon);
}

/// Deals with the running thread's access to one word if the first record settles the matter.
[[gnu::always_inline]] inline bool track_at_a_glance(Record& first, Record access, bool is_shared) {
    const Record& known = first;
    if (is_obsolete(known, is_shared)) {
        first = access;
        return true;
    }
    if (access.strength != Strength::plain) {
        return false;
    }
    if (!access.is_write && is_plain_read_of(known, access.bytes) &&
        (known.time >= now.reader.epoch ||
         (!is_shared && known.time < now.block->began &&
          known.time >= runtime.timeline.work_began && !runtime.timeline.has_fences))) {
        return true;
    }
    if ((access.is_write || is_plain_read_of(known, 0)) && !known.has_next &&
        (known.bytes & ~access.bytes) == 0 && is_plainly_ordered(known)) {
        first = access;
        return true;
    }
    return false;
}

/// The same if no two records need be judged. `words` is the length of a plane.
[[gnu::always_inline]] inline bool track_simply(Record& first, std::size_t words, Record access,
                                                bool is_shared) {
    return track_at_a_glance(first, access, is_shared) ||
           (access.strength == Strength::plain && !access.is_write &&
            is_settled_read(&first, words, access.bytes)) ||
           (access.bytes != 0xf && append_if_disjoint(&first, words, access));
}

/// Checks and remembers the running thread's access to one word.
inline void track(Region& region, std::size_t word, Record access) {
    if (!track_simply(region.records[word], region.words, access, region.space == Space::shared)) {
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
                                   bool is_write, Address caller);

/// Calls `visit(word, mask)` for each word that has some of these bytes.
[[gnu::always_inline]] inline void for_each_word(std::size_t offset, std::size_t bytes,
                                                 auto visit) {
    for (const std::size_t end = offset + bytes; offset < end; offset = offset / 4 * 4 + 4) {
        const std::size_t count = std::min(end - offset, 4 - offset % 4);
        visit(offset / 4, ((1U << count) - 1) << (offset % 4));
    }
}

}  // namespace strand::sim
