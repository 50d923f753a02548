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
    if (observer != nullptr) [[unlikely]] {
        observer->note_atomic(access);
        return;
    }
    runtime.idioms.looks.clear();
    acquire();
    check_kernel_access(access);
}

/// The running thread's atomic, just after it was done.
Update update_of(Address place, unsigned bytes, std::uint64_t old, Strength strength) {
    return {place, bytes, old, load_bits(place, bytes),
            Record{runtime.timeline.time, now.reader.rank, 0, 0xf, false, strength, 0}};
}

/// Whether doing it twice differs from doing it once, with an operand that no type takes for 0.
bool can_count(AtomicOperation operation) {
    constexpr std::uint64_t operand = 0x3c3c3c3c3c3c3c3c;
    if (operation == nullptr) {
        return false;
    }
    const std::uint64_t once = operation(0, operand, operand);
    return operation(once, operand, operand) != once;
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
    const Update update = update_of(place, bytes, old, strength);
    // A CAS, min, max, and, or or exchange changes nothing when it is done twice. Nor does adding
    // 0, but that must not excuse the looks before all other additions.
    const bool counts = operation != nullptr && operation(updated, a, b) != updated;
    // Shared memory forgets its readers at each barrier.
    if (!counts && (!runtime.idioms.looks.empty() || runtime.sites.at(caller).is_shared) &&
        !can_count(operation)) {
        excuse_looks(update, operation == nullptr, caller);
    }
    if (operation == nullptr) {
        check_after_atomic_look(update, caller);
    }
    runtime.idioms.atomic_look = {};
    now.writes += update.after != old ? 1 : 0;
    poll(old * 31 + a, caller);
    runtime.idioms.last_count = counts ? update : Update();
    runtime.idioms.last_exchanger = operation == nullptr ? caller : 0;
    const bool only_reads = operation != nullptr && a == 0 && b == 0 && update.after == old;
    return only_reads ? look_atomically(place, bytes, old, caller) : old;
}

std::uint64_t use_result(std::uint64_t old) noexcept {
    if (mode == Mode::kernel && runtime.checks) {
        note_used_result();
    }
    return old;
}

std::uint64_t atomic_load(const volatile void* address, unsigned bytes) {
    const Address place = address_of(address);
    check_atomic({place, bytes, false, Strength::atomic, STRAND_SIM_CALLER});
    const std::uint64_t bits = with_atomic(place, bytes, [](auto word) { return word.load(); });
    if (mode != Mode::kernel) {
        return bits;
    }
    poll(bits * 31 + place, STRAND_SIM_CALLER);
    return runtime.checks ? look_atomically(place, bytes, bits, STRAND_SIM_CALLER) : bits;
}

void atomic_store(volatile void* address, unsigned bytes, std::uint64_t bits) {
    const Address place = address_of(address);
    check_atomic({place, bytes, true, Strength::atomic, STRAND_SIM_CALLER});
    const std::uint64_t old =
        with_atomic(place, bytes, [&](auto word) { return word.exchange(bits); });
    if (mode == Mode::kernel && runtime.checks) {
        ++now.writes;
        check_after_atomic_look(update_of(place, bytes, old, Strength::atomic), STRAND_SIM_CALLER);
    }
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
