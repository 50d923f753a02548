/// \file
/// All-to-all for the higher rungs: of any plain type, and with buffers that are used again.
#pragma once

#include <numeric>

#include "api.hpp"

namespace strand {

template <class T>
class Exchange {
public:
    /// Each of `senders` threads gets a box for every rank.
    explicit Exchange(MPI_Comm comm, int senders = 1)
        : comm_(comm), ranks_(size_of(comm)), boxes_(senders, Boxes(ranks_)) {}

    using Boxes = std::vector<std::vector<T>>;

    /// What is put here goes out with the next trade().
    Boxes& boxes(int sender = 0) { return boxes_[sender]; }

    /// Sends the boxes off, and returns what the trade before has brought, until the next call.
    std::span<const T> trade() {
        const std::span<const T> arrived = finish();
        out_.clear();
        for (int rank = 0; rank < ranks_; ++rank) {
            out_starts_[rank] = static_cast<int>(out_.size() * sizeof(T));
            for (Boxes& boxes : boxes_) {
                out_.insert(out_.end(), boxes[rank].begin(), boxes[rank].end());
                boxes[rank].clear();
            }
            out_bytes_[rank] = static_cast<int>(out_.size() * sizeof(T)) - out_starts_[rank];
        }
        MPI_Alltoall(out_bytes_.data(), 1, MPI_INT, in_bytes_.data(), 1, MPI_INT, comm_);
        std::exclusive_scan(in_bytes_.begin(), in_bytes_.end(), in_starts_.begin(), 0);
        in_.resize((in_starts_.back() + in_bytes_.back()) / sizeof(T));
        MPI_Ialltoallv(out_.data(), out_bytes_.data(), out_starts_.data(), MPI_BYTE, in_.data(),
                       in_bytes_.data(), in_starts_.data(), MPI_BYTE, comm_, &request_);
        return arrived;
    }

    /// Returns what the last trade has brought.
    std::span<const T> finish() {
        MPI_Wait(&request_, MPI_STATUS_IGNORE);
        in_.swap(arrived_);
        return arrived_;
    }

private:
    MPI_Comm comm_;
    int ranks_;
    std::vector<Boxes> boxes_;
    std::vector<T> arrived_;

    // MPI owns these while the request is open.
    MPI_Request request_ = MPI_REQUEST_NULL;
    std::vector<T> out_;
    std::vector<T> in_;
    std::vector<int> out_bytes_ = std::vector<int>(ranks_);
    std::vector<int> out_starts_ = out_bytes_;
    std::vector<int> in_bytes_ = out_bytes_;
    std::vector<int> in_starts_ = out_bytes_;
};

}  // namespace strand
