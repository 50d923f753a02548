/// \file
/// What the simulator offers to the stand-ins for CUDA's libraries. Not for CUDA programs.
///
/// A finding belongs to the innermost frame outside system headers, and these headers are system
/// headers. Costs, and the earlier access of a race, know only the frames that were inlined.
#pragma once

#include <vector_types.h>

#include <cstddef>
#include <cstdint>
#include <strand_sim/qualifiers.hpp>
#include <strand_sim/runtime_types.hpp>
#include <type_traits>

namespace strand::sim {

/// The kinds of finding.
enum class Kind {
    out_of_bounds,
    wrong_memory,
    uninitialized,
    race,
    barrier,
    launch,
    leak,
    hang,
    unsupported
};

/// Records a finding at the user's line, and carries on.
void report(Kind kind, const char* message);

/// Records that `feature` is not simulated, and ends the program with status 3.
[[noreturn]] void unsupported(const char* feature);

/// Whether device code is running.
bool on_device();

/// The kinds of memory. Managed and pinned memory may be used from both sides.
enum class Space { host, pinned, managed, global, constant, shared, local };

Space space_of(const void* pointer);

/// Nothing that happens while one of these lives is checked or counted. It must not span a barrier.
class Unchecked {
public:
    Unchecked();
    Unchecked(const Unchecked&) = delete;
    Unchecked& operator=(const Unchecked&) = delete;
    ~Unchecked();

private:
    int previous_mode_;
};

/// Device code has handed these bytes to its caller, while Unchecked. No unwritten value may reach
/// the host that way either.
void note_result(const void* result, std::size_t bytes);

/// The four values between the chevrons, and whether the blocks may wait for each other.
struct LaunchShape {
    dim3 grid;
    dim3 block;
    std::size_t shared_bytes = 0;
    cudaStream_t stream = nullptr;
    bool is_cooperative = false;
};

/// What a library call costs on a GPU that its stand-in does not show.
struct LibraryCall {
    unsigned sorted_bytes = 0;  ///< Of a key and its value, if it is a sort.
    unsigned radix_bits = 0;    ///< 0 if that sort compares.
    bool allocates = false;     ///< It would get its temporary memory from cudaMalloc().
};

/// A kernel with its arguments bound.
struct BoundKernel {
    const char* name;                      ///< Must outlive the program, as a literal does.
    void (*run_thread)(const void* body);  ///< Runs the current thread.
    const void* body;
    std::size_t body_bytes;
    unsigned max_threads = 1024;  ///< From `__launch_bounds__`.
    /// One thread does the work of a library call. It is checked for bounds and initialisation
    /// and counted in bytes, but has no races, no requests and no limit on its steps.
    bool serial = false;
    std::size_t serial_items = 1;  ///< How many threads it stands for, in the counters.
    LibraryCall library = {};
};

/// Runs a kernel to its end, with all checks. An error is left for cudaGetLastError().
void launch_bound(const LaunchShape& shape, const BoundKernel& kernel);

/// As on a GPU, each thread gets a bytewise copy of the arguments and runs no destructor on it.
/// Flattening matters: g++ does not instrument structs that are passed to or returned from a call.
template <class Body>
__attribute__((flatten)) void run_thread(const void* body) {
    struct alignas(Body) Bytes {
        unsigned char data[sizeof(Body)];
    };
    if constexpr (std::is_trivially_copy_constructible_v<Body>) {
        Body copy = *static_cast<const Body*>(body);
        copy();
    } else {
        Bytes copy = *static_cast<const Bytes*>(body);
        (*reinterpret_cast<Body*>(&copy))();
    }
}

}  // namespace strand::sim

extern "C" {
extern __thread const uint3 threadIdx;
extern __thread const uint3 blockIdx;
extern __thread const uint3 blockDim;
extern __thread const uint3 gridDim;
}
extern const int warpSize;

namespace strand::sim {

/// Calls `body(i)` for each i below `count`, each in a thread of its own. Inside device code it is
/// a plain loop. It must capture by value: the host's stack is host memory.
void launch_each(const char* name, std::size_t count, auto body, cudaStream_t stream = nullptr) {
    constexpr unsigned block = 256;
    if (on_device()) {
        for (std::size_t i = 0; i < count; ++i) {
            body(i);
        }
    } else if (count > 0) {
        const auto blocks = static_cast<unsigned>((count + block - 1) / block);
        auto thread = [count, body]() mutable {
            const std::size_t i = std::size_t{blockIdx.x} * block + threadIdx.x;
            if (i < count) {
                body(i);
            }
        };
        launch_bound({dim3(blocks), dim3(block), 0, stream},
                     {name, &run_thread<decltype(thread)>, &thread, sizeof thread});
    }
}

/// The current thread's number in its block, x fastest. Its lane is this modulo 32.
STRAND_SIM_INLINE unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

/// The place of a call in the source. As a default argument it names the caller's line.
struct Site {
    constexpr Site(const char* in_file = __builtin_FILE(), int at_line = __builtin_LINE())
        : file(in_file), line(at_line) {}
    const char* file;
    int line;
};

/// Waits for every thread of a cooperative launch, and orders memory among them.
void meet_grid(Site site);

/// The new value of an atomic location, from its old one and two operands, all as raw bits.
using AtomicOperation = std::uint64_t (*)(std::uint64_t old, std::uint64_t a, std::uint64_t b);

/// Which threads an atomic or a fence is meant for.
enum class Scope { block, device };

/// One checked atomic read-modify-write of 1, 2, 4 or 8 bytes, relaxed. Returns the old bits.
/// A null `operation` exchanges. For release or acquire order, call fence() before or after.
std::uint64_t atomic_update(volatile void* address, unsigned bytes, AtomicOperation operation,
                            std::uint64_t a, std::uint64_t b = 0, Scope scope = Scope::device);
/// Returns `old`, which atomic_update() has just returned. The compiler drops the call if that
/// value is unused, and so the simulator learns which atomics draw tickets.
[[gnu::pure]] std::uint64_t use_result(std::uint64_t old) noexcept;
std::uint64_t atomic_load(const volatile void* address, unsigned bytes);
void atomic_store(volatile void* address, unsigned bytes, std::uint64_t bits);

/// `__threadfence()` or `__threadfence_block()`.
void fence(Scope scope);

}  // namespace strand::sim
