/// \file
/// The whole job as a pipeline of chunks, around any rung's find_minimizers(). streams.cu gives the
/// reasons.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <span>
#include <thread>
#include <utility>
#include <vector>

#include "grader/harness/streams.cuh"
#include "host_to_host.hpp"

namespace strand {

/// A smaller chunk does not repay its launches. With larger ones, the pipeline is slow to fill.
inline constexpr std::size_t fewest_chunk_bases = 256 << 10;
inline constexpr std::size_t most_chunk_bases = 8 << 20;
inline constexpr std::size_t most_threads = 16;
inline constexpr std::size_t pinned_bytes_per_thread = pinned_bytes / most_threads;

/// Some whole reads, and their place on the device.
struct Chunk {
    std::size_t first_read;
    DeviceSpan<base_t> bases;
    DeviceSpan<offset_t> offsets;
};

/// Each chunk ends with the read that brings it to `size` bases.
inline std::vector<Chunk> cut_chunks(const Reads& reads, std::size_t size, Workspace& workspace) {
    const offset_t* const offsets = reads.offsets.data();
    std::vector<Chunk> chunks;
    for (std::size_t first = 0, end = 0; first < reads.size(); first = end) {
        end = std::lower_bound(offsets + first, offsets + reads.size(), offsets[first] + size) -
              offsets;
        chunks.push_back({first, workspace.allocate<base_t>(offsets[end] - offsets[first]),
                          workspace.allocate<offset_t>(end - first + 1)});
    }
    return chunks;
}

class Pipeline {
public:
    Pipeline(const Reads& reads, Parameters parameters, Workspace& workspace,
             std::size_t chunk_bases)
        : reads_(reads),
          parameters_(parameters),
          workspace_(workspace),
          chunks_(cut_chunks(reads, chunk_bases, workspace)) {
        // The number of values is known only at the end. Pages that are never written cost nothing.
        lists_.values.resize(reads.values.size());
        lists_.offsets.resize(reads.offsets.size());
    }

    [[nodiscard]] std::size_t chunk_count() const { return chunks_.size(); }

    /// What each thread does, with a part of the pinned memory that is its own.
    void work(std::span<std::byte> pinned) {
        Ferry ferry(pinned);
        for (std::size_t index = next_chunk_++; index < chunks_.size(); index = next_chunk_++) {
            send(chunks_[index], ferry);
            const auto [found, start] = find_in_turn(index);
            receive(chunks_[index], found, start, ferry);
        }
    }

    /// Call it once all threads have ended.
    MinimizerLists take_lists() {
        lists_.values.resize(total_);
        return std::move(lists_);
    }

private:
    /// A chunk's offsets count from its own first base, so it looks like any other input.
    void send(const Chunk& chunk, Ferry& ferry) const {
        const offset_t* const offsets = &reads_.offsets[chunk.first_read];
        const offset_t first_base = offsets[0];
        ferry.upload(chunk.bases, reads_.values.data() + first_base);
        ferry.send(chunk.offsets, [&](std::span<offset_t> piece, std::size_t first) {
            std::ranges::transform(std::span(offsets + first, piece.size()), piece.begin(),
                                   [=](offset_t offset) { return offset - first_base; });
        });
        ferry.stream().wait();
    }

    /// A chunk's lists, and where their values go. Kernels are the short step, so chunks can take
    /// it in order. Then each knows how many values come before it, and none shares the workspace.
    std::pair<ListsView, offset_t> find_in_turn(std::size_t index) {
        while (turn_ != index) {
            std::this_thread::yield();
        }
        const Chunk& chunk = chunks_[index];
        const ListsView found =
            find_minimizers({chunk.bases, chunk.offsets}, parameters_, workspace_);
        const offset_t start = std::exchange(total_, total_ + found.values.size);
        ++turn_;
        check_cuda(cudaStreamSynchronize(nullptr));  // A ferry's stream does not wait for this one.
        return {found, start};
    }

    /// A chunk's first offset is the last of the chunk before, and is left to that.
    void receive(const Chunk& chunk, ListsView found, offset_t start, Ferry& ferry) {
        offset_t* const ends = &lists_.offsets[chunk.first_read + 1];
        ferry.download(lists_.values.data() + start, found.values);
        ferry.receive(found.offsets.subspan(1, found.size()), [&](std::span<const offset_t> piece,
                                                                  std::size_t first) {
            std::ranges::transform(piece, ends + first, [=](offset_t end) { return start + end; });
        });
    }

    const Reads& reads_;
    Parameters parameters_;
    Workspace& workspace_;
    std::vector<Chunk> chunks_;
    MinimizerLists lists_;
    std::atomic<std::size_t> next_chunk_ = 0;
    std::atomic<std::size_t> turn_ = 0;  ///< The chunk whose kernels come next.
    offset_t total_ = 0;                 ///< The values of the chunks before that one.
};

// NOLINTNEXTLINE(misc-definitions-in-headers): a program holds one rung, which includes this once.
MinimizerLists find_from_host(const Reads& reads, Parameters parameters, Workspace& workspace,
                              std::span<std::byte> pinned) {
    const std::size_t threads =
        std::clamp<std::size_t>(std::thread::hardware_concurrency(), 2, most_threads);
    Pipeline pipeline(
        reads, parameters, workspace,
        std::clamp(reads.values.size() / threads, fewest_chunk_bases, most_chunk_bases));
    const auto work = [&](std::size_t id) {
        pipeline.work(pinned.subspan(id * pinned_bytes_per_thread, pinned_bytes_per_thread));
    };
    std::vector<std::jthread> others;
    for (std::size_t id = 1; id < std::min(threads, pipeline.chunk_count()); ++id) {
        others.emplace_back(work, id);
    }
    work(0);
    others.clear();  // Joins them.
    return pipeline.take_lists();
}

}  // namespace strand
