/// @file
/// Stand-in for `cub::DeviceHistogram`, for samples of one channel.
#pragma once

#include <algorithm>

#include "../detail/device_call.cuh"

namespace cub {

struct DeviceHistogram {
    template <class In, class Counter, class Level>
    static cudaError_t HistogramEven(void* storage, size_t& bytes, In samples, Counter* histogram,
                                     int levels, Level lower, Level upper, detail::Count width,
                                     detail::Count rows, size_t row_bytes,
                                     cudaStream_t stream = nullptr) {
        using Common = ::std::common_type_t<Level, detail::ValueOf<In>>;
        const auto bin_of = [bins = levels - 1, low = Common(lower),
                             high = Common(upper)](Common sample) -> int {
            if (!(sample >= low && sample < high)) {
                return -1;
            }
            if constexpr (::std::is_floating_point_v<Common>) {
                return min(static_cast<int>((sample - low) * (bins / (high - low))), bins - 1);
            } else {
                return (__int128_t{sample} - low) * bins / (__int128_t{high} - low);
            }
        };
        return count({name, storage, bytes, width * rows, stream}, samples,
                     {width, rows, row_bytes}, histogram, levels - 1, bin_of);
    }

    template <class In, class Counter, class Level>
    static cudaError_t HistogramRange(void* storage, size_t& bytes, In samples, Counter* histogram,
                                      int levels, const Level* edges, detail::Count width,
                                      detail::Count rows, size_t row_bytes,
                                      cudaStream_t stream = nullptr) {
        const auto bin_of = [=](Level sample) {
            const int below = ::std::upper_bound(edges, edges + levels, sample) - edges;
            return below == levels ? -1 : below - 1;
        };
        return count({name, storage, bytes, width * rows, stream}, samples,
                     {width, rows, row_bytes}, histogram, levels - 1, bin_of);
    }

    template <class In, class Counter, class Level>
    static cudaError_t HistogramEven(void* storage, size_t& bytes, In samples, Counter* histogram,
                                     int levels, Level lower, Level upper, detail::Count size,
                                     cudaStream_t stream = nullptr) {
        return HistogramEven(storage, bytes, samples, histogram, levels, lower, upper, size, 1, 0,
                             stream);
    }

    template <class In, class Counter, class Level>
    static cudaError_t HistogramRange(void* storage, size_t& bytes, In samples, Counter* histogram,
                                      int levels, const Level* edges, detail::Count size,
                                      cudaStream_t stream = nullptr) {
        return HistogramRange(storage, bytes, samples, histogram, levels, edges, size, 1, 0,
                              stream);
    }

private:
    static constexpr const char* name = "cub::DeviceHistogram";

    struct Region {
        detail::Count width;
        detail::Count rows;
        size_t row_bytes;
    };

    /// `bin_of` gives -1 for a sample that is not counted.
    template <class In, class Counter, class BinOf>
    static cudaError_t count(detail::DeviceCall call, In samples, Region region, Counter* histogram,
                             int bins, BinOf bin_of) {
        const detail::Count stride = region.row_bytes / sizeof(detail::ValueOf<In>);
        return call.run([=] {
            for (int bin = 0; bin < bins; ++bin) {
                histogram[bin] = 0;
            }
            for (detail::Count row = 0; row < region.rows; ++row) {
                for (detail::Count i = 0; i < region.width; ++i) {
                    if (const int bin = bin_of(detail::value_at(samples, row * stride + i));
                        bin >= 0) {
                        ++histogram[bin];
                    }
                }
            }
        });
    }
};

}  // namespace cub
