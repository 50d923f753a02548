/// \file
/// What the checker knows of a datatype.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <memory>
#include <vector>

#include "grader/technologies/mpi/driver/call.hpp"
#include "grader/technologies/mpi/driver/region.hpp"
#include "grader/technologies/mpi/driver/signature.hpp"

namespace strand::harness::mpi {

struct Datatype {
    Signature signature;
    std::int64_t extent = 0;
    Block span = {};  ///< From an element's first byte to its last, counted from its address.
    /// The bytes of one element likewise. Empty if they lie too far apart to be listed.
    Region layout = {};
    bool repeats_bytes = false;

    [[nodiscard]] bool has_gaps() const;
    [[nodiscard]] bool can_list(int count) const;
    /// The bytes of `count` elements at `address`, or nothing if they cannot be listed.
    [[nodiscard]] std::vector<Block> blocks(std::intptr_t address, int count) const;
};

/// Ends the case if `call` may not communicate with `type`.
std::shared_ptr<const Datatype> usable_datatype(const Origin& call, MPI_Datatype type);

}  // namespace strand::harness::mpi
