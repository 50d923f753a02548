// The functions that g++ calls in a program compiled with -fsanitize. The
// sanitizers' own libraries are not linked.

#include <csignal>

#include "grader/sim/runtime/access.hpp"
#include "grader/sim/runtime/deferred.hpp"
#include "grader/sim/runtime/scheduler.hpp"

namespace strand::sim {
namespace {

/// Kept apart, so that accesses by the host and to local memory need no stack frame.
template <std::size_t Bytes, bool IsWrite>
[[gnu::noinline]] void check_plain(Address address, Address caller) {
    check_kernel_access({address, Bytes, IsWrite, Strength::plain, caller});
}

template <std::size_t Bytes, bool IsWrite>
[[gnu::always_inline]] inline void plain_access(const void* pointer, Address caller) {
    const Address address = address_of(pointer);
    if (mode == Mode::kernel) {
        if (!local_memory.holds(address)) {
            check_plain<Bytes, IsWrite>(address, caller);
        }
    } else if (mode == Mode::host) {
        check_host_access({address, Bytes, IsWrite, Strength::plain, caller});
    }
}

void volatile_access(const void* pointer, std::size_t bytes, bool is_write, Address caller) {
    const Access access{address_of(pointer), bytes, is_write, Strength::is_volatile, caller};
    if (mode == Mode::kernel && !local_memory.holds(access.address) && !is_write) {
        // The load follows this hook, so any turn for other threads must come before the check.
        if (poll(access.address, caller)) {
            runtime.sites.at(caller).has_spun = true;
        }
        acquire();
    }
    check_access(access);
}

constexpr const char* local_cure = "Check the lengths that go with pointers to local arrays.";

/// What the bounds sanitizer passes for an index and its type.
struct TypeDescriptor {
    std::uint16_t kind;
    std::uint16_t info;  ///< For an integer: log2 of its bits, then whether it is signed.
    char name[1];
};

struct BoundsData {
    const char* file;
    std::uint32_t line;
    std::uint32_t column;
    const TypeDescriptor* array_type;
    const TypeDescriptor* index_type;
};

}  // namespace

void check_access(const Access& access) {
    if (access.bytes == 0) {
        return;
    }
    if (mode == Mode::kernel && !local_memory.holds(access.address)) {
        check_kernel_access(access);
    } else if (mode == Mode::host) {
        check_host_access(access);
    }
}

extern "C" {

#define STRAND_SIM_HOOKS(bytes)                                    \
    void __tsan_read##bytes(const void* pointer) {                 \
        plain_access<bytes, false>(pointer, STRAND_SIM_CALLER);    \
    }                                                              \
    void __tsan_write##bytes(const void* pointer) {                \
        plain_access<bytes, true>(pointer, STRAND_SIM_CALLER);     \
    }                                                              \
    void __tsan_volatile_read##bytes(const void* pointer) {        \
        volatile_access(pointer, bytes, false, STRAND_SIM_CALLER); \
    }                                                              \
    void __tsan_volatile_write##bytes(const void* pointer) {       \
        volatile_access(pointer, bytes, true, STRAND_SIM_CALLER);  \
    }
STRAND_SIM_HOOKS(1)
STRAND_SIM_HOOKS(2)
STRAND_SIM_HOOKS(4)
STRAND_SIM_HOOKS(8)
STRAND_SIM_HOOKS(16)

void __tsan_read_range(const void* pointer, std::size_t bytes) {
    check_access({address_of(pointer), bytes, false, Strength::plain, STRAND_SIM_CALLER, true});
}

void __tsan_write_range(const void* pointer, std::size_t bytes) {
    check_access({address_of(pointer), bytes, true, Strength::plain, STRAND_SIM_CALLER, true});
}

void __tsan_vptr_update(void** pointer, void* /*table*/) {
    plain_access<sizeof(void*), true>(static_cast<void*>(pointer), STRAND_SIM_CALLER);
}

void __tsan_init() {}

void __ubsan_handle_out_of_bounds(const BoundsData* data, std::uintptr_t index) {
    if (mode != Mode::kernel) {
        return;
    }
    const unsigned unused_bits = 64 - std::min(1U << (data->index_type->info >> 1), 64U);
    const bool is_signed = (data->index_type->info & 1) != 0;
    const std::string number =
        is_signed ? text("%ld", static_cast<std::int64_t>(index << unused_bits) >> unused_bits)
                  : text("%zu", index);
    const std::string what = " uses index " + number + " in an array of type " +
                             static_cast<const char*>(data->array_type->name);
    abort_kernel(Kind::out_of_bounds, what,
                 "Check the index against the array's length, and that the "
                 "block is no larger than the array was made for.");
}

/// An access through a pointer that g++ can trace to an object too small for it.
void __ubsan_handle_type_mismatch_v1(const void* /*data*/, const void* pointer) {
    if (mode == Mode::kernel && local_memory.holds(address_of(pointer))) {
        abort_kernel(Kind::out_of_bounds, " goes outside a local array", local_cure);
    }
}

void __ubsan_handle_float_cast_overflow(const void* /*data*/, const void* /*value*/) {
    if (mode == Mode::kernel && is_new_in_launch(Topic::conversion, STRAND_SIM_CALLER)) {
        submit_note(report_on_running(
            Kind::unsupported, " converts a number to an integer type that cannot hold it",
            "A GPU gives the nearest value that fits, and the simulator does not. Clamp it "
            "first, or use __float2int_rz() and its kin."));
    }
}

/// Arm divides by zero without a fault. An instruction that faults does so until the program ends.
void __ubsan_handle_divrem_overflow(const void* /*data*/, const void* /*left*/,
                                    const void* /*right*/) {
    while (std::raise(SIGFPE) == 0) {
    }
}

[[noreturn]] void __stack_chk_fail();

[[noreturn]] void strand_sim_stack_chk_fail() {
    if (!on_device()) {
        __stack_chk_fail();
    }
    // The frames further out may be what was overwritten.
    submit({Kind::out_of_bounds, describe_running() + " has written past the end of a local array",
            local_cure, kernel_stack(STRAND_SIM_CALLER)});
    abort_kernel(cudaErrorIllegalAddress);
}

}  // extern "C"

}  // namespace strand::sim
