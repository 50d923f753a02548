// The functions that g++ calls in a program compiled with -fsanitize. The
// sanitizers' own libraries are not linked.

#include <csignal>

#include "grader/sim/runtime/access.hpp"
#include "grader/sim/runtime/deferred.hpp"
#include "grader/sim/runtime/scheduler.hpp"
#include "grader/sim/runtime/trials.hpp"

namespace strand::sim {
namespace {

/// Set before any constructor runs.
constinit bool has_instrumented_code = false;

// Nearly all of a checked run's time passes in the next functions. Each leaves whatever is rare to
// another by a tail call, and so needs no stack frame.

template <std::size_t Bytes, bool IsWrite>
[[gnu::noinline]] void check_in_general(Address address, Address caller) {
    check_access({address, Bytes, IsWrite, Strength::plain, caller});
}

template <std::size_t Bytes>
unsigned mask_in_word(Address address) {
    return Bytes < 4 ? ((1U << Bytes) - 1) << address % 4 : 0xf;
}

template <std::size_t Bytes, bool IsWrite, bool IsShared>
[[gnu::always_inline]] inline void count_checked(Address address, AccessSite& site) {
    if constexpr (IsWrite) {
        ++now.writes;
        runtime.counters.kernel_bytes_written += IsShared ? 0 : Bytes;
    } else {
        site.last_read = address;
        site.last_reader = now.reader;
        runtime.counters.kernel_bytes_read += IsShared ? 0 : Bytes;
    }
    if constexpr (IsShared && !IsWrite) {
        now.trail += address;  // The steps of these, the commonest, are taken from their tallies.
    } else {
        note_work(address);
    }
    count_access(site, address, Bytes, IsShared, IsWrite);
}

/// Whether this is a read of a tile that some thread has read since the last barrier, and found
/// written.
template <std::size_t Bytes>
[[gnu::always_inline]] inline bool is_repeated_read(Address address, const AccessSite& site) {
    // The rotation makes a misaligned offset huge.
    const std::size_t element = std::rotr(address - site.begin, std::countr_zero(Bytes));
    if (element >= site.tile_elements) [[unlikely]] {
        return false;
    }
    const std::size_t first = Bytes < 4 ? (address - site.begin) / 4 : element * (Bytes / 4);
    const unsigned mask = mask_in_word<Bytes>(address);
#pragma GCC unroll 4
    for (std::size_t word = 0; word < (Bytes + 3) / 4; ++word) {
        const Record& known = site.records[first + word];
        if (known.time < now.reader.epoch || !is_plain_read_of(known, mask)) [[unlikely]] {
            return false;
        }
    }
    return true;
}

/// Checks and counts an access within its site's region. `Glance` looks at first records only.
/// What it has done to the shadow before it passes an access on does no harm when done again.
template <std::size_t Bytes, bool IsWrite, bool IsShared, bool Glance>
[[gnu::noinline]] void check_in_region(Address address, AccessSite& site) {
    constexpr std::size_t words = (Bytes + 3) / 4;
    const std::size_t first = (address - site.begin) / 4;
    const unsigned mask = mask_in_word<Bytes>(address);
    if (std::uint8_t* const written = site.written; IsShared || written != nullptr) {
#pragma GCC unroll 4
        for (std::size_t word = 0; word < words; ++word) {
            if (IsWrite) {
                mark_stored(written[first + word], mask);
            } else if ((written[first + word] & mask * 0x11) != mask) [[unlikely]] {
                return check_in_general<Bytes, IsWrite>(address, site.caller);
            }
        }
    }
    if (now.tracks_races) [[likely]] {
        const Record access{
            runtime.timeline.time, now.reader.rank, site.number, mask, IsWrite, Strength::plain, 0};
#pragma GCC unroll 4
        for (std::size_t word = 0; word < words; ++word) {
            Record& known = site.records[first + word];
            if constexpr (Glance) {
                if (!track_at_a_glance(known, access, IsShared)) [[unlikely]] {
                    return check_in_region<Bytes, IsWrite, IsShared, false>(address, site);
                }
            } else if (!track_simply(known, site.region->words, access, IsShared)) {
                return check_in_general<Bytes, IsWrite>(address, site.caller);
            }
        }
    }
    count_checked<Bytes, IsWrite, IsShared>(address, site);
}

template <std::size_t Bytes, bool IsWrite>
[[gnu::noinline]] void check_elsewhere(Address address, Address caller) {
    if (mode == Mode::host) {
        if (needs_closer_look(address, IsWrite)) {
            check_in_general<Bytes, IsWrite>(address, caller);
        }
    } else if (!local_memory.holds(address) || (!IsWrite && *bytes_at(address) == poison_byte)) {
        check_in_general<Bytes, IsWrite>(address, caller);
    } else if (IsWrite) {
        __builtin_memset(marks_of_local(address), 0, Bytes);
    }
}

template <std::size_t Bytes, bool IsWrite>
[[gnu::always_inline]] inline void plain_access(const void* pointer, Address caller) {
    const Address address = address_of(pointer);
    if (mode != Mode::kernel) [[unlikely]] {
        return check_elsewhere<Bytes, IsWrite>(address, caller);
    }
    AccessSite& site = runtime.sites.likely_at(caller);
    if (site.caller != caller) [[unlikely]] {
        return check_elsewhere<Bytes, IsWrite>(address, caller);
    }
    if (!IsWrite && is_repeated_read<Bytes>(address, site)) [[likely]] {
        return count_checked<Bytes, false, true>(address, site);
    }
    if (address - site.begin >= site.quick_offsets ||
        address % std::min<std::size_t>(Bytes, 8) != 0 || (IsWrite && now.has_unsettled_writes))
        [[unlikely]] {
        return check_elsewhere<Bytes, IsWrite>(address, caller);
    }
    // The bytes of a word are mostly different threads', each with a record of its own.
    if (site.is_shared) {
        return check_in_region<Bytes, IsWrite, true, Bytes >= 4>(address, site);
    }
    if (site.records != nullptr) {
        return check_in_region<Bytes, IsWrite, false, Bytes >= 4>(address, site);
    }
    note_work(address);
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

bool is_instrumented() {
    return has_instrumented_code;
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
    // Each thread begins by copying its arguments.
    if (address_of(pointer) == local_memory.begin) {
        return;
    }
    check_access({address_of(pointer), bytes, false, Strength::plain, STRAND_SIM_CALLER, true});
}

void __tsan_write_range(const void* pointer, std::size_t bytes) {
    check_access({address_of(pointer), bytes, true, Strength::plain, STRAND_SIM_CALLER, true});
}

void __tsan_vptr_update(void** pointer, void* /*table*/) {
    plain_access<sizeof(void*), true>(static_cast<void*>(pointer), STRAND_SIM_CALLER);
}

void __tsan_init() {
    has_instrumented_code = true;
}

// The operands of each comparison, which tell a trial what values are worth trying.
#define STRAND_SIM_COMPARISON(name, Value)                          \
    void __sanitizer_cov_trace_##name(Value a, Value b) {           \
        if (runtime.unwritten.notes_comparisons) [[unlikely]] {     \
            note_comparison(to_bits(a), to_bits(b), sizeof(Value)); \
        }                                                           \
    }
#define STRAND_SIM_COMPARISONS(bytes, Value) \
    STRAND_SIM_COMPARISON(cmp##bytes, Value) STRAND_SIM_COMPARISON(const_cmp##bytes, Value)
STRAND_SIM_COMPARISONS(1, std::uint8_t)
STRAND_SIM_COMPARISONS(2, std::uint16_t)
STRAND_SIM_COMPARISONS(4, std::uint32_t)
STRAND_SIM_COMPARISONS(8, std::uint64_t)
STRAND_SIM_COMPARISON(cmpf, float)
STRAND_SIM_COMPARISON(cmpd, double)

/// `cases` has their number, their width in bits, and then their values.
void __sanitizer_cov_trace_switch(std::uint64_t value, const std::uint64_t* cases) {
    for (std::uint64_t i = 0; runtime.unwritten.notes_comparisons && i < cases[0]; ++i) {
        note_comparison(value, cases[2 + i], cases[1] / 8);
    }
}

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
