/// \file
/// Shared variables. Each has one address, and holds the values of the block that is running.
/// In an unchecked program they are thread-local, and so each processor has its own.
#pragma once

#include <strand_sim/rewritten.hpp>

#include "grader/sim/runtime/execution.hpp"

namespace strand::sim {

/// The limit for a block, unless cudaFuncSetAttribute() has raised it, and how far it can be
/// raised.
inline constexpr std::size_t default_shared_limit = std::size_t{48} << 10;
std::size_t highest_shared_limit();

/// What the most generous card gives a block.
inline constexpr std::size_t most_shared_bytes = std::size_t{227} << 10;

struct alignas(shared_alignment) DynamicShared {
    unsigned char bytes[red_zone + most_shared_bytes + red_zone];
};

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
