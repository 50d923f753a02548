/// \file
/// Keeps the C++ types of a call's buffers for the checker. Solutions get this with `<mpi.h>`.
#pragma once

#include <type_traits>

namespace strand::harness::mpi {

/// What a buffer holds, by its pointer's type or by an MPI datatype.
struct Element {
    enum class Kind { unknown, bytes, signed_integer, unsigned_integer, floating, container };

    Kind kind = Kind::unknown;
    int size = 0;

    bool operator==(const Element&) const = default;
};

template <class T>
constexpr Element element_of() {
    using Kind = Element::Kind;
    if constexpr (std::is_floating_point_v<T>) {
        return {Kind::floating, sizeof(T)};
    } else if constexpr (std::is_same_v<T, char>) {
        return {Kind::bytes, 1};
    } else if constexpr (std::is_integral_v<T>) {
        if (sizeof(T) > sizeof(long long)) {
            return {};  // MPI has no type for it.
        }
        return {std::is_signed_v<T> ? Kind::signed_integer : Kind::unsigned_integer, sizeof(T)};
    } else if constexpr (requires(T& object) { object.get_allocator(); }) {
        return {Kind::container};
    } else {
        return {};
    }
}

void declare_buffer(const void* address, Element element);
void forget_buffers();

/// Takes whatever a parameter of type `Void*` takes.
template <class Void>
struct TypedPointer {
    TypedPointer(Void* pointer) : address(pointer) {}

    template <class T>
        requires std::is_convertible_v<T*, Void*>
    TypedPointer(T* pointer)
        : address(pointer), element(element_of<std::remove_cv_t<std::remove_all_extents_t<T>>>()) {}

    template <class Object>
        requires(std::is_class_v<std::remove_reference_t<Object>> &&
                 std::is_convertible_v<Object, Void*>)
    TypedPointer(Object&& object)  // NOLINT(bugprone-forwarding-reference-overload): constrained.
        : address(static_cast<Object&&>(object)) {}

    Void* address;
    Element element = {};
};

template <class Parameter>
struct Argument {
    using Type = Parameter;

    static Parameter pass(Parameter value) { return value; }
};

template <class Void>
    requires std::is_void_v<Void>
struct Argument<Void*> {
    using Type = TypedPointer<Void>;

    static Void* pass(const Type& pointer) {
        declare_buffer(pointer.address, pointer.element);
        return pointer.address;
    }
};

template <class... Parameters>
struct TypedCall {
    /// Inlined, so that the call's return address lies in the solution's own line.
    [[gnu::always_inline]] int operator()(typename Argument<Parameters>::Type... arguments) const {
        const int status = function(Argument<Parameters>::pass(arguments)...);
        forget_buffers();
        return status;
    }

    int (*function)(Parameters...);
};

}  // namespace strand::harness::mpi

/// In no namespace, so that `::MPI_Send(...)` still compiles.
template <class... Parameters>
strand::harness::mpi::TypedCall<Parameters...> strand_typed(int (*function)(Parameters...)) {
    return {function};
}
