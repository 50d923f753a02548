/// \file
/// Type signatures: the sequence of basic types in a message, whatever its layout in memory.
#pragma once

#include <mpi.h>

#include <array>
#include <cstdint>
#include <ostream>

#include "grader/technologies/mpi/driver/call.hpp"
#include "grader/technologies/mpi/driver/typed_call.hpp"

namespace strand::harness::mpi {

/// One of MPI's types for a single number.
struct BasicType {
    MPI_Datatype handle;
    const char* name;
    Element element;
};

/// Has a fixed size and no pointers, so that it can stand on the board.
class Signature {
public:
    enum class Fit {
        same,
        harmless,  ///< The names differ, but every number arrives bit for bit in its own place.
        other_types,
    };

    Signature() = default;
    /// Of one element of `type`.
    explicit Signature(MPI_Datatype type);

    [[nodiscard]] Signature times(std::int64_t count) const;
    [[nodiscard]] std::int64_t bytes() const { return element_bytes_ * repeats_; }
    /// Null unless all its numbers are of one type.
    [[nodiscard]] const BasicType* only_type() const;

    /// Compares as far as the shorter one goes.
    [[nodiscard]] Fit fit(const Signature& other) const;

    /// As in "3 MPI_INT", or "2 of {1 MPI_INT, 4 MPI_FLOAT}".
    friend std::ostream& operator<<(std::ostream& stream, const Signature& signature);

private:
    struct Run {
        std::int64_t count = 0;
        int type = 0;  ///< Its place in the table of basic types.
    };

    /// These return false if the result cannot be held.
    bool decode(MPI_Datatype type);
    bool append(Run run);
    bool append(const Signature& part);

    std::array<Run, 8> runs_ = {};
    /// 0: only the size is known, as for MPI_PACKED or a struct with more runs than fit.
    int run_count_ = 0;
    std::int64_t element_bytes_ = 0;
    std::int64_t repeats_ = 1;
};

void note_harmless_fit(const Origin& send, const Signature& sent, const Origin& receive,
                       const Signature& received);

}  // namespace strand::harness::mpi
