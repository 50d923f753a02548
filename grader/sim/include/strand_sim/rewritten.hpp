/// \file
/// What the rewriter turns CUDA's extensions into. `grader/sim/compiler/rewriter.hpp` shows how.
#pragma once

#include <cstddef>
#include <cstdint>
#include <strand_sim/primitives.hpp>
#include <strand_sim/warp.hpp>
#include <type_traits>

namespace strand::sim {

/// Keeps the values between the chevrons for the kernel that is called next.
void configure(dim3 grid, dim3 block, std::size_t shared_bytes = 0, cudaStream_t stream = nullptr);

/// Makes the launch that was configured last a cooperative one.
void make_cooperative();

/// The error of the launch that was made last.
cudaError_t launch_error();

/// Runs a kernel as configured. `signature` is its `__PRETTY_FUNCTION__`.
void launch_configured(const BoundKernel& kernel, const char* signature);

template <class Body>
STRAND_SIM_INLINE void launch_kernel(const char* name, const char* signature, unsigned max_threads,
                                     const Body& body) {
    static_assert(sizeof(Body) <= 32764, "a kernel's parameters can take at most 32,764 bytes");
    launch_configured({name, &run_thread<Body>, &body, sizeof(Body), max_threads}, signature);
}

template <bool Expected, class... Parameters>
inline constexpr bool are_references = ((std::is_reference_v<Parameters> == Expected) && ...);

template <class... Parameters>
inline constexpr bool are_passable = (!std::is_rvalue_reference_v<Parameters> && ...);

/// The first argument of `__launch_bounds__`.
template <class... More>
constexpr unsigned launch_bound_of(unsigned max_threads, More... /*blocks_and_cluster*/) {
    static_assert(sizeof...(More) <= (STRAND_SIM_ARCH >= 900 ? 2 : 1),
                  "__launch_bounds__ takes two arguments, or three for a card of sm_90 or later");
    return max_threads;
}

/// Chooses between the bodies of a function that tests `__CUDA_ARCH__`.
constexpr bool runs_device_body() {
    return !__builtin_is_constant_evaluated() && on_device();
}

/// Ends the kernel, if one is running.
void refuse_call_from_device();

/// Begins a lambda or a call operator of the host's. Templates call these, and a library's get no
/// warning from g++.
STRAND_SIM_INLINE constexpr void enter_host_functor() {
#ifndef STRAND_SIM_UNCHECKED
    if (!__builtin_is_constant_evaluated()) {
        refuse_call_from_device();
    }
#endif
}

/// Tells a thread that runs off the end of its kernel from one that returns.
#ifdef STRAND_SIM_UNCHECKED
STRAND_SIM_INLINE void reach_end_of_kernel() noexcept {}
#else
void reach_end_of_kernel() noexcept;
#endif

/// Makes a `__device__`, `__constant__` or `__managed__` variable known.
void declare_variable(const volatile void* address, std::size_t bytes, Space space,
                      const char* name) noexcept;

/// The same for what may also be a function.
template <class Variable>
STRAND_SIM_INLINE void declare_variable(Variable& variable, Space space, const char* name) {
    if constexpr (!std::is_function_v<Variable>) {
        declare_variable(__builtin_addressof(variable), sizeof variable, space, name);
    }
}

/// A template of device variables takes its alignment from here, so each instance is declared.
template <void (*Declare)()>
struct VariableInstance {
    static inline const bool is_declared = (Declare(), true);
    static constexpr std::size_t alignment = (static_cast<void>(&is_declared), 256);
};

/// A `__shared__` variable becomes an rvalue reference, and this is the type that it was given.
template <class Type>
using Declared =
    std::conditional_t<std::is_rvalue_reference_v<Type>, std::remove_reference_t<Type>, Type>;

inline constexpr std::size_t shared_red_zone = 4096;
inline constexpr std::size_t shared_alignment = 1024;

/// A `__shared__` variable between two red zones.
template <class Variable>
struct alignas(shared_alignment) SharedStorage {
    static_assert(sizeof(Variable) <= 48 * 1024,
                  "a block can have at most 48 KB of static shared memory");
    unsigned char bytes[shared_red_zone + sizeof(Variable) + shared_red_zone];
};

/// Makes the variable in a SharedStorage known, if it is not yet.
void declare_shared(unsigned char* storage, std::size_t bytes, const char* name) noexcept;

/// Every `extern __shared__` array starts one red zone into this.
extern unsigned char dynamic_shared[];

/// In an unchecked program a `__shared__` variable is thread-local. Makes it known; returns true.
bool declare_own_shared(const volatile void* variable, std::size_t bytes) noexcept;

/// Where the `extern __shared__` arrays of such a program start, for the calling host thread.
unsigned char* own_dynamic_shared() noexcept;

/// Lets other threads run, in case the running one waits for them.
void give_way() noexcept;
inline constexpr unsigned iterations_between_pauses = 1 << 14;

/// Makes the bytes of a local variable count as unwritten.
void watch_local(const volatile void* variable, std::size_t bytes) noexcept;

/// The first value of a local number or pointer: `usual`, unless others are being tried. The
/// compiler drops the call if the variable is written before each use. `declaration` keeps it
/// from joining the calls for two variables.
[[gnu::pure]] std::uint64_t unwritten_bits(std::uint64_t usual, unsigned bytes,
                                           int declaration) noexcept;

/// Follows the declaration of a local variable that has no initializer. A debugger is better
/// served by a variable that is left alone.
template <class Variable>
STRAND_SIM_INLINE constexpr void leave_unwritten([[maybe_unused]] Variable& variable,
                                                 [[maybe_unused]] int line = __builtin_LINE()) {
#if !defined(STRAND_SIM_UNCHECKED) && !defined(STRAND_SIM_DEBUG)
    if (__builtin_is_constant_evaluated()) {
        return;
    }
    if constexpr (std::is_const_v<Variable> || std::is_volatile_v<Variable> ||
                  std::is_function_v<Variable>) {
        return;
    } else if constexpr (std::is_same_v<Variable, bool>) {
        variable = (unwritten_bits(1, 1, line) & 1) != 0;
    } else if constexpr ((std::is_arithmetic_v<Variable> || std::is_pointer_v<Variable>) &&
                         sizeof(Variable) <= 8) {
        // All ones make a NaN, which no sum hides.
        constexpr std::uint64_t usual =
            std::is_floating_point_v<Variable> ? ~0UL : 0xa7a7a7a7a7a7a7a7;
        variable = from_bits<Variable>(unwritten_bits(usual, sizeof variable, line));
    } else if constexpr (!std::is_scalar_v<Variable> && !std::is_empty_v<Variable> &&
                         std::is_trivially_default_constructible_v<Variable>) {
        watch_local(__builtin_addressof(variable), sizeof variable);
    }
#endif
}

/// The same where no statement can follow.
template <class Number>
STRAND_SIM_INLINE constexpr Number unwritten(int line = __builtin_LINE()) {
    Number number{};
    leave_unwritten(number, line);
    return number;
}

/// A thread's *path* stands for the iteration that it is in, of every enclosing loop.
struct LoopEntry {
    std::uint64_t outer_path;
    std::uint64_t* path;  ///< Where the runtime keeps it.
};

LoopEntry enter_loop() noexcept;
void next_iteration(std::uint64_t path) noexcept;
void count_iterations(unsigned count) noexcept;
void leave_loop(std::uint64_t outer_path, unsigned uncounted_iterations) noexcept;

inline constexpr unsigned iterations_counted_at_once = 256;

/// The path before a loop's first iteration. Each adds 1.
STRAND_SIM_INLINE std::uint64_t path_inside(std::uint64_t outer_path) {
    return (outer_path + 1) * 0xd1342543de82ef95 / iterations_counted_at_once *
           iterations_counted_at_once;
}

/// Tells the simulator which iteration a thread is in. Lanes run one after the other, and this is
/// how those that would run together are matched. It also lets an endless loop be noticed.
class Loop {
public:
    STRAND_SIM_INLINE constexpr Loop() {
        if (!__builtin_is_constant_evaluated()) {
            outer_ = enter_loop().outer_path;
            path_ = path_inside(outer_);
        }
    }
    STRAND_SIM_INLINE constexpr ~Loop() {
        if (!__builtin_is_constant_evaluated()) {
            leave_loop(outer_, 0);
        }
    }
    STRAND_SIM_INLINE constexpr void next() {
        if (!__builtin_is_constant_evaluated()) {
            next_iteration(++path_);
        }
    }

    /// For a loop that can have no object. Its iterations count as one when lanes are matched.
    STRAND_SIM_INLINE static constexpr void next_unmatched() {
        if (!__builtin_is_constant_evaluated()) {
            next_iteration(enter_loop().outer_path);
        }
    }

private:
    std::uint64_t outer_ = 0;
    std::uint64_t path_ = 0;
};

// A QuickLoop is for a program that never asks which lanes are furthest behind, as `__activemask()`
// does. It spares most iterations their call.
#ifdef STRAND_SIM_UNCHECKED

/// No hook sees a wait for a volatile flag here, so any long loop lets other threads run at times.
class QuickLoop {
public:
    STRAND_SIM_INLINE constexpr void next() {
        if (!__builtin_is_constant_evaluated() && --until_pause_ == 0) [[unlikely]] {
            until_pause_ = iterations_between_pauses;
            give_way();
        }
    }

private:
    unsigned until_pause_ = iterations_between_pauses;
};

#else

class QuickLoop {
public:
    STRAND_SIM_INLINE constexpr QuickLoop() {
        if (!__builtin_is_constant_evaluated()) {
            entry_ = enter_loop();
            path_ = path_inside(entry_.outer_path);
        }
    }
    STRAND_SIM_INLINE constexpr ~QuickLoop() {
        if (!__builtin_is_constant_evaluated()) {
            leave_loop(entry_.outer_path, path_ % iterations_counted_at_once);
        }
    }
    STRAND_SIM_INLINE constexpr void next() {
        if (!__builtin_is_constant_evaluated()) {
            // g++ calls no hook for what an asm stores, nor for a comparison of pointers.
            __asm__ volatile("" : "=r"(*entry_.path) : "0"(++path_));
            const void* uncounted = nullptr;
            __asm__("" : "=r"(uncounted) : "0"(path_ % iterations_counted_at_once));
            if (uncounted == nullptr) [[unlikely]] {
                count_iterations(iterations_counted_at_once);
            }
        }
    }

private:
    LoopEntry entry_{};
    std::uint64_t path_ = 0;
};

#endif

template <class Value>
concept HasOwnShift = requires(Value value) { operator<<(value, 1); } ||
                      requires(Value value) { operator>>(value, 1); };

template <class Value>
concept Shiftable = std::is_integral_v<Value> || (std::is_enum_v<Value> && !HasOwnShift<Value> &&
                                                  requires(Value value) { +value; });

/// A shift by this promotes an integer. A template could not, as it does not see a bit-field's
/// width.
struct Promote {
    STRAND_SIM_INLINE constexpr operator int() const { return 0; }
};

template <class Count>
struct ShiftCount {
    Count value;
};

/// `a << b` becomes `a << Promote() << Shift() << b`, and `a <<= b` becomes `a <<= Shift() = b`. A
/// GPU shifts all bits out where the count is the width or more; a CPU would take the count modulo
/// the width.
struct Shift {
    template <Shiftable Count>
    STRAND_SIM_INLINE constexpr ShiftCount<Count> operator=(Count count) const {
        return {count};
    }
    template <class Count>
        requires(!Shiftable<std::remove_cvref_t<Count>>)
    STRAND_SIM_INLINE constexpr Count&& operator=(Count&& count) const {
        return static_cast<Count&&>(count);
    }
};

template <class Integer>
struct Shifted {
    Integer value;

    template <class Count>
    STRAND_SIM_INLINE constexpr auto operator<<(const Count& count) const {
        if constexpr (Shiftable<Count>) {
            const auto bits = static_cast<unsigned>(count);
            return bits < 8 * sizeof(Integer) ? value << bits : 0;
        } else {
            return value << count;
        }
    }
    template <class Count>
    STRAND_SIM_INLINE constexpr auto operator>>(const Count& count) const {
        if constexpr (Shiftable<Count>) {
            constexpr unsigned width = 8 * sizeof(Integer);
            const auto bits = static_cast<unsigned>(count);
            return bits < width ? value >> bits : value >> (width - 1) >> 1;
        } else {
            return value >> count;
        }
    }
};

template <Shiftable Value>
STRAND_SIM_INLINE constexpr auto operator<<(Value value, Shift /*tag*/) {
    return Shifted<decltype(+value)>{+value};
}
template <Shiftable Value>
STRAND_SIM_INLINE constexpr auto operator>>(Value value, Shift /*tag*/) {
    return Shifted<decltype(+value)>{+value};
}

// Any other type keeps its own shifts.
#define STRAND_SIM_PASS_BY(shift, Tag)                                                \
    template <class Value>                                                            \
        requires(!Shiftable<std::remove_cvref_t<Value>>)                              \
    STRAND_SIM_INLINE constexpr Value&& operator shift(Value && value, Tag /*tag*/) { \
        return static_cast<Value&&>(value);                                           \
    }
STRAND_SIM_PASS_BY(<<, Promote)
STRAND_SIM_PASS_BY(>>, Promote)
STRAND_SIM_PASS_BY(<<, Shift)
STRAND_SIM_PASS_BY(>>, Shift)
#undef STRAND_SIM_PASS_BY

#define STRAND_SIM_SHIFT_AND_ASSIGN(shift, assign)                                      \
    template <class Value, class Count>                                                 \
    STRAND_SIM_INLINE constexpr decltype(auto) operator assign(Value&& value,           \
                                                               ShiftCount<Count> by) {  \
        using Plain = std::remove_cvref_t<Value>;                                       \
        if constexpr (std::is_integral_v<Plain> &&                                      \
                      std::is_volatile_v<std::remove_reference_t<Value>>) {             \
            const auto result = static_cast<Plain>(value shift Shift() shift by.value); \
            value = result;                                                             \
            return result;                                                              \
        } else if constexpr (std::is_integral_v<Plain>) {                               \
            return value = static_cast<Plain>(value shift Shift() shift by.value);      \
        } else {                                                                        \
            return static_cast<Value&&>(value) assign by.value;                         \
        }                                                                               \
    }
STRAND_SIM_SHIFT_AND_ASSIGN(<<, <<=)
STRAND_SIM_SHIFT_AND_ASSIGN(>>, >>=)
#undef STRAND_SIM_SHIFT_AND_ASSIGN

/// `&a[i]` becomes `&unbounded(a)[i]`: an address past the end is no fault until it is used.
template <class Indexed>
STRAND_SIM_INLINE constexpr decltype(auto) unbounded(Indexed&& indexed) {
    using Plain = std::remove_reference_t<Indexed>;
    if constexpr (std::is_array_v<Plain> || std::is_pointer_v<Plain>) {
        return +indexed;
    } else {
        return static_cast<Indexed&&>(indexed);
    }
}

}  // namespace strand::sim
