/// \file
/// The calls that g++ turns pragmas into, as far as the probe's parts share them.
#pragma once

namespace strand::openmp {

/// Set under MPI, where workers are ranks: the cores that they share.
inline constexpr const char* cores_variable = "STRAND_CORES";

/// The code of a region or a task, which gets its variables in one block.
using Body = void (*)(void* block);

struct Task {
    Body body;
    void* block;
    /// Runs the copy constructors of its firstprivate objects. Null if it has none.
    void (*copy)(void* to, void* from);
    long size;
    long alignment;
};

}  // namespace strand::openmp
