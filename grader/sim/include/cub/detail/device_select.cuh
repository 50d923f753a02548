/// @file
/// Stand-ins for CUB's device-wide calls that pick out items, or runs of equal ones.
#pragma once

#include "device_call.cuh"

namespace cub::detail {

/// Writes the items whose flags `keep` accepts, and their number. With `Partitions`, the others go
/// to the back of the output, in reverse order.
template <bool Partitions>
struct Selection {
    static cudaError_t Flagged(void* storage, size_t& bytes, auto input, auto flags, auto output,
                               auto selected, Count count, cudaStream_t stream = nullptr) {
        return select({name, storage, bytes, count, stream}, input, flags, output, selected,
                      ::std::identity{});
    }

    static cudaError_t If(void* storage, size_t& bytes, auto input, auto output, auto selected,
                          Count count, auto keep, cudaStream_t stream = nullptr) {
        return select({name, storage, bytes, count, stream}, input, input, output, selected, keep);
    }

protected:
    static constexpr const char* name = Partitions ? "cub::DevicePartition" : "cub::DeviceSelect";

    static cudaError_t select(DeviceCall call, auto input, auto flags, auto output, auto selected,
                              auto keep) {
        return call.run([=, count = call.count]() mutable {
            Count front = 0;
            Count back = count;
            for (Count i = 0; i < count; ++i) {
                auto flag = value_at(flags, i);
                if (const bool is_kept = static_cast<bool>(keep(flag)); is_kept || Partitions) {
                    at(output, is_kept ? front++ : --back) = value_at(input, i);
                }
            }
            at(selected, 0) = front;
        });
    }
};

struct DeviceSelect : Selection<false> {
    using Selection::Flagged;
    using Selection::If;

    static cudaError_t FlaggedIf(void* storage, size_t& bytes, auto input, auto flags, auto output,
                                 auto selected, Count count, auto keep,
                                 cudaStream_t stream = nullptr) {
        return select({name, storage, bytes, count, stream}, input, flags, output, selected, keep);
    }

    static cudaError_t Unique(void* storage, size_t& bytes, auto input, auto output, auto selected,
                              Count count, cudaStream_t stream = nullptr) {
        return UniqueByKey(storage, bytes, input, input, output, nullptr, selected, count, stream);
    }

    static cudaError_t UniqueByKey(void* storage, size_t& bytes, auto keys, auto input,
                                   auto keys_out, auto output, auto selected, Count count,
                                   cudaStream_t stream = nullptr) {
        return UniqueByKey(storage, bytes, keys, input, keys_out, output, selected, count,
                           Equality{}, stream);
    }

    template <class Keys, class In, class KeysOut, class Out, class CountOut, class Equal,
              class = ::std::enable_if_t<::std::is_class_v<Equal>>>
    static cudaError_t UniqueByKey(void* storage, size_t& bytes, Keys keys, In input,
                                   KeysOut keys_out, Out output, CountOut selected, Count count,
                                   Equal equal, cudaStream_t stream = nullptr) {
        return DeviceCall{name, storage, bytes, count, stream}.run([=]() mutable {
            Count kept = 0;
            strand::sim::for_each_run(keys, count, equal, [&](auto& key, auto first, auto) {
                if constexpr (!::std::is_null_pointer_v<Out>) {
                    at(output, kept) = value_at(input, first);
                }
                at(keys_out, kept++) = key;
            });
            at(selected, 0) = kept;
        });
    }

    // In place.

    static cudaError_t FlaggedIf(void* storage, size_t& bytes, auto data, auto flags, auto selected,
                                 Count count, auto keep, cudaStream_t stream = nullptr) {
        return FlaggedIf(storage, bytes, data, flags, data, selected, count, keep, stream);
    }

    static cudaError_t Flagged(void* storage, size_t& bytes, auto data, auto flags, auto selected,
                               Count count, cudaStream_t stream = nullptr) {
        return Flagged(storage, bytes, data, flags, data, selected, count, stream);
    }

    static cudaError_t If(void* storage, size_t& bytes, auto data, auto selected, Count count,
                          auto keep, cudaStream_t stream = nullptr) {
        return If(storage, bytes, data, data, selected, count, keep, stream);
    }
};

struct DevicePartition : Selection<true> {
    using Selection::If;

    static cudaError_t If(void* storage, size_t& bytes, auto input, auto first, auto second,
                          auto rest, auto selected, Count count, auto is_first, auto is_second,
                          cudaStream_t stream = nullptr) {
        return DeviceCall{name, storage, bytes, count, stream}.run([=]() mutable {
            Count firsts = 0;
            Count seconds = 0;
            for (Count i = 0; i < count; ++i) {
                auto item = value_at(input, i);
                if (is_first(item)) {
                    at(first, firsts++) = item;
                } else if (is_second(item)) {
                    at(second, seconds++) = item;
                } else {
                    at(rest, i - firsts - seconds) = item;
                }
            }
            at(selected, 0) = firsts;
            at(selected, 1) = seconds;
        });
    }
};

struct DeviceRunLengthEncode {
    static cudaError_t Encode(void* storage, size_t& bytes, auto input, auto keys, auto lengths,
                              auto runs, Count count, cudaStream_t stream = nullptr) {
        return encode({name, storage, bytes, count, stream}, input, lengths, runs, 1,
                      [=](auto run, auto& key, auto) { at(keys, run) = key; });
    }

    static cudaError_t NonTrivialRuns(void* storage, size_t& bytes, auto input, auto offsets,
                                      auto lengths, auto runs, Count count,
                                      cudaStream_t stream = nullptr) {
        return encode({name, storage, bytes, count, stream}, input, lengths, runs, 2,
                      [=](auto run, auto&, auto first) { at(offsets, run) = first; });
    }

private:
    static constexpr const char* name = "cub::DeviceRunLengthEncode";

    static cudaError_t encode(DeviceCall call, auto input, auto lengths, auto runs, Count shortest,
                              auto describe) {
        return call.run([=, count = call.count] {
            Count run = 0;
            Equality equal;
            strand::sim::for_each_run(input, count, equal, [&](auto& key, auto first, auto last) {
                if (last - first >= shortest) {
                    describe(run, key, first);
                    at(lengths, run++) = last - first;
                }
            });
            at(runs, 0) = run;
        });
    }
};

}  // namespace cub::detail
