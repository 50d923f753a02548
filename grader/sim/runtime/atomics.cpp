// The atomics of device code, and its other ways to wait or to stop. Only one thread runs at a
// time, so an atomic is a plain load and store with the right checks.

#include <cstring>
#include <strand_sim/device_functions.hpp>

#include "grader/sim/runtime/access.hpp"
#include "grader/sim/runtime/scheduler.hpp"

namespace strand::sim {
namespace {

// Most atomics are of four bytes, and these spare them a call of memcpy.
std::uint64_t load(Address address, unsigned bytes) {
    if (bytes == 4) {
        return *reinterpret_cast<std::uint32_t*>(address);
    }
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes_at(address), bytes);
    return bits;
}

void store(Address address, unsigned bytes, std::uint64_t bits) {
    if (bytes == 4) {
        *reinterpret_cast<std::uint32_t*>(address) = bits;
    } else {
        std::memcpy(bytes_at(address), &bits, bytes);
    }
}

/// Calls `visit(site)` wherever the running thread has just read this word.
void for_each_recent_reader(Address address, auto visit) {
    const Thread& thread = *now.thread;
    for (unsigned i = 0; i < std::min<std::size_t>(thread.reads, thread.recent_reads.size()); ++i) {
        if (const RecentRead& read = thread.recent_reads[i]; read.address / 4 == address / 4) {
            visit(*read.site);
        }
    }
}

void check_atomic(const Access& access) {
    if (mode != Mode::kernel) {
        check_access(access);
        return;
    }
    if (local_memory.holds(access.address)) {
        abort_kernel(Kind::wrong_memory, " uses an atomic on a local variable",
                     "Atomics work only on global and shared memory.");
    }
    acquire();
    check_kernel_access(access);
}

}  // namespace

std::uint64_t atomic_update(volatile void* address, unsigned bytes, AtomicOperation operation,
                            std::uint64_t a, std::uint64_t b, Scope scope) {
    const Address place = address_of(address);
    const Strength strength = scope == Scope::block ? Strength::block_atomic : Strength::atomic;
    check_atomic({place, bytes, true, strength, STRAND_SIM_CALLER, false, operation != nullptr});
    const std::uint64_t old = load(place, bytes);
    const std::uint64_t updated = operation != nullptr ? operation(old, a, b) : a;
    store(place, bytes, updated);
    if (mode == Mode::kernel) {
        // After a CAS, min, max, and, or or exchange, a stale first look does no harm. These are
        // the operations that change nothing when they are done twice.
        for_each_recent_reader(place, [&](AccessSite& site) {
            site.precedes_atomic |= operation == nullptr || operation(updated, a, b) == updated;
        });
        now.writes += load(place, bytes) != old ? 1 : 0;
        poll(old * 31 + a, STRAND_SIM_CALLER);
    }
    return old;
}

std::uint64_t atomic_load(const volatile void* address, unsigned bytes) {
    check_atomic({address_of(address), bytes, false, Strength::atomic, STRAND_SIM_CALLER});
    const std::uint64_t bits = load(address_of(address), bytes);
    if (mode == Mode::kernel) {
        poll(bits, STRAND_SIM_CALLER);
    }
    return bits;
}

void atomic_store(volatile void* address, unsigned bytes, std::uint64_t bits) {
    check_atomic({address_of(address), bytes, true, Strength::atomic, STRAND_SIM_CALLER});
    store(address_of(address), bytes, bits);
    now.writes += mode == Mode::kernel ? 1 : 0;
}

}  // namespace strand::sim

using namespace strand::sim;

void __trap() {
    thread_for("__trap()");
    abort_kernel(cudaErrorLaunchFailure);
}

void __nanosleep(unsigned /*nanoseconds*/) {
    thread_for("__nanosleep()");
    poll(0, STRAND_SIM_CALLER);
}

long long clock64() {
    // Large strides end a loop that waits for some number of cycles soon.
    static long long cycles = 0;
    return cycles += 1 << 16;
}
