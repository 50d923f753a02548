// Functions of the C and C++ library, as `redirects.hpp` or the linker redirects a program's calls.

#include <cstdlib>
#include <cstring>
#include <ctime>
#include <new>
#include <strand_sim/device_functions.hpp>

#include "grader/sim/runtime/access.hpp"
#include "grader/sim/runtime/api.hpp"
#include "grader/sim/runtime/scheduler.hpp"

namespace strand::sim {
namespace {

void check_range(const void* pointer, std::size_t bytes, bool is_write, Address caller) {
    check_access({address_of(pointer), bytes, is_write, Strength::plain, caller, true});
}

/// Device code allocates in small pieces and often, so these get no mapping of their own.
constexpr std::size_t heap_margin = 64;

void* allocate_on_device(std::size_t bytes) {
    // NOLINTNEXTLINE(cppcoreguidelines-no-malloc): this is the device's malloc
    void* block = bytes < device_memory_bytes() ? std::malloc(bytes + 2 * heap_margin) : nullptr;
    if (block == nullptr) {
        return nullptr;
    }
    Region& region =
        adopt_region(address_of(block) + heap_margin, bytes, Space::global, Owner::device_heap);
    region.margin = heap_margin - 1;
    region.origin = running_stack();
    region.clear();
    return bytes_at(region.begin);
}

void free_on_device(void* pointer) {
    if (pointer == nullptr) {
        return;
    }
    Region* region = find_region(address_of(pointer));
    if (region == nullptr || region->owner != Owner::device_heap ||
        region->begin != address_of(pointer)) {
        abort_kernel(Kind::wrong_memory, " frees memory that is not from the device's heap",
                     "Free once, and only what malloc() or new in device code returned.");
    }
    settle_writes();
    runtime.sites.forget_regions();
    release_region(*region);
    std::free(bytes_at(address_of(pointer) - heap_margin));  // NOLINT(cppcoreguidelines-no-malloc)
}

/// Unchecked code uses the host's heap even while a kernel runs.
bool uses_device_heap() {
    return mode == Mode::kernel && runtime.checks;
}

}  // namespace

extern "C" {

void* strand_sim_memmove(void* to, const void* from, std::size_t bytes) {
    check_range(from, bytes, false, STRAND_SIM_CALLER);
    check_range(to, bytes, true, STRAND_SIM_CALLER);
    return std::memmove(to, from, bytes);
}

void* strand_sim_memset(void* to, int value, std::size_t bytes) {
    check_range(to, bytes, true, STRAND_SIM_CALLER);
    return std::memset(to, value, bytes);
}

/// On the device it counts cycles, in 32 bits.
std::clock_t strand_sim_clock() {
    return on_device() ? static_cast<std::int32_t>(clock64()) : std::clock();
}

// NOLINTBEGIN(cppcoreguidelines-no-malloc): these stand in for malloc and free
void* strand_sim_malloc(std::size_t bytes) {
    return uses_device_heap() ? allocate_on_device(bytes) : std::malloc(bytes);
}

void strand_sim_free(void* pointer) {
    if (mode == Mode::host && allocations.holds(address_of(pointer))) {
        submit_and_exit({Kind::wrong_memory, "the host calls free() on memory that CUDA allocated",
                         "Use cudaFree(), or cudaFreeHost() for pinned memory."});
    }
    uses_device_heap() ? free_on_device(pointer) : std::free(pointer);
}
// NOLINTEND(cppcoreguidelines-no-malloc)

void* strand_sim_new(std::size_t bytes) {
    return uses_device_heap() ? allocate_on_device(bytes) : ::operator new(bytes);
}

void strand_sim_delete(void* pointer) {
    uses_device_heap() || allocations.holds(address_of(pointer)) ? strand_sim_free(pointer)
                                                                 : ::operator delete(pointer);
}

void* __real_dlopen(const char* file, int flags);

/// NVIDIA's libraries would be missing here, or else work on a real card behind the simulator's
/// back.
void* __wrap_dlopen(const char* file, int flags) {
    for (const char* library : {"libcuda.", "libcudart.", "libnvrtc."}) {
        if (file != nullptr && std::strstr(file, library) != nullptr) {
            unsupported(text("loading %s. Instead, use the runtime API: cudaMalloc(), cudaMemcpy() "
                             "and kernel<<<blocks, threads>>>()",
                             file)
                            .c_str());
        }
    }
    return __real_dlopen(file, flags);
}

}  // extern "C"

}  // namespace strand::sim
