/// \file
/// Shared variables. Each has one address, and holds the values of the block that is running.
#pragma once

#include "grader/sim/runtime/execution.hpp"

namespace strand::sim {

/// The limit for a block, unless cudaFuncSetAttribute() has raised it, and how far it can be
/// raised.
inline constexpr std::size_t default_shared_limit = std::size_t{48} << 10;
std::size_t highest_shared_limit();

/// Sizes the dynamic shared memory for runtime.launch.
void begin_shared_memory();
void end_shared_memory();

/// The dynamic shared memory, if `address` is anywhere in the room that it could have had.
Region* dynamic_shared_around(Address address);

/// Adds a variable to the running launch on its first use, which may pass the limit.
void use_shared_variable(Region& region);

/// Gives a block its values back, or fresh variables if it has none saved.
void restore_shared_memory(Block& block);
void save_shared_memory(Block& block);

}  // namespace strand::sim
