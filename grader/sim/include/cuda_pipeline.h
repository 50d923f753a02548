/// \file
/// A thread's asynchronous copies from global to shared memory. Each arrives only when the thread
/// waits for it, and until then its place counts as unwritten.
#pragma once

#include <cstddef>
#include <strand_sim/qualifiers.hpp>

namespace strand::sim {

void stage_copy(void* to, const void* from, std::size_t bytes, std::size_t zeros);
void commit_copies();
/// Completes all committed batches but the latest `pending`.
void await_copies(std::size_t pending);

}  // namespace strand::sim

STRAND_SIM_INLINE void __pipeline_memcpy_async(void* to, const void* from, std::size_t bytes,
                                               std::size_t zeros = 0) {
    strand::sim::stage_copy(to, from, bytes, zeros);
}
STRAND_SIM_INLINE void __pipeline_commit() {
    strand::sim::commit_copies();
}
STRAND_SIM_INLINE void __pipeline_wait_prior(std::size_t pending) {
    strand::sim::await_copies(pending);
}
