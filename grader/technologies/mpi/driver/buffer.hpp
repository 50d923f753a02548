/// \file
/// A buffer argument of a call, and what one rank can tell about it alone.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <memory>
#include <vector>

#include "grader/technologies/mpi/driver/datatypes.hpp"
#include "grader/technologies/mpi/driver/loans.hpp"

namespace strand::harness::mpi {

/// Elements that go to one rank, or come from it.
struct Share {
    int peer = 0;
    int count = 0;
    std::int64_t start = 0;
};

/// As the call gives it. With no shares, MPI ignores it on this rank, and it may hold anything.
struct BufferArgument {
    const void* address = nullptr;
    MPI_Datatype type = MPI_DATATYPE_NULL;
    std::vector<Share> shares = {};
    /// Each share has elements of its own. Otherwise all name the same ones.
    bool is_sliced = false;
    bool may_read_twice = false;  ///< Only a scatter's slices must be apart even for reading.
};

class Buffer {
public:
    /// Ends the case for a bad count or datatype, also one that does not fit the pointer's type.
    Buffer(const Origin& call, BufferArgument argument, Use use);
    Buffer(const Origin& call, const void* address, int count, MPI_Datatype type, Use use)
        : Buffer(call, {address, type, {{.count = count}}}, use) {}

    /// Ends the case if the memory is not there, is named twice, or is lent to another operation.
    void check_memory() const;
    /// Ends the case if this, which the call reads, overlaps the buffer that it writes.
    void require_apart_from(const Buffer& written) const;

    [[nodiscard]] const std::vector<Share>& shares() const { return argument_.shares; }
    [[nodiscard]] Signature signature(const Share& share) const;
    [[nodiscard]] Signature signature() const { return signature(shares().front()); }
    [[nodiscard]] std::unique_ptr<Loan> loan() const;

private:
    void check_element_type() const;
    void check_overlap() const;
    void check_room() const;
    [[nodiscard]] std::vector<Block> blocks_of(const Share& share) const;
    [[nodiscard]] const char* role() const;

    Origin call_;
    BufferArgument argument_;
    Use use_;
    std::shared_ptr<const Datatype> type_;
    Region region_;
};

}  // namespace strand::harness::mpi
