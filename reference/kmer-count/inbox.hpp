/// \file
/// Where one thread's runs wait to be counted: a list for each bin.
///
/// Thousands of vectors would each end on another page, and the processor remembers the places of
/// too few. So a list is a chain of small chunks, and all of them come from a few huge pages.
#pragma once

#include <sys/mman.h>

#include <memory>

#include "packed_runs.hpp"

namespace strand {

class alignas(64) Inbox {
public:
    explicit Inbox(std::size_t bins) : lists_(bins) {}

    [[nodiscard]] std::size_t size() const { return size_; }

    void add(const Run& run) {
        List& list = lists_[run.bin];
        if (list.filled == chunk_runs) {
            Chunk* const before = std::exchange(list, {new_chunk(), 0}).last;
            list.last->before = before;
        }
        Run* const place = &list.last->runs[list.filled++];
        *place = run;
        __builtin_prefetch(place + 1, 1);
        ++size_;
    }

    /// Calls `visit(runs)` for each chunk of the bin.
    void for_each_chunk(std::size_t bin, const auto& visit) const {
        std::size_t filled = lists_[bin].filled;
        for (const Chunk* chunk = lists_[bin].last; chunk != nullptr; chunk = chunk->before) {
            for (std::size_t run = 0; chunk->before != nullptr && run <= chunk_runs; run += 4) {
                __builtin_prefetch(chunk->before->runs.data() + run);
            }
            visit(std::span(chunk->runs).first(std::exchange(filled, chunk_runs)));
        }
    }

    /// Keeps the memory.
    void clear() {
        std::ranges::fill(lists_, List());
        size_ = slabs_used_ = 0;
        free_ = {};
    }

    static constexpr std::size_t chunk_runs = 63;

private:
    struct alignas(64) Chunk {
        std::array<Run, chunk_runs> runs;
        const Chunk* before;
    };

    struct List {
        Chunk* last = nullptr;
        std::size_t filled = chunk_runs;
    };

    /// The first slabs are small, so that a small input takes little memory.
    Chunk* new_chunk() {
        if (free_.empty()) {
            const std::size_t chunks = 256 << std::min<std::size_t>(slabs_used_ / 2, 7);
            if (slabs_used_ == slabs_.size()) {
                slabs_.push_back(std::make_unique_for_overwrite<Chunk[]>(chunks));
                ask_for_huge_pages(slabs_.back().get(), chunks * sizeof(Chunk));
            }
            free_ = {slabs_[slabs_used_++].get(), chunks};
        }
        return std::exchange(free_, free_.subspan(1)).data();
    }

    static void ask_for_huge_pages(void* start, std::size_t bytes) {
        constexpr std::size_t huge_page = 2 << 20;
        if (std::align(huge_page, huge_page, start, bytes) != nullptr) {
            madvise(start, bytes / huge_page * huge_page,
                    MADV_HUGEPAGE);  // A refusal costs only time.
        }
    }

    std::vector<List> lists_;
    std::vector<std::unique_ptr<Chunk[]>> slabs_;
    std::size_t slabs_used_ = 0;
    std::span<Chunk> free_;
    std::size_t size_ = 0;
};

}  // namespace strand
