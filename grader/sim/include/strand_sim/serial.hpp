/// @file
/// The algorithms behind Thrust's and CUB's device-wide calls. Each runs serially but as
/// device code, so its accesses, and those of the caller's functors, are checked like any kernel's.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <strand_sim/iterators.hpp>
#include <strand_sim/sort_order.hpp>

namespace strand::sim {

/// A number of items, or a position among them.
using Count = std::ptrdiff_t;

/// The type in which CUDA 13 accumulates `Initial` and the items of `Input`.
template <class Op, class Initial, class Input>
using Accumulator = std::decay_t<std::invoke_result_t<Op&, Initial&, ValueOf<Input>&>>;

/// Calls `body()` as a kernel that deals with `count` items. It must capture by value.
template <class Body>
void launch_serial(const char* name, Count count, cudaStream_t stream, const Body& body,
                   LibraryCall library = {}) {
    BoundKernel kernel{name, &run_thread<Body>, __builtin_addressof(body), sizeof body};
    kernel.serial = true;
    kernel.library = library;
    kernel.serial_items = count > 0 ? count : 0;
    if (on_device()) {
        run_thread<Body>(kernel.body);
    } else {
        launch_bound({dim3(1), dim3(1), 0, stream}, kernel);
    }
}

/// Reduces `item(first)` to `item(last - 1)`, at least one item, as a tree. A GPU does so too, and
/// it matters: a running sum of many floats loses the digits that a tree keeps.
template <class Sum, class Item, class Op>
Sum reduce_tree(Count first, Count last, Item& item, Op& op) {
    constexpr Count leaf = 8;
    if (last - first > leaf) {
        const Count middle = first + (last - first) / 2;
        Sum left = reduce_tree<Sum>(first, middle, item, op);
        Sum right = reduce_tree<Sum>(middle, last, item, op);
        return op(left, right);
    }
    Sum sum = item(first);
    for (Count i = first + 1; i < last; ++i) {
        auto next = item(i);
        sum = op(sum, next);
    }
    return sum;
}

template <class Sum, class Item, class Op>
Sum reduce_items(Count first, Count last, Sum initial, Item item, Op& op) {
    if (last <= first) {
        return initial;
    }
    Sum rest = reduce_tree<Sum>(first, last, item, op);
    return op(initial, rest);
}

/// Reads an iterator by position.
auto reader(auto items) {
    return [items](Count index) { return value_at(items, index); };
}

/// Scans the items from `first` to `last`, starting from `carry`; it may work in place. It goes
/// tile by tile, for the accuracy of long sums and so that, as on a GPU, `op` must be associative.
template <bool Inclusive, class Sum, class In, class Out, class Op>
void scan_from(Sum carry, In input, Out output, Count first, Count last, Op& op) {
    constexpr Count tile = 256;
    for (Count start = first; start < last; start += tile) {
        Sum before_tile = carry;
        Sum in_tile = value_at(input, start);
        for (Count i = start; i < last && i < start + tile; ++i) {
            if (i > start) {
                Sum next = value_at(input, i);
                in_tile = op(in_tile, next);
            }
            const Sum before = carry;
            carry = op(before_tile, in_tile);
            at(output, i) = Inclusive ? carry : before;
        }
    }
}

template <class Sum, class In, class Out, class Op>
void scan_inclusive(In input, Out output, Count first, Count last, Op& op) {
    if (first < last) {
        const Sum head = value_at(input, first);
        at(output, first) = head;
        scan_from<true>(head, input, output, first + 1, last, op);
    }
}

/// Calls `visit(key, first, last)` for each run of equal keys. `visit` may overwrite that run.
template <class Keys, class Equal, class Visit>
void for_each_run(Keys keys, Count count, Equal& equal, Visit visit) {
    for (Count first = 0, last = 0; first < count; first = last) {
        const ValueOf<Keys> key = value_at(keys, first);
        ValueOf<Keys> previous = key;
        for (last = first + 1; last < count; ++last) {
            ValueOf<Keys> next = value_at(keys, last);
            if (!equal(previous, next)) {
                break;
            }
            previous = next;
        }
        visit(key, first, last);
    }
}

/// Writes each run's first key and the reduction of its values. Returns the number of runs.
template <class Sum, class Keys, class Values, class KeysOut, class ValuesOut, class Equal,
          class Op>
Count reduce_runs(Keys keys, Values values, Count count, KeysOut keys_out, ValuesOut values_out,
                  Equal& equal, Op& op) {
    Count runs = 0;
    const auto item = reader(values);
    for_each_run(keys, count, equal, [&](const auto& key, Count first, Count last) {
        at(values_out, runs) = reduce_tree<Sum>(first, last, item, op);
        at(keys_out, runs++) = key;
    });
    return runs;
}

void copy_items(auto input, auto output, Count first, Count last) {
    for (Count i = first; i < last; ++i) {
        at(output, i) = value_at(input, i);
    }
}

/// Sorts `keys` stably, and any `values` with them. `by` is a `RadixOrder` or a comparison.
void sort_items(Count count, auto& by, auto keys, auto... values) {
    if (count < 2) {
        return;
    }
    SortOrder order(count);
    order.sort(keys, by);
    order.apply(keys);
    (order.apply(values), ...);
}

}  // namespace strand::sim
