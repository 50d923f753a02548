#include "grader/sim/runtime/races.hpp"

#include <algorithm>

#include "grader/sim/runtime/deferred.hpp"
#include "grader/sim/runtime/sites.hpp"
#include "grader/sim/runtime/streams.hpp"

namespace strand::sim {
namespace {

constexpr const char* stream_cure =
    "Work in different streams may run in any order. Put both in one stream, or order them with "
    "cudaEventRecord() and cudaStreamWaitEvent().";

bool is_between_streams(const Conflict& conflict) {
    return conflict.earlier.time < runtime.timeline.work_began;
}

bool is_within_block(const Conflict& conflict) {
    return !is_between_streams(conflict) && block_at(conflict.earlier.time) == now.block->number;
}

bool is_within_warp(const Conflict& conflict) {
    return conflict.earlier.thread / 32 == conflict.later.thread / 32 && is_within_block(conflict);
}

const char* verb(const Record& record) {
    if (record.strength >= Strength::block_atomic) {
        return record.is_write ? "atomically updates" : "atomically reads";
    }
    return record.is_write ? "writes" : "reads";
}

const char* cure_for(const Conflict& conflict) {
    const auto [weaker, stronger] = conflict.strengths();
    if (is_between_streams(conflict)) {
        return stream_cure;
    }
    if (weaker == Strength::block_atomic) {
        return "An atomic that ends in _block is atomic only within its block. Drop the suffix.";
    }
    if (stronger >= Strength::block_atomic) {
        return "An atomic protects only against other atomics. Use the value that it returns, or "
               "separate the two by a barrier (within a block) or by the end of the kernel.";
    }
    if (weaker == Strength::is_volatile && is_within_warp(conflict)) {
        return "The lanes of a warp need not run in step, and volatile does not make them. Put "
               "__syncwarp() between the reads and writes of each step, or use shuffles.";
    }
    if (is_within_block(conflict)) {
        return "If several threads update one value, use an atomic such as atomicAdd() or "
               "atomicMax(). If they take turns, put __syncthreads() between the two accesses.";
    }
    return "Blocks run in any order, and __syncthreads() does not reach across them. Use an atomic "
           "such as atomicAdd() or atomicMax(), a separate output, or a second kernel. Data behind "
           "a flag or lock needs a __threadfence() before that is set or released.";
}

/// The place of the access that `record` stands for, in some earlier work.
Stack place_in_work(const Work& work, const Record& record) {
    return within(record.site == 0 ? Stack() : Stack{runtime.sites.numbered(record.site).caller},
                  work.origin);
}

Report describe(const Conflict& conflict) {
    const auto& [region, word, earlier, later, value] = conflict;
    const Work* work = is_between_streams(conflict) ? concurrent_work_at(earlier.time) : nullptr;
    const std::string other = work != nullptr
                                  ? "`" + work->name + "` in another stream"
                                  : describe_thread(earlier.thread, block_at(earlier.time));
    return {Kind::race,
            describe_running() + ' ' + verb(later) + ' ' +
                region->describe_byte(conflict.address()) + ", which " + other +
                text(" %s at {other}, with nothing to order the two", verb(earlier)),
            cure_for(conflict),
            kernel_stack(runtime.sites.numbered(later.site).caller),
            region->origin,
            work != nullptr ? place_in_work(*work, earlier)
                            : kernel_stack(runtime.sites.numbered(earlier.site).caller)};
}

bool is_new(Topic topic, const Conflict& conflict) {
    return is_new_in_launch(topic, conflict.later.site, conflict.earlier.site);
}

void report_race(const Conflict& conflict, const bool* excuse = nullptr) {
    if ((excuse == nullptr || !*excuse) && is_new(Topic::race, conflict)) {
        runtime.deferred.races.push_back({describe(conflict), conflict.region->serial, excuse});
    }
}

/// Volatile accesses are how threads signal each other. They are a race where they stand in for a
/// barrier (in shared memory, or within a warp) or for an atomic (a read and then a write).
void judge_volatile_pair(const Conflict& conflict) {
    const auto& [region, word, earlier, later, value] = conflict;
    if (is_between_streams(conflict) || either_has_fenced(earlier)) {
        return;
    }
    if (earlier.is_write && later.is_write) {
        if (const AccessSite* reader = site_that_read(conflict.address())) {
            report_race(conflict, &reader->has_spun);
        }
    } else if (region->space == Space::shared || is_within_warp(conflict)) {
        report_race(conflict,
                    &runtime.sites.numbered(earlier.is_write ? later.site : earlier.site).has_spun);
    }
}

[[gnu::noinline]] void judge(Conflict conflict) {
    const auto& [region, word, earlier, later, value] = conflict;
    const auto [weaker, stronger] = conflict.strengths();
    auto& unsettled = runtime.timeline.unsettled;
    // Every atomic so far comes before that ticket, and any later one will race with this access.
    if (earlier.strength >= Strength::block_atomic && earlier.is_write &&
        weaker == Strength::plain && !is_between_streams(conflict) &&
        follows_last_ticket(conflict.address(), later.is_write)) {
        return;
    }
    if (stronger == Strength::is_volatile && weaker == stronger) {
        judge_volatile_pair(conflict);
    } else if (weaker != Strength::plain) {
        if (weaker == Strength::block_atomic && !is_within_block(conflict)) {
            report_race(conflict);
        }
    } else if (earlier.is_write && later.is_write && stronger < Strength::block_atomic) {
        for_each_lane(conflict.bytes(),
                      [&](unsigned i) { conflict.value[i] = conflict.data()[i]; });
        unsettled.push_back(conflict);
        now.has_unsettled_writes = true;
    } else if (!earlier.is_write && !unsettled.empty() && unsettled.back().region == region &&
               unsettled.back().word == word) {
        // The verdict on the two writes holds for whoever read the first.
    } else if (const Record& reader = earlier.is_write ? later : earlier;
               !reader.is_write && reader.strength == Strength::plain &&
               stronger >= Strength::block_atomic) {
        // A first guess for a CAS loop, or a look before an atomicMax, may be out of date.
        report_race(conflict, &runtime.sites.numbered(reader.site).precedes_atomic);
    } else {
        report_race(conflict);
    }
}

inline bool covers(Record record, Record access) {
    return (record.bytes & access.bytes) == access.bytes;
}

/// Whether `record` already stands for all that `access` could race with later.
inline bool makes_redundant(Record record, Record access, bool ordered) {
    if (!covers(record, access)) {
        return false;
    }
    if (!ordered) {
        // A warp runs as far as it can, so the first of several unordered accesses is the one
        // that the fewest later accesses are ordered after.
        return record.is_write == access.is_write && record.strength == access.strength &&
               (!access.is_write || access.strength >= Strength::block_atomic);
    }
    return record.thread == access.thread && record.time >= now.reader.epoch && !access.is_write &&
           record.strength == access.strength;
}

/// Whether `access` can take the place of `record` in the bytes that they share.
inline bool supersedes(Record access, Record record, bool ordered) {
    if (!access.is_write) {
        return !record.is_write && ordered && access.strength <= record.strength;
    }
    // An atomic does not hide the plain write that set its first value from other blocks.
    return !ordered || !record.is_write || record.strength >= access.strength;
}

/// The records of one word, taken out of their planes.
class KeptRecords {
public:
    void add(Record record) {
        if (record.bytes == 0) {
            return;
        }
        if (count_ < record_planes || make_room_for(record)) {
            list_[count_++] = record;
        }
    }

    void store(const Region& region, std::size_t word) {
        for (std::size_t plane = 0; plane < count_; ++plane) {
            Record record = list_[plane];
            record.has_next = plane + 1 < count_;
            region.records[plane * region.words + word] = record;
        }
    }

private:
    /// Forgetting can hide a race but never invents one. Writes matter most.
    [[gnu::noinline]] bool make_room_for(Record record) {
        auto* victim = std::ranges::find_if(list_, [](Record old) { return !old.is_write; });
        if (victim == list_.end() && !record.is_write) {
            return false;
        }
        std::shift_left(victim == list_.end() ? list_.begin() : victim, list_.end(), 1);
        --count_;
        return true;
    }

    std::array<Record, record_planes> list_{};
    std::size_t count_ = 0;
};

[[gnu::always_inline]] inline void for_each_record(const Region& region, std::size_t word,
                                                   auto visit) {
    for (const Record* record = region.records + word;; record += region.words) {
        visit(*record);
        if (!record->has_next) {
            return;
        }
    }
}

}  // namespace

void track_against_records(Region& region, std::size_t word, Record access) {
    KeptRecords kept;
    bool is_redundant = false;
    for_each_record(region, word, [&](Record record) {
        if ((record.bytes & access.bytes) != 0) {
            const bool ordered = is_ordered(record);
            if (!ordered && (record.is_write || access.is_write) &&
                (record.strength != Strength::atomic || access.strength != Strength::atomic)) {
                judge({&region, word, record, access});
            }
            if (!record.is_write && record.strength < Strength::block_atomic &&
                access.strength >= Strength::block_atomic) {
                runtime.idioms.looks.push_back(record);
            }
            if (makes_redundant(record, access, ordered)) {
                is_redundant = true;
            } else if (supersedes(access, record, ordered)) {
                record.bytes &= ~access.bytes;
            }
        }
        kept.add(record);
    });
    if (!is_redundant) {
        kept.add(access);
    }
    kept.store(region, word);
}

void compare_unsettled_writes() {
    end_stale_look();
    auto& writes = runtime.timeline.unsettled;
    for (const Conflict& conflict : writes) {
        bool is_same = true;
        for_each_lane(conflict.bytes(),
                      [&](unsigned i) { is_same &= conflict.value[i] == conflict.data()[i]; });
        if (!is_same) {
            report_race(conflict);
        } else if (is_new(Topic::same_value, conflict)) {
            Report report = describe(conflict);
            report.cure = "Both store the same value, so this is harmless as long as they do.";
            submit_note(report);
        }
    }
    writes.clear();
    now.has_unsettled_writes = false;
}

void track_transfer(Region& region, Address address, std::size_t bytes, bool is_write,
                    bool remember) {
    if (region.records == nullptr ||
        (!remember && runtime.timeline.horizon == runtime.timeline.work_began)) {
        return;
    }
    for_each_word(address - region.begin, bytes, [&](std::size_t word, unsigned mask) {
        KeptRecords kept;
        for_each_record(region, word, [&](Record record) {
            const bool overlaps = (record.bytes & mask) != 0;
            const Work* work =
                record.time < runtime.timeline.horizon ? nullptr : concurrent_work_at(record.time);
            if (work != nullptr && overlaps && (record.is_write || is_write) &&
                is_new_in_launch(Topic::race, record.site)) {
                submit({Kind::race,
                        text("this call %s byte %zu of ", is_write ? "writes" : "reads", word * 4) +
                            region.describe() + ", which `" + work->name +
                            text("` in another stream %s at {other}, with nothing to order the two",
                                 verb(record)),
                        stream_cure, stack_here(), region.origin, place_in_work(*work, record)});
            }
            if (overlaps && (is_write || !record.is_write)) {
                record.bytes &= ~mask;
            }
            if (unfinished_work_at(record.time) != nullptr) {
                kept.add(record);
            }
        });
        if (remember) {
            kept.add(Record{runtime.timeline.time, 0, 0, mask, is_write, Strength::plain, false});
            kept.store(region, word);
        }
    });
}

void check_against_unfinished_work(const Region& region, Address address, std::size_t bytes,
                                   bool is_write, Address caller) {
    for_each_word(address - region.begin, bytes, [&](std::size_t word, unsigned mask) {
        for_each_record(region, word, [&](const Record& record) {
            const Work* work = unfinished_work_at(record.time);
            if (work == nullptr || (record.bytes & mask) == 0 || !(record.is_write || is_write)) {
                return;
            }
            const auto describe_race = [&] {
                return Report{
                    Kind::race,
                    text("the host %s byte %zu of ", is_write ? "writes" : "reads", word * 4) +
                        region.describe() + " without waiting for `" + work->name +
                        text("`, which %s it at {other}", verb(record)),
                    "Launches and asynchronous copies return before they are done. Call "
                    "cudaStreamSynchronize() or cudaDeviceSynchronize() first.",
                    stack_here(),
                    region.origin,
                    place_in_work(*work, record)};
            };
            if (!is_write && record.strength == Strength::atomic) {
                HostLook& look = runtime.idioms.host_looks[caller];
                look.address = address;
                if (!look.race && !look.precedes_atomic) {
                    look.race = describe_race();
                    runtime.idioms.has_host_looks = true;
                }
            } else if (is_new_in_launch(Topic::race, record.site, record.time)) {
                submit(describe_race());
            }
        });
    });
}

}  // namespace strand::sim
