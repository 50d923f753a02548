/// \file
/// What AddressSanitizer knows of memory. In a build without it, these find and do nothing.
#pragma once

#include <cstdint>
#include <optional>

#include "grader/technologies/mpi/driver/region.hpp"

namespace strand::harness::mpi {

/// The first address in `block` that belongs to no live object. Also one that is forbidden.
std::optional<std::intptr_t> first_foreign_byte(Block block);

/// Whether the object at `address` has been freed, or has gone out of scope.
bool is_gone(std::intptr_t address);

/// Until allow(), any access that the solution makes to `block` calls on_forbidden_access().
void forbid(Block block);
void allow(Block block);

/// Returns if `address` is not one that was forbidden, and the sanitizer then gives its own report.
void on_forbidden_access(std::intptr_t address, bool is_write);

}  // namespace strand::harness::mpi
