/// \file
/// The optional last part of `cuda-read-id`: the whole job, with its copies. It carries no marks.
#pragma once

#include <cstddef>
#include <span>

#include "api.hpp"

namespace strand {

/// How much pinned memory find_from_host() gets.
inline constexpr std::size_t pinned_bytes = std::size_t{64} << 20;

/// The lists of all reads, from ordinary host memory to ordinary host memory. `pinned` is aligned
/// to 256 bytes, and not initialised. Only one thread at a time may use `workspace`.
///
/// For a solution that does not define this, the grader calls upload(), find_minimizers() and
/// download(), one after the other.
MinimizerLists find_from_host(const Reads& reads, Parameters parameters, Workspace& workspace,
                              std::span<std::byte> pinned);

}  // namespace strand
