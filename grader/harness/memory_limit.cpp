// Counts allocations for MemoryLimit. The linker sends the program's own calls of malloc() and its
// kin to the __wrap_ functions here. Those of shared libraries, such as a runtime's, go uncounted.
#include "grader/harness/memory_limit.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <new>

#include "grader/harness/fault.hpp"
#include "grader/harness/interposing.hpp"

namespace strand::harness {
namespace {

const MemoryLimit* limit_in_force() {
    return probe_depth == 0 ? MemoryLimit::current.load() : nullptr;
}

std::string in_mib(double bytes) {
    const std::string digits = std::to_string(std::max(0.0, bytes) / (1 << 20));
    return digits.substr(0, digits.find('.') + 3) + " MiB";
}

[[noreturn]] void refuse(const MemoryLimit& limit, std::int64_t held, std::size_t asked) {
    ++probe_depth;  // The message needs memory too.
    const bool would_fit = std::cmp_less_equal(asked, limit.bytes - held);
    fail(Fault::limit_exceeded, "The solution holds " + in_mib(held) + " and asks for " +
                                    in_mib(asked) + " more, " +
                                    (would_fit ? "which this machine does not give it"
                                               : "but its memory limit is " + in_mib(limit.bytes)) +
                                    ". " + limit.advice);
}

void add(std::size_t bytes) {
    if (const MemoryLimit* const limit = limit_in_force()) {
        const std::int64_t held = limit->held.fetch_add(static_cast<std::int64_t>(bytes));
        if (std::cmp_greater(bytes, limit->bytes - held)) {
            refuse(*limit, held, bytes);
        }
    }
}

void subtract(std::size_t bytes) {
    if (const MemoryLimit* const limit = limit_in_force()) {
        limit->held -= static_cast<std::int64_t>(bytes);
    }
}

void* added(void* block) {
    add(malloc_usable_size(block));
    return block;
}

void* required(void* block, std::size_t asked) {
    if (block != nullptr) {
        return block;
    }
    if (const MemoryLimit* const limit = limit_in_force()) {
        refuse(*limit, limit->held, asked);
    }
    throw std::bad_alloc();
}

}  // namespace
}  // namespace strand::harness

using namespace strand::harness;

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, *-no-malloc)
extern "C" {

decltype(malloc) __real_malloc;
decltype(calloc) __real_calloc;
decltype(realloc) __real_realloc;
decltype(aligned_alloc) __real_aligned_alloc;
decltype(posix_memalign) __real_posix_memalign;
decltype(free) __real_free;
decltype(mmap) __real_mmap;
decltype(munmap) __real_munmap;

void* __wrap_malloc(std::size_t size) {
    return added(__real_malloc(size));
}

void* __wrap_calloc(std::size_t count, std::size_t size) {
    return added(__real_calloc(count, size));
}

void* __wrap_realloc(void* block, std::size_t size) {
    const std::size_t before = malloc_usable_size(block);
    void* const moved = __real_realloc(block, size);
    subtract(moved != nullptr || size == 0 ? before : 0);
    return added(moved);
}

void* __wrap_aligned_alloc(std::size_t alignment, std::size_t size) {
    return added(__real_aligned_alloc(alignment, size));
}

int __wrap_posix_memalign(void** block, std::size_t alignment, std::size_t size) {
    const int error = __real_posix_memalign(block, alignment, size);
    added(error == 0 ? *block : nullptr);
    return error;
}

void __wrap_free(void* block) {
    subtract(malloc_usable_size(block));
    __real_free(block);
}

void* __wrap_mmap(void* place, std::size_t size, int rights, int flags, int file, off_t offset) {
    void* const mapped = __real_mmap(place, size, rights, flags, file, offset);
    add(mapped != MAP_FAILED ? size : 0);
    return mapped;
}

int __wrap_munmap(void* place, std::size_t size) {
    const int status = __real_munmap(place, size);
    subtract(status == 0 ? size : 0);
    return status;
}
}

// The standard library's other forms of the two operators call these.
void* operator new(std::size_t size) {
    return required(__wrap_malloc(size), size);
}

void* operator new(std::size_t size, std::align_val_t alignment) {
    return required(added(memalign(static_cast<std::size_t>(alignment), size)), size);
}

void operator delete(void* block) noexcept {
    __wrap_free(block);
}

void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
    __wrap_free(block);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, *-no-malloc)
