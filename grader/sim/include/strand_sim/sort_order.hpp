/// @file
/// The sort behind Thrust's and CUB's. It orders positions, not items, in code that is compiled
/// once and is not instrumented; only reading the keys and moving the items is checked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <strand_sim/iterators.hpp>
#include <type_traits>

namespace strand::sim {

/// Which keys a radix sort takes.
template <class Key>
inline constexpr bool is_radix_key = std::is_arithmetic_v<Key> && sizeof(Key) <= 8;

/// The bits of a key that a radix sort looks at, and its direction.
struct RadixOrder {
    bool descending = false;
    int begin_bit = 0;
    int end_bit = 64;

    /// An unsigned number that sorts as `key` should.
    template <class Key>
    std::uint64_t operator()(Key key) const {
        static_assert(is_radix_key<Key>,
                      "the simulator does not support radix sorts of this type of key");
        constexpr std::uint64_t sign = std::uint64_t{1} << (8 * sizeof(Key) - 1);
        if constexpr (std::is_floating_point_v<Key>) {
            using Bits = std::conditional_t<sizeof(Key) == 4, std::uint32_t, std::uint64_t>;
            const Bits bits = key == 0 ? 0 : __builtin_bit_cast(Bits, key);  // -0 equals +0.
            return digits((bits & sign) != 0 ? static_cast<Bits>(~bits) : bits | sign);
        } else {
            return digits(static_cast<std::uint64_t>(key) + (std::is_signed_v<Key> ? sign : 0));
        }
    }

private:
    [[nodiscard]] std::uint64_t digits(std::uint64_t bits) const {
        if (end_bit <= begin_bit) {
            return 0;
        }
        return (descending ? ~bits : bits) << (64 - end_bit) >> (64 - end_bit + begin_bit);
    }
};

/// The stable order of `count` items, which can then be applied to keys and values alike.
class SortOrder {
public:
    explicit SortOrder(std::size_t count);
    SortOrder(const SortOrder&) = delete;
    SortOrder& operator=(const SortOrder&) = delete;
    ~SortOrder();

    /// Orders by `key(position)`, an unsigned 64-bit number.
    void sort_by_key(auto key) {
        for (std::size_t position = 0, count = count_; position < count; ++position) {
            set_key(position, key(position));
        }
        radix_sort();
    }

    /// Orders `keys` by a `RadixOrder`, or by a comparison. Stays in bounds even if that is no
    /// strict weak order.
    template <class Keys, class By>
    void sort(Keys keys, By& by) {
        if constexpr (std::is_same_v<std::remove_const_t<By>, RadixOrder>) {
            sort_by_key([&](std::size_t i) { return by(value_at(keys, i)); });
        } else {
            auto less = [&by, keys](std::size_t a, std::size_t b) -> bool {
                ValueOf<Keys> left = value_at(keys, a);
                ValueOf<Keys> right = value_at(keys, b);
                return by(left, right);
            };
            merge_sort(&compare<decltype(less)>, &less);
        }
    }

    /// Where the item that belongs at `position` was.
    [[nodiscard]] std::size_t source(std::size_t position) const;

    /// Puts items in order, in place, by following each cycle of the permutation.
    template <class Iterator>
    void apply(Iterator items) {
        using Value = ValueOf<Iterator>;
        begin_cycles();
        for (std::size_t start = 0, count = count_; start < count; ++start) {
            if (std::size_t from = visit(start); from != start) {
                const Value first = at(items, start);
                std::size_t hole = start;
                for (; from != start; hole = from, from = visit(hole)) {
                    const Value moved = at(items, from);
                    at(items, hole) = moved;
                }
                at(items, hole) = first;
            }
        }
    }

private:
    using Comparison = bool (*)(void* context, std::size_t a, std::size_t b);
    struct Entries;

    /// Flattened like a kernel, and for the same reason.
    template <class Less>
    [[gnu::flatten]] static bool compare(void* less, std::size_t a, std::size_t b) {
        return (*static_cast<Less*>(less))(a, b);
    }

    void set_key(std::size_t position, std::uint64_t key);
    void radix_sort();
    void merge_sort(Comparison less, void* context);
    void begin_cycles();
    /// The source of `position` the first time since begin_cycles(), and then `position` itself.
    std::size_t visit(std::size_t position);

    std::size_t count_;
    Entries* entries_;  ///< Owned. <memory> would cost every program a third of a second.
};

}  // namespace strand::sim
