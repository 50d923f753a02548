// `__pipeline_memcpy_async()` and its kin.

#include <cuda_pipeline.h>

#include <cstring>

#include "grader/sim/runtime/access.hpp"
#include "grader/sim/runtime/scheduler.hpp"
#include "grader/sim/runtime/shared_memory.hpp"

namespace strand::sim {
namespace {

Pipeline& own_pipeline() {
    const Thread& thread = thread_for("a function of <cuda_pipeline.h>");
    now.block->pipelines.resize(now.block->threads.size());
    return now.block->pipelines[thread.rank];
}

void require_of_copy(bool condition, const char* what) {
    if (!condition) {
        abort_kernel(Kind::wrong_memory, what,
                     "__pipeline_memcpy_async() copies 4, 8 or 16 bytes from global to shared "
                     "memory, and both addresses must be multiples of that size.");
    }
}

}  // namespace

void stage_copy(void* to, const void* from, std::size_t bytes, std::size_t zeros) {
    Pipeline& pipeline = own_pipeline();
    StagedCopy copy{address_of(to), bytes, STRAND_SIM_CALLER, pipeline.batches};
    require_of_copy((bytes == 4 || bytes == 8 || bytes == 16) && zeros <= bytes,
                    " starts an asynchronous copy of a size that a GPU does not have");
    require_of_copy((copy.to | address_of(from)) % bytes == 0,
                    " starts an asynchronous copy that is misaligned");
    check_access({address_of(from), bytes - zeros, false, Strength::plain, copy.caller, zeros > 0});
    std::memcpy(copy.data.data(), from, bytes - zeros);
    // A GPU may write at any time from now until the wait, so both ends are checked as writes.
    check_access({copy.to, bytes, true, Strength::plain, copy.caller});
    if (runtime.checks) {
        require_of_copy(space_of(to) == Space::shared || dynamic_shared_around(copy.to) != nullptr,
                        " starts an asynchronous copy to memory that is not shared");
        const Region* const region = runtime.sites.at(copy.caller).region;
        if (region != nullptr && region->written != nullptr && region->holds(copy.to, bytes)) {
            std::memset(to, region->poison, bytes);
            std::memset(region->written + (copy.to - region->begin) / 4, 0, bytes / 4);
        }
    }
    pipeline.copies.push_back(copy);
}

void commit_copies() {
    ++own_pipeline().batches;
}

void await_copies(std::size_t pending) {
    Pipeline& pipeline = own_pipeline();
    const auto is_due = [&](const StagedCopy& copy) {
        return copy.batch + pending < pipeline.batches;
    };
    for (const StagedCopy& copy : pipeline.copies) {
        if (is_due(copy)) {
            check_access({copy.to, copy.bytes, true, Strength::plain, copy.caller});
            std::memcpy(bytes_at(copy.to), copy.data.data(), copy.bytes);
        }
    }
    std::erase_if(pipeline.copies, is_due);
}

}  // namespace strand::sim
