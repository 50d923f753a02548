/// \file
/// Ready-made: the drills of stage 2. They double as examples of how each container is used.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "containers.cuh"
#include "drill.hpp"

namespace strand::aligner::drills {

using Numbers = std::vector<std::uint32_t>;

static __global__ void bind_hits(HitQueuesView hits, std::uint32_t count) {
    if (const std::uint32_t slot = thread_index(); slot < count) {
        const Candidate candidate{drill_value(0, slot), drill_value(1, slot), drill_value(2, slot)};
        HitProxy{hits, slot}.bind(candidate, drill_value(3, slot));
    }
}

static __global__ void read_hits(HitQueuesView hits, DeviceSpan<Alignment> own,
                                 DeviceSpan<BestTwo> mates) {
    const std::uint32_t slot = thread_index();
    if (slot < own.size) {
        own[slot] = HitProxy{hits, slot}.alignment();
    }
    if (slot < mates.size) {
        mates[slot] = HitProxy{hits, slot}.mate_alignments();
    }
}

inline void append(Numbers& numbers, Alignment alignment) {
    numbers.push_back(alignment.score);
    numbers.push_back(alignment.sink);
    numbers.push_back(alignment.strand);
}

/// Binds the first four columns and fills the rest from the host, then reads all both ways.
inline DrillReport drill_hit_queues(std::uint32_t count, bool paired) {
    const HitQueues queues(count, paired);
    const HitQueuesView hits = queues.view();
    std::vector<void*> columns{hits.string_id, hits.seed,  hits.row,
                               hits.location,  hits.score, hits.sink};
    if (paired) {
        columns.insert(columns.end(), {hits.mate_location, hits.mate_score, hits.mate_sink,
                                       hits.mate_second_score, hits.mate_second_sink});
    }
    const auto column = [&](std::uint32_t field) {
        return DeviceSpan<std::uint32_t>{static_cast<std::uint32_t*>(columns[field]), count};
    };

    DrillReport report;
    report["bytes"].push_back(HitQueues::bytes(count, paired));
    report["bytes"].push_back(queues.allocated_bytes());
    launch(bind_hits, count, hits, count);
    Numbers values(count);
    for (std::uint32_t field = 4; field < columns.size(); ++field) {
        for (std::uint32_t slot = 0; slot < count; ++slot) {
            values[slot] = drill_value(field, slot);
        }
        copy_to_device(column(field), values);
    }
    for (std::uint32_t field = 0; field < columns.size(); ++field) {
        const auto address = reinterpret_cast<std::uintptr_t>(columns[field]);
        report["padding"].push_back(address % HitQueues::column_alignment);
        copy_to_host(values, column(field));
        report["column " + std::to_string(field)] = values;
    }

    DeviceBuffer<Alignment> own(count);
    DeviceBuffer<BestTwo> mates(paired ? count : 0);
    launch(read_hits, count, hits, own.span(), mates.span());
    for (const Alignment alignment : own.to_host()) {
        append(report["alignment"], alignment);
    }
    for (const BestTwo& two : mates.to_host()) {
        append(report["mates"], two.best);
        append(report["mates"], two.second);
    }
    return report;
}

static __global__ void allocate_slots(HitPoolView pool, DeviceSpan<std::uint32_t> slots) {
    if (const std::uint32_t thread = thread_index(); thread < slots.size) {
        slots[thread] = pool.allocate();
    }
}

inline DrillReport drill_pool(std::uint32_t count, std::uint32_t capacity) {
    HitPool pool(capacity);
    DeviceBuffer<std::uint32_t> slots(count);
    launch(allocate_slots, count, pool.view(), slots.span());
    DrillReport report{{"slots", slots.to_host()}, {"size", {pool.size()}}};
    std::sort(report["slots"].begin(), report["slots"].end());
    return report;
}

static __global__ void link_hits(ReadHitsIndexView index) {
    if (const std::uint32_t position = thread_index(); position < index.stride) {
        const ReadHitsBinder binder{index, position};
        const std::uint32_t count = drill_share(position, index.hits_per_read);
        for (std::uint32_t j = 0; j < count; ++j) {
            binder.link(j, drill_value(j, position));
        }
        binder.set_size(count);
    }
}

/// `walked` has a row of `hits_per_read` slots for each read.
static __global__ void walk_hits(ReadHitsIndexView index, std::uint32_t* sizes,
                                 std::uint32_t* walked) {
    if (const std::uint32_t position = thread_index(); position < index.stride) {
        const ReadHits hits{index, position};
        sizes[position] = hits.size();
        for (std::uint32_t j = 0; j < index.hits_per_read; ++j) {
            walked[position * index.hits_per_read + j] = j < hits.size() ? hits[j] : no_slot;
        }
    }
}

inline DrillReport drill_index(std::uint32_t count, std::uint32_t hits_per_read) {
    Numbers links(hits_per_read == 1 ? count : count * (1 + hits_per_read));
    ReadHitsIndex index(links.size());
    const ReadHitsIndexView view = index.view(count, hits_per_read);
    const DeviceSpan<std::uint32_t> raw{view.links, links.size()};
    fill_bytes(raw, 0);
    DeviceBuffer<std::uint32_t> sizes(count);
    DeviceBuffer<std::uint32_t> walked(count * hits_per_read);
    launch(link_hits, count, view);
    launch(walk_hits, count, view, sizes.data(), walked.data());
    copy_to_host(links, raw);
    return {{"links", links}, {"sizes", sizes.to_host()}, {"walked", walked.to_host()}};
}

static __global__ void enter_reads(ActiveReadsView active, std::uint32_t count) {
    if (const std::uint32_t read = thread_index(); read < count) {
        active.keep({read, 0});
    }
}

static __global__ void age_reads(ActiveReadsView active, std::uint32_t* seen) {
    if (const std::uint32_t position = thread_index(); position < active.input.size) {
        const ActiveRead entry = active.input[position];
        seen[position] = entry.read;
        if (entry.next_candidate < drill_share(entry.read, drill_rounds - 1)) {
            active.keep({entry.read, entry.next_candidate + 1});
        }
    }
}

inline DrillReport drill_active_reads(std::uint32_t count) {
    ActiveReads active(count);
    launch(enter_reads, count, active.view(), count);
    DrillReport report;
    for (std::uint32_t round = 0; round <= drill_rounds; ++round) {
        active.flip();
        Numbers& left = report["output " + std::to_string(round)] = Numbers(1);
        copy_to_host(left, DeviceSpan<std::uint32_t>{active.view().output_size, 1});
        if (left[0] != 0) {
            break;  // keep() would run past the end of the queue, and take the blame.
        }
        DeviceBuffer<std::uint32_t> seen(active.size());
        launch(age_reads, active.size(), active.view(), seen.data());
        Numbers& reads = report["round " + std::to_string(round)] = seen.to_host();
        std::sort(reads.begin(), reads.end());
    }
    return report;
}

inline DrillReport run(const Drill& drill, const Options& options) {
    switch (drill.container) {
        case Container::hit_queues:
            return drill_hit_queues(drill.count, options.paired);
        case Container::pool:
            return drill_pool(drill.count, options.pool_capacity);
        case Container::index:
            return drill_index(drill.count, options.max_hits_per_read);
        case Container::active_reads:
            return drill_active_reads(drill.count);
    }
    return {};
}

}  // namespace strand::aligner::drills
