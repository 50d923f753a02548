/// \file
/// Stage 2: the containers of a round. A solution defines the members that have no body here;
/// the skeleton gives those that only pass values on.
///
/// Each container is an *owner*, which lives on the host and frees its memory, and a *view* of
/// plain pointers, which kernels take by value. A *proxy* stands for one element of a view.
#pragma once

#include <cstddef>
#include <cstdint>

#include "alignment.hpp"
#include "grader/harness/device.cuh"
#include "launch.cuh"

namespace strand::aligner {

/// An exact match of a few bases, the seed, between a string and the genome.
struct Candidate {
    std::uint32_t string_id;
    std::uint32_t seed;  ///< Where the seed starts in the string.
    std::uint32_t row;   ///< The row of the suffix array that says where it starts in the genome.
};

/// Hits as a structure of arrays: one column a field, and one slot a hit.
struct HitQueuesView {
    std::uint32_t* string_id = nullptr;
    std::uint32_t* seed = nullptr;
    std::uint32_t* row = nullptr;
    std::uint32_t* location = nullptr;  ///< Where the seed starts in the genome.
    int* score = nullptr;
    std::uint32_t* sink = nullptr;

    // These five exist only for pairs.
    std::uint32_t* mate_location = nullptr;
    int* mate_score = nullptr;
    std::uint32_t* mate_sink = nullptr;
    int* mate_second_score = nullptr;
    std::uint32_t* mate_second_sink = nullptr;
};

/// One slot of the hit queues, as if it were a struct.
struct HitProxy {
    HitQueuesView hits;
    std::uint32_t slot;

    /// Writes the first four columns.
    __device__ void bind(Candidate candidate, std::uint32_t location) const;
    /// The score and the sink, on the strand of the hit's string.
    [[nodiscard]] __device__ Alignment alignment() const;
    /// The mate's two scores and sinks, on the strand of the opposite string.
    [[nodiscard]] __device__ BestTwo mate_alignments() const;
};

/// Owns all the columns, in one allocation.
class HitQueues {
public:
    /// Each column starts at a multiple of this many bytes, so that a warp reads whole cache lines.
    static constexpr std::size_t column_alignment = 128;

    /// What the constructor will allocate: 6 or 11 columns, each padded to column_alignment.
    static std::size_t bytes(std::uint32_t capacity, bool paired);

    HitQueues(std::uint32_t capacity, bool paired);

    [[nodiscard]] HitQueuesView view() const { return view_; }
    [[nodiscard]] std::size_t allocated_bytes() const { return storage_.size(); }

private:
    DeviceBuffer<std::byte> storage_;
    HitQueuesView view_;
};

inline constexpr std::uint32_t no_slot = 0xFFFF'FFFF;

/// Hands out the slots of the hit queues.
struct HitPoolView {
    std::uint32_t* requests;  ///< How many slots were asked for, granted or not.
    std::uint32_t capacity;

    /// The lowest slot that no other thread has got, or no_slot if the pool is full.
    [[nodiscard]] __device__ std::uint32_t allocate() const;
};

/// Owns the pool's counter.
class HitPool {
public:
    static std::size_t bytes() { return sizeof(std::uint32_t); }

    explicit HitPool(std::uint32_t capacity) : capacity_(capacity) {}

    [[nodiscard]] HitPoolView view() { return {requests_.address(), capacity_}; }
    /// Frees every slot.
    void clear() { requests_.clear(); }
    /// How many slots were handed out.
    [[nodiscard]] std::uint32_t size() const;

private:
    DeviceCounter requests_;
    std::uint32_t capacity_;
};

/// Links the read at each position r of the active queue to its hits' slots.
///
/// In many-hits mode its count is `links[r]` and its slot j is `links[r + (1 + j) * stride]`.
/// One-hit mode, when `hits_per_read` is 1, needs no count: `links[r]` is the slot, or no_slot.
struct ReadHitsIndexView {
    std::uint32_t* links;
    std::uint32_t stride;
    std::uint32_t hits_per_read;
};

/// Reads the links of one read.
struct ReadHits {
    ReadHitsIndexView index;
    std::uint32_t position;

    [[nodiscard]] __device__ std::uint32_t size() const;
    /// The slot of hit j, for j below size().
    __device__ std::uint32_t operator[](std::uint32_t j) const;
};

/// Writes the links of one read: link() for each hit and set_size() once, in any order.
struct ReadHitsBinder {
    ReadHitsIndexView index;
    std::uint32_t position;

    __device__ void link(std::uint32_t j, std::uint32_t slot) const;
    /// From 0 to `hits_per_read`.
    __device__ void set_size(std::uint32_t count) const;
};

/// Owns the links. Every round lays them out afresh.
class ReadHitsIndex {
public:
    static std::size_t bytes(std::size_t links) { return links * sizeof(std::uint32_t); }

    explicit ReadHitsIndex(std::size_t links) : links_(links) {}

    [[nodiscard]] ReadHitsIndexView view(std::uint32_t active_reads, std::uint32_t hits_per_read) {
        return {links_.data(), active_reads, hits_per_read};
    }

private:
    DeviceBuffer<std::uint32_t> links_;
};

/// A read that has candidates left.
struct ActiveRead {
    std::uint32_t read;
    std::uint32_t next_candidate;  ///< An index into Candidates::list.
};

/// The queue that this round reads, and the one that it fills for the next.
struct ActiveReadsView {
    DeviceSpan<const ActiveRead> input;
    ActiveRead* output;
    std::uint32_t* output_size;

    /// Appends to the output. Any number of threads may do so at once.
    __device__ void keep(ActiveRead read) const;
};

/// Owns two queues that change roles after every round: ping-pong. Both start empty.
class ActiveReads {
public:
    static std::size_t bytes(std::uint32_t capacity) {
        return 2 * sizeof(ActiveRead) * capacity + sizeof(std::uint32_t);
    }

    explicit ActiveReads(std::uint32_t capacity) : input_(capacity), output_(capacity) {}

    /// The length of the input.
    [[nodiscard]] std::uint32_t size() const { return size_; }
    [[nodiscard]] ActiveReadsView view();
    /// The output becomes the input, and the new output is empty. Copies no read.
    void flip();

private:
    DeviceBuffer<ActiveRead> input_;
    DeviceBuffer<ActiveRead> output_;
    DeviceCounter output_size_;
    std::uint32_t size_ = 0;
};

}  // namespace strand::aligner
