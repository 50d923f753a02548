/// @file
/// The algorithms whose items depend on each other. Each runs serially as device code.
#pragma once

#include <thrust/detail/seq.h>
#include <thrust/functional.h>
#include <thrust/pair.h>

#include <cuda/functional>
#include <strand_sim/thrust/elementwise.hpp>

namespace thrust::system::cuda::detail {

// Sums, in the order and with the accumulator types that CUDA 13 uses.

template <class D, class In, class T, class Op>
T reduce(execution_policy<D>& policy, In first, In last, T initial, Op op) {
    const Count count = last - first;
    return Call(policy, "thrust::reduce").serial(count, [=]() mutable -> T {
        return strand::sim::reduce_items<Accumulator<Op, T, In>>(0, count, initial, reader(first),
                                                                 op);
    });
}

template <class D, class In, class Out, class Op>
Out inclusive_scan(execution_policy<D>& policy, In first, In last, Out output, Op op) {
    const Count count = last - first;
    Call(policy, "thrust::inclusive_scan").serial(count, [=]() mutable {
        strand::sim::scan_inclusive<ValueOf<In>>(first, output, 0, count, op);
    });
    return output + count;
}

template <class D, class In, class Out, class T, class Op>
Out inclusive_scan(execution_policy<D>& policy, In first, In last, Out output, T initial, Op op) {
    const Count count = last - first;
    Call(policy, "thrust::inclusive_scan").serial(count, [=]() mutable {
        strand::sim::scan_from<true, Accumulator<Op, T, In>>(initial, first, output, 0, count, op);
    });
    return output + count;
}

template <class D, class In, class Out, class T, class Op>
Out exclusive_scan(execution_policy<D>& policy, In first, In last, Out output, T initial, Op op) {
    const Count count = last - first;
    Call(policy, "thrust::exclusive_scan").serial(count, [=]() mutable {
        strand::sim::scan_from<false, T>(initial, first, output, 0, count, op);
    });
    return output + count;
}

template <class D, class Keys, class In, class KeysOut, class Out, class Equal, class Op>
thrust::pair<KeysOut, Out> reduce_by_key(execution_policy<D>& policy, Keys first, Keys last,
                                         In values, KeysOut keys_out, Out output, Equal equal,
                                         Op op) {
    const Count count = last - first;
    const Count runs = Call(policy, "thrust::reduce_by_key").serial(count, [=]() mutable {
        return strand::sim::reduce_runs<ValueOf<In>>(first, values, count, keys_out, output, equal,
                                                     op);
    });
    return {keys_out + runs, output + runs};
}

// Sorts. Thrust's `sort` is its `stable_sort`, on a GPU as well.

/// Whether `Less` is `Order` applied to `Key` without a conversion.
template <class Less, class Key, template <class> class Order>
inline constexpr bool orders_by =
    std::is_same_v<Less, Order<Key>> || std::is_same_v<Less, Order<void>>;

/// The radix order that does what `less` does, or else `less` itself.
template <class Key, class Less>
auto fastest_order(Less less) {
    constexpr bool ascends =
        orders_by<Less, Key, thrust::less> || orders_by<Less, Key, ::cuda::std::less>;
    constexpr bool descends =
        orders_by<Less, Key, thrust::greater> || orders_by<Less, Key, ::cuda::std::greater>;
    if constexpr (strand::sim::is_radix_key<Key> && (ascends || descends)) {
        return strand::sim::RadixOrder{descends};
    } else {
        return less;
    }
}

/// Takes the memory that a GPU would for a second copy of some arrays, though it needs none, so
/// that a program's peak memory and its use of an allocator are as they would be there.
template <class... Arrays, class D>
Scratch<char, D> reserve_copies(execution_policy<D>& policy, Count count) {
    return {policy, strand::sim::on_device() ? 0 : count * Count{(sizeof(ValueOf<Arrays>) + ...)}};
}

template <class D, class Less, class Keys, class... Values>
void sort_arrays(execution_policy<D>& policy, Count count, Less less, Keys keys, Values... values) {
    if (count > 0) {
        const auto copies = reserve_copies<Keys, Values...>(policy, count);
        using Key = ValueOf<Keys>;
        auto by = fastest_order<Key>(less);
        Call(policy, sizeof...(values) == 0 ? "thrust::sort" : "thrust::sort_by_key")
            .sorting((sizeof(Key) + ... + sizeof(ValueOf<Values>)),
                     std::is_same_v<decltype(by), Less> ? 0 : 8 * sizeof(Key))
            .serial(count, [=]() mutable { strand::sim::sort_items(count, by, keys, values...); });
    }
}

template <class D, class Keys, class Less>
void stable_sort(execution_policy<D>& policy, Keys first, Keys last, Less less) {
    sort_arrays(policy, last - first, less, first);
}

template <class D, class Keys, class Values, class Less>
void stable_sort_by_key(execution_policy<D>& policy, Keys first, Keys last, Values values,
                        Less less) {
    sort_arrays(policy, last - first, less, first, values);
}

/// As on a GPU, the unstable partition leaves the second part in reverse order.
template <bool Stable, class D, class Items, class Stencil, class Keep>
Items partition_items(execution_policy<D>& policy, Items first, Count count, Stencil stencil,
                      Keep keep) {
    const auto copies = reserve_copies<Items>(policy, count);
    return first + Call(policy, "thrust::partition").serial(count, [=]() mutable {
        Count kept = 0;
        strand::sim::SortOrder order(count);
        order.sort_by_key([&](Count i) -> Count {
            if (auto flag = value_at(stencil, i); !keep(flag)) {
                return Stable ? 1 : count - i;
            }
            ++kept;
            return 0;
        });
        order.apply(first);
        return kept;
    });
}

#define STRAND_SIM_PARTITION(algorithm, stable)                                            \
    template <class D, class Items, class Keep>                                            \
    Items algorithm(execution_policy<D>& policy, Items first, Items last, Keep keep) {     \
        return partition_items<stable>(policy, first, last - first, first, keep);          \
    }                                                                                      \
    template <class D, class Items, class Stencil, class Keep>                             \
    Items algorithm(execution_policy<D>& policy, Items first, Items last, Stencil stencil, \
                    Keep keep) {                                                           \
        return partition_items<stable>(policy, first, last - first, stencil, keep);        \
    }

STRAND_SIM_PARTITION(partition, false)
STRAND_SIM_PARTITION(stable_partition, true)

#undef STRAND_SIM_PARTITION

// The rest are Thrust's own sequential algorithms, which need no memory of their own.
#define STRAND_SIM_SEQUENTIAL(algorithm)                                           \
    template <class D, class In, class... Rest>                                    \
    auto algorithm(execution_policy<D>& policy, In first, In last, Rest... rest) { \
        return Call(policy, "thrust::" #algorithm).serial(last - first, [=] {      \
            return algorithm(thrust::seq, first, last, rest...);                   \
        });                                                                        \
    }

STRAND_SIM_SEQUENTIAL(adjacent_difference)
STRAND_SIM_SEQUENTIAL(binary_search)
STRAND_SIM_SEQUENTIAL(copy_if)
STRAND_SIM_SEQUENTIAL(count)
STRAND_SIM_SEQUENTIAL(count_if)
STRAND_SIM_SEQUENTIAL(exclusive_scan_by_key)
STRAND_SIM_SEQUENTIAL(find_if)
STRAND_SIM_SEQUENTIAL(inclusive_scan_by_key)
STRAND_SIM_SEQUENTIAL(lower_bound)
STRAND_SIM_SEQUENTIAL(max_element)
STRAND_SIM_SEQUENTIAL(merge)
STRAND_SIM_SEQUENTIAL(merge_by_key)
STRAND_SIM_SEQUENTIAL(min_element)
STRAND_SIM_SEQUENTIAL(minmax_element)
STRAND_SIM_SEQUENTIAL(remove_copy_if)
STRAND_SIM_SEQUENTIAL(remove_if)
STRAND_SIM_SEQUENTIAL(set_difference)
STRAND_SIM_SEQUENTIAL(set_intersection)
STRAND_SIM_SEQUENTIAL(set_symmetric_difference)
STRAND_SIM_SEQUENTIAL(set_union)
STRAND_SIM_SEQUENTIAL(stable_partition_copy)
STRAND_SIM_SEQUENTIAL(unique)
STRAND_SIM_SEQUENTIAL(unique_by_key)
STRAND_SIM_SEQUENTIAL(unique_by_key_copy)
STRAND_SIM_SEQUENTIAL(unique_copy)
STRAND_SIM_SEQUENTIAL(unique_count)
STRAND_SIM_SEQUENTIAL(upper_bound)

#undef STRAND_SIM_SEQUENTIAL

}  // namespace thrust::system::cuda::detail
