/// @file
/// Stand-ins for CUB's device-wide sorts. Every one is stable, as CUB's are.
#pragma once

#include "device_call.cuh"

namespace cub::detail {

using strand::sim::RadixOrder;

/// Keys or values of a radix sort on their way from one buffer to another.
template <class T>
struct SortArray {
    const T* from;
    T* to;
    DoubleBuffer<T>* buffer = nullptr;  ///< Flipped once the sort has run.

    SortArray(const T* input, T* output) : from(input), to(output) {}
    SortArray(DoubleBuffer<T>& both) : from(both.Current()), to(both.Alternate()), buffer(&both) {}

    /// Without a double buffer, CUB needs room for one more copy.
    [[nodiscard]] size_t storage(Count count) const {
        return buffer == nullptr ? copy_bytes<T*>(count) : 0;
    }

    void gather(const strand::sim::SortOrder& order, Count first, Count last) const {
        for (Count i = first; i < last; ++i) {
            to[i] = from[first + order.source(i - first)];
        }
    }

    void finish(Count count) const {
        if (buffer != nullptr) {
            buffer->selector ^= 1;
        } else if (from < to + count && to < from + count) {
            strand::sim::report(
                strand::sim::Kind::race,
                "the input and the output of a CUB radix sort overlap, so its blocks overwrite "
                "items that others have yet to read. Sort into a second buffer, or use a "
                "cub::DoubleBuffer.");
        }
    }
};

/// The order of keys that a decomposer takes apart: its tuple's last item has the lowest bits.
template <class Decomposer>
struct DecomposedOrder {
    bool descending;
    Decomposer decomposer;
    int begin_bit = 0;
    int end_bit = INT_MAX;

    template <class Key>
    bool operator()(Key& a, Key& b) {
        return precedes(decomposer(a), decomposer(b));
    }

private:
    template <template <class...> class Tuple, class... Part>
    bool precedes(const Tuple<Part&...>& a, const Tuple<Part&...>& b) const {
        int lowest = 8 * (sizeof(Part) + ...);
        int order = 0;
        const auto compare = [&](auto left, auto right) {
            constexpr int width = 8 * sizeof left;
            lowest -= width;
            const RadixOrder digits{descending, ::max(begin_bit - lowest, 0),
                                    ::min(end_bit - lowest, width)};
            order = order != 0 ? order
                               : (digits(left) > digits(right)) - (digits(left) < digits(right));
        };
        [&]<size_t... Index>(::std::index_sequence<Index...> /*indices*/) {
            (compare(get<Index>(a), get<Index>(b)), ...);
        }(::std::index_sequence_for<Part...>());
        return order < 0;
    }
};

template <class Parts, class By, class Key, class... Value>
cudaError_t radix_sort(DeviceCall call, Parts segments, By by, SortArray<Key> keys,
                       SortArray<Value>... values) {
    const Count count = call.count;
    const size_t bytes = (keys.storage(count) + ... + values.storage(count));
    call.library.sorted_bytes = (sizeof(Key) + ... + sizeof(Value));
    call.library.radix_bits = ::max(::min(by.end_bit, int{8 * sizeof(Key)}) - by.begin_bit, 1);
    if (call.works(bytes) && count > 0) {
        keys.finish(count);
        (values.finish(count), ...);
    }
    const auto sort = [=](Count /*segment*/, Count first, Count last) {
        strand::sim::SortOrder order(last > first ? last - first : 0);
        By own = by;
        order.sort(keys.from + first, own);
        keys.gather(order, first, last);
        (values.gather(order, first, last), ...);
    };
    return call.run(
        [=] {
            if (count > 0) {
                segments.for_each(sort);
            }
        },
        bytes);
}

#define STRAND_SIM_LIST(...) __VA_ARGS__

/// Declares the four forms of a sort: keys or pairs, with separate or double buffers. `parameters`,
/// in parentheses, follow the count. The rest are the first arguments of `radix_sort`.
#define STRAND_SIM_FORMS(keys_name, pairs_name, parameters, ...)                                  \
    template <class Key>                                                                          \
    static cudaError_t keys_name(void* storage, size_t& bytes, const Key* keys, Key* keys_out,    \
                                 Count count, STRAND_SIM_LIST parameters,                         \
                                 cudaStream_t stream = nullptr) {                                 \
        return radix_sort(__VA_ARGS__, SortArray(keys, keys_out));                                \
    }                                                                                             \
    template <class Key>                                                                          \
    static cudaError_t keys_name(void* storage, size_t& bytes, DoubleBuffer<Key>& keys,           \
                                 Count count, STRAND_SIM_LIST parameters,                         \
                                 cudaStream_t stream = nullptr) {                                 \
        return radix_sort(__VA_ARGS__, SortArray(keys));                                          \
    }                                                                                             \
    template <class Key, class Value>                                                             \
    static cudaError_t pairs_name(void* storage, size_t& bytes, const Key* keys, Key* keys_out,   \
                                  const Value* values, Value* values_out, Count count,            \
                                  STRAND_SIM_LIST parameters, cudaStream_t stream = nullptr) {    \
        return radix_sort(__VA_ARGS__, SortArray(keys, keys_out), SortArray(values, values_out)); \
    }                                                                                             \
    template <class Key, class Value>                                                             \
    static cudaError_t pairs_name(void* storage, size_t& bytes, DoubleBuffer<Key>& keys,          \
                                  DoubleBuffer<Value>& values, Count count,                       \
                                  STRAND_SIM_LIST parameters, cudaStream_t stream = nullptr) {    \
        return radix_sort(__VA_ARGS__, SortArray(keys), SortArray(values));                       \
    }

/// Declares them in both directions. `Order` is the type that orders keys, and the last arguments
/// follow the direction in it.
#define STRAND_SIM_SORTS(Sort, name, parameters, segments, Order, ...)                           \
    STRAND_SIM_FORMS(Sort##Keys, Sort##Pairs, parameters, {name, storage, bytes, count, stream}, \
                     segments, Order{false, __VA_ARGS__})                                        \
    STRAND_SIM_FORMS(Sort##KeysDescending, Sort##PairsDescending, parameters,                    \
                     {name, storage, bytes, count, stream}, segments, Order{true, __VA_ARGS__})

template <class T>
concept Class = ::std::is_class_v<T>;

struct DeviceRadixSort {
    STRAND_SIM_SORTS(Sort, "cub::DeviceRadixSort",
                     (int begin_bit = 0, int end_bit = 8 * sizeof(Key)), OneSegment{count},
                     RadixOrder, begin_bit, end_bit)
    STRAND_SIM_SORTS(Sort, "cub::DeviceRadixSort", (Class auto parts), OneSegment{count},
                     DecomposedOrder<decltype(parts)>, parts)
    STRAND_SIM_SORTS(Sort, "cub::DeviceRadixSort", (Class auto parts, int begin_bit, int end_bit),
                     OneSegment{count}, DecomposedOrder<decltype(parts)>, parts, begin_bit, end_bit)
};

struct DeviceSegmentedRadixSort {
    STRAND_SIM_SORTS(Sort, "cub::DeviceSegmentedRadixSort",
                     (Count segments, auto begins, auto ends, int begin_bit = 0,
                      int end_bit = 8 * sizeof(Key)),
                     (Segments{segments, begins, ends}), RadixOrder, begin_bit, end_bit)
};

struct DeviceSegmentedSort {
    STRAND_SIM_SORTS(Sort, "cub::DeviceSegmentedSort", (Count segments, auto begins, auto ends),
                     (Segments{segments, begins, ends}), RadixOrder)
    STRAND_SIM_SORTS(StableSort, "cub::DeviceSegmentedSort",
                     (Count segments, auto begins, auto ends), (Segments{segments, begins, ends}),
                     RadixOrder)
};

#undef STRAND_SIM_SORTS
#undef STRAND_SIM_FORMS

struct DeviceMergeSort {
#define STRAND_SIM_SORTS(Sort)                                                                     \
    template <class Keys, class Less>                                                              \
    static cudaError_t Sort##Keys(void* storage, size_t& bytes, Keys keys, Count count, Less less, \
                                  cudaStream_t stream = nullptr) {                                 \
        return sort({name, storage, bytes, count, stream}, less, [] {}, keys);                     \
    }                                                                                              \
    static cudaError_t Sort##Pairs(void* storage, size_t& bytes, auto keys, auto values,           \
                                   Count count, auto less, cudaStream_t stream = nullptr) {        \
        return sort({name, storage, bytes, count, stream}, less, [] {}, keys, values);             \
    }                                                                                              \
    static cudaError_t Sort##KeysCopy(void* storage, size_t& bytes, auto input, auto keys,         \
                                      Count count, auto less, cudaStream_t stream = nullptr) {     \
        const auto copy = [=] { strand::sim::copy_items(input, keys, 0, count); };                 \
        return sort({name, storage, bytes, count, stream}, less, copy, keys);                      \
    }

    STRAND_SIM_SORTS(Sort)
    STRAND_SIM_SORTS(StableSort)

#undef STRAND_SIM_SORTS

    static cudaError_t SortPairsCopy(void* storage, size_t& bytes, auto keys_in, auto values_in,
                                     auto keys, auto values, Count count, auto less,
                                     cudaStream_t stream = nullptr) {
        const auto copy = [=] {
            strand::sim::copy_items(keys_in, keys, 0, count);
            strand::sim::copy_items(values_in, values, 0, count);
        };
        return sort({name, storage, bytes, count, stream}, less, copy, keys, values);
    }

private:
    static constexpr const char* name = "cub::DeviceMergeSort";

    template <class Less, class Prepare, class... Arrays>
    static cudaError_t sort(DeviceCall call, Less less, Prepare prepare, Arrays... arrays) {
        call.library.sorted_bytes = copy_bytes<Arrays...>(1);
        return call.run(
            [=, count = call.count]() mutable {
                prepare();
                strand::sim::sort_items(count, less, arrays...);
            },
            copy_bytes<Arrays...>(call.count));
    }
};

}  // namespace cub::detail
