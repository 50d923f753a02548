// The atomics of device code, and its other ways to wait or to stop. In a checked program only one
// thread runs at a time, so an atomic is a plain load and store with the right checks.

#include <atomic>
#include <strand_sim/device_functions.hpp>

#include "grader/sim/runtime/access.hpp"
#include "grader/sim/runtime/scheduler.hpp"

namespace strand::sim {
namespace {

/// Calls `use` with a std::atomic_ref for the value of 1, 2, 4 or 8 bytes at `address`.
std::uint64_t with_atomic(Address address, unsigned bytes, auto use) {
    switch (bytes) {
        case 1:
            return use(std::atomic_ref(*reinterpret_cast<std::uint8_t*>(address)));
        case 2:
            return use(std::atomic_ref(*reinterpret_cast<std::uint16_t*>(address)));
        case 4:
            return use(std::atomic_ref(*reinterpret_cast<std::uint32_t*>(address)));
        default:
            return use(std::atomic_ref(*reinterpret_cast<std::uint64_t*>(address)));
    }
}

/// A real atomic, as other processors are at work. One that changes nothing may be a way to wait.
std::uint64_t update_unchecked(Address place, unsigned bytes, AtomicOperation operation,
                               std::uint64_t a, std::uint64_t b, Address caller) {
    return with_atomic(place, bytes, [&](auto word) {
        for (auto old = word.load();;) {
            const decltype(old) updated = operation != nullptr ? operation(old, a, b) : a;
            if (updated == old) {
                if (mode == Mode::kernel) {
                    poll(old * 31 + a + place, caller);
                }
                return old;
            }
            if (word.compare_exchange_weak(old, updated)) {
                return old;
            }
        }
    });
}

void check_atomic(const Access& access) {
    if (mode != Mode::kernel || !runtime.checks) {
        check_access(access);
        return;
    }
    if (local_memory.holds(access.address)) {
        abort_kernel(Kind::wrong_memory, " uses an atomic on a local variable",
                     "Atomics work only on global and shared memory.");
    }
    runtime.idioms.looks.clear();
    acquire();
    check_kernel_access(access);
}

}  // namespace

std::uint64_t atomic_update(volatile void* address, unsigned bytes, AtomicOperation operation,
                            std::uint64_t a, std::uint64_t b, Scope scope) {
    const Address place = address_of(address);
    const Address caller = STRAND_SIM_CALLER;
    if (!runtime.checks) {
        return update_unchecked(place, bytes, operation, a, b, caller);
    }
    const Strength strength = scope == Scope::block ? Strength::block_atomic : Strength::atomic;
    check_atomic({place, bytes, true, strength, caller, false, operation != nullptr});
    const std::uint64_t old = load_bits(place, bytes);
    const std::uint64_t updated = operation != nullptr ? operation(old, a, b) : a;
    store_bits(place, bytes, updated);
    if (mode != Mode::kernel) {
        return old;
    }
    const Update update{place, bytes, old, load_bits(place, bytes),
                        Record{runtime.timeline.time, now.reader.rank, 0, 0xf, false, strength, 0}};
    // A CAS, min, max, and, or or exchange changes nothing when it is done twice.
    const bool counts = operation != nullptr && operation(updated, a, b) != updated;
    // Shared memory forgets its readers at each barrier.
    if (!counts && (!runtime.idioms.looks.empty() || runtime.sites.at(caller).is_shared)) {
        excuse_looks(update, operation == nullptr, caller);
    }
    now.writes += update.after != old ? 1 : 0;
    poll(old * 31 + a, caller);
    runtime.idioms.last_count = counts ? update : Update();
    return old;
}

std::uint64_t use_result(std::uint64_t old) noexcept {
    if (mode == Mode::kernel && runtime.checks) {
        draw_ticket();
    }
    return old;
}

std::uint64_t atomic_load(const volatile void* address, unsigned bytes) {
    const Address place = address_of(address);
    check_atomic({place, bytes, false, Strength::atomic, STRAND_SIM_CALLER});
    const std::uint64_t bits = with_atomic(place, bytes, [](auto word) { return word.load(); });
    if (mode == Mode::kernel) {
        poll(bits * 31 + place, STRAND_SIM_CALLER);
    }
    return bits;
}

void atomic_store(volatile void* address, unsigned bytes, std::uint64_t bits) {
    check_atomic({address_of(address), bytes, true, Strength::atomic, STRAND_SIM_CALLER});
    with_atomic(address_of(address), bytes, [&](auto word) { return word.exchange(bits); });
    now.writes += mode == Mode::kernel ? 1 : 0;
}

}  // namespace strand::sim

using namespace strand::sim;

void __trap() {
    thread_for("__trap()");
    abort_kernel(Kind::launch, " calls __trap()",
                 "That ends the kernel, and every later call returns cudaErrorLaunchFailure.",
                 nullptr, cudaErrorLaunchFailure);
}

void __nanosleep(unsigned /*nanoseconds*/) {
    thread_for("__nanosleep()");
    poll(0, STRAND_SIM_CALLER);
}

long long clock64() {
    // Large strides end a loop that waits for some number of cycles soon.
    thread_local long long cycles = 0;
    return cycles += 1 << 16;
}
