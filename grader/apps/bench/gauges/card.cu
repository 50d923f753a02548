// The rates and latencies of a GPU's parts, and the prices of CUB's calls, for `strand card`. Each
// reading is named by its key in a card's file.
#include <cmath>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "grader/apps/bench/gauges/gauge.hpp"
#include "grader/harness/device.cuh"
#include "grader/harness/driver.hpp"

namespace strand::gauges {
namespace {

using Word = std::uint32_t;

constexpr unsigned block_size = 256;
constexpr unsigned words_per_line = 32;

__device__ Word thread_number() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

/// Its high bits are the most random.
__device__ Word next_random(Word& state) {
    return state = state * 1664525 + 1013904223;
}

__device__ Word scrambled(Word number) {
    number = (number ^ number >> 16) * 0x45d9f3b;
    number = (number ^ number >> 16) * 0x45d9f3b;
    return number ^ number >> 16;
}

/// Keeps the compiler from dropping a result, and next to never stores it.
__device__ void keep(Word result, Word* sink) {
    if (result == 0x9e3779b9) {
        atomicAdd(sink, 1);
    }
}

__global__ void stay_idle() {}

template <class Number>
__global__ void fill_at_random(DeviceSpan<Number> numbers) {
    for (std::size_t i = thread_number(); i < numbers.size; i += gridDim.x * blockDim.x) {
        numbers[i] = static_cast<Number>(std::uint64_t{scrambled(~Word(i))} << 32 | scrambled(i));
    }
}

constexpr unsigned operations_per_round = 64;

/// Each operation is one LOP3, and needs none of the two before it.
__global__ void do_logic(unsigned rounds, Word* sink) {
    Word words[8];
    for (unsigned i = 0; i < 8; ++i) {
        words[i] = scrambled(8 * thread_number() + i);
    }
    for (unsigned round = 0; round < rounds; ++round) {
#pragma unroll
        for (unsigned i = 0; i < operations_per_round; ++i) {
            words[i % 8] ^= words[(i + 1) % 8] & ~words[(i + 3) % 8];
        }
    }
    keep(words[0] + words[1] + words[2] + words[3] + words[4] + words[5] + words[6] + words[7],
         sink);
}

/// Each operation is one IMAD, and needs the one before it.
__global__ void do_in_turn(unsigned rounds, Word* sink) {
    Word word = rounds;
    for (unsigned round = 0; round < rounds; ++round) {
#pragma unroll
        for (unsigned i = 0; i < operations_per_round; ++i) {
            word = word * word + rounds;
        }
    }
    keep(word, sink);
}

/// Links the first words of a power of two of lines into one ring, in a jumbled order.
__global__ void link_ring(DeviceSpan<Word> words) {
    const Word lines = words.size / words_per_line;
    for (Word line = thread_number(); line < lines; line += gridDim.x * blockDim.x) {
        words[line * words_per_line] = (line * 1664525 + 1013904223) % lines * words_per_line;
    }
}

/// It goes on from where it was, or it would find a large ring's lines in the cache.
__global__ void follow_ring(const Word* words, unsigned steps, Word* place) {
    Word now = *place;
    for (unsigned step = 0; step < steps; ++step) {
        now = words[now];
    }
    *place = now;
}

enum class Use { load, store, add };

/// Among the first 2^`bits` words.
template <Use What>
__global__ void use_at_random(Word* words, unsigned bits, unsigned rounds, Word* sink) {
    Word state = scrambled(thread_number());
    Word sum = 0;
#pragma unroll 8
    for (unsigned round = 0; round < rounds; ++round) {
        Word* const word = words + (next_random(state) >> (32 - bits));
        if constexpr (What == Use::load) {
            sum += *word;
        } else if constexpr (What == Use::store) {
            *word = 1;
        } else {
            atomicAdd(word, 1);
        }
    }
    keep(sum, sink);
}

/// Past L1, from a power of two of quads.
__global__ void load_from_l2(DeviceSpan<const uint4> quads, unsigned rounds, Word* sink) {
    const Word last = quads.size - 1;
    Word sum = 0;
#pragma unroll 8
    for (unsigned round = 0; round < rounds; ++round) {
        const uint4 quad = __ldcg(&quads[(thread_number() + round * 4099 * 32) & last]);
        sum += quad.x ^ quad.y ^ quad.z ^ quad.w;
    }
    keep(sum, sink);
}

/// One lane of each warp, and with a new number each time, so that nvcc can join none of them.
__global__ void add_to_one_word(unsigned rounds, Word* sink) {
    for (unsigned round = 0; round < rounds && threadIdx.x % 32 == 0; ++round) {
        atomicAdd(sink, round + 1);
    }
}

struct IsLess {
    __device__ bool operator()(Word a, Word b) const { return a < b; }
};

struct IsOdd {
    __device__ bool operator()(Word word) const { return word % 2 == 1; }
};

double attribute(cudaDeviceAttr which) {
    int value = 0;
    check_cuda(cudaDeviceGetAttribute(&value, which, 0));
    return value;
}

/// Of one call, when `calls` are queued one behind the other.
double seconds_for(const std::function<void()>& call, int calls = 1) {
    return median_seconds([&] {
               for (int i = 0; i < calls; ++i) {
                   call();
               }
               check_launch();
               check_cuda(cudaDeviceSynchronize());
           }) /
           calls;
}

/// All sizes follow from the order's, a power of two. With 2^28 bytes, a kernel takes some ms.
class CardGauge {
public:
    explicit CardGauge(std::size_t bytes)
        : bits_(static_cast<unsigned>(std::log2(bytes))),
          rounds_(std::max<std::size_t>(bytes >> 18, 1)),
          words_(bytes) {
        fill_at_random<<<blocks_, block_size>>>(words_.span());
        fill_bytes(sink_.span(), 0);
    }

    Readings measure() {
        read_attributes();
        measure_rates();
        measure_latencies();
        measure_host_calls();
        measure_library();
        return readings_;
    }

private:
    void add(const std::string& key, double seconds, double amount) {
        readings_.push_back({key, seconds, amount, ""});
    }

    void read_attributes() {
        add("processors", 1, attribute(cudaDevAttrMultiProcessorCount));
        add("cycles_per_second", 1, 1e3 * attribute(cudaDevAttrClockRate));
        add("warps_per_processor", 1, attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / 32);
        add("blocks_per_processor", 1, attribute(cudaDevAttrMaxBlocksPerMultiprocessor));
        add("shared_bytes", 1, attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor));
        add("l2_bytes", 1, attribute(cudaDevAttrL2CacheSize));
    }

    template <Use What>
    double seconds_at_random(unsigned bits, unsigned rounds) {
        return seconds_for([&] {
            use_at_random<What><<<blocks_, block_size>>>(words_.data(), bits, rounds, sink_.data());
        });
    }

    void measure_rates() {
        constexpr unsigned bits_in_l1 = 13;
        constexpr double lines_per_request = 30.1;  // 32 drawn from those 256.
        const unsigned bits_in_l2 = bits_ - 8;
        const double threads = static_cast<double>(blocks_) * block_size;
        const unsigned few = std::max(rounds_ / 2, 1U);
        add("instructions_per_second",
            seconds_for([&] { do_logic<<<blocks_, block_size>>>(4 * rounds_, sink_.data()); }),
            threads / 32 * 4 * rounds_ * operations_per_round);
        add("lines_per_second", seconds_at_random<Use::load>(bits_in_l1, 4 * rounds_),
            threads / 32 * 4 * rounds_ * lines_per_request);
        const DeviceSpan<const uint4> quads = {reinterpret_cast<const uint4*>(words_.data()),
                                               std::size_t{1} << (bits_in_l2 - 2)};
        add("l2_bytes_per_second", seconds_for([&] {
                load_from_l2<<<blocks_, block_size>>>(quads, 2 * rounds_, sink_.data());
            }),
            threads * 2 * rounds_ * sizeof(uint4));
        add("scattered_loads_per_second", seconds_at_random<Use::load>(bits_, few), threads * few);
        add("scattered_stores_per_second", seconds_at_random<Use::store>(bits_in_l2, few),
            threads * few);
        add("atomics_per_second", seconds_at_random<Use::add>(bits_in_l2, few), threads * few);
        add("contended_atomics_per_second",
            seconds_for([&] { add_to_one_word<<<blocks_, block_size>>>(few, sink_.data()); }),
            threads / 32 * few);
        const unsigned blocks = 1U << (bits_ - 6);
        add("blocks_per_second", seconds_for([&] { stay_idle<<<blocks, 32>>>(); }), blocks);
    }

    void measure_latencies() {
        add("instruction_seconds",
            seconds_for([&] { do_in_turn<<<1, 1>>>(16 * rounds_, sink_.data()); }),
            16.0 * rounds_ * operations_per_round);
        // Once round the middle ring, so that the run before has brought all of it into L2.
        const unsigned steps = 1U << (bits_ - 13);
        for (const auto& [key, bits] :
             {std::pair("l1_seconds", 12U), std::pair("l2_seconds", bits_ - 8),
              std::pair("dram_seconds", bits_ - 1)}) {
            link_ring<<<blocks_, block_size>>>(words_.span().subspan(0, std::size_t{1} << bits));
            fill_bytes(sink_.span(), 0);
            add(key,
                seconds_for([&] { follow_ring<<<1, 1>>>(words_.data(), steps, sink_.data()); }),
                steps);
        }
    }

    void measure_host_calls() {
        add("launch_seconds", seconds_for([] { stay_idle<<<1, 1>>>(); }, 200), 1);
        const auto seconds_to_allocate = [](std::size_t bytes) {
            return median_seconds([bytes] { const DeviceBuffer<char> buffer(bytes); });
        };
        const std::size_t bytes = words_.size() * sizeof(Word);
        const double usual = seconds_to_allocate(bytes / 256);
        add("small_allocation_seconds", seconds_to_allocate(4096), 1);
        add("allocation_seconds", usual, 1);
        add("allocation_bytes_per_second", std::max(seconds_to_allocate(bytes) - usual, 1e-6),
            bytes);
    }

    /// `call(storage, bytes, items)` makes `passes(items)`, each of which moves `item_bytes` an
    /// item.
    template <class Call, class Passes>
    void add_price(const std::string& name, double item_bytes, Passes passes, Call call) {
        const int many = 1 << (bits_ - 4);
        const int few = std::min(many, 1 << 15);
        std::size_t most_bytes = 0;
        check_cuda(call(nullptr, most_bytes, many));
        DeviceBuffer<char> storage(most_bytes);
        const auto seconds_on = [&](int items, int calls) {
            const auto once = [&] {
                std::size_t bytes = most_bytes;
                check_cuda(call(storage.data(), bytes, items));
            };
            return seconds_for(once, calls);
        };
        const double fixed = seconds_on(few, few < many ? 20 : 1) / passes(few);
        const double whole = seconds_on(many, few < many ? 4 : 1);
        add(name + ".seconds", fixed, 1);
        add(name + ".bytes_per_second", std::max(whole - fixed * passes(many), whole / 2),
            passes(many) * item_bytes * many);
    }

    void measure_library() {
        const std::size_t items = std::size_t{1} << (bits_ - 4);
        DeviceBuffer<std::uint64_t> keys(2 * items);
        fill_at_random<<<blocks_, block_size>>>(keys.span());
        fill_at_random<<<blocks_, block_size>>>(words_.span());
        const std::uint64_t* const keys_in = keys.data();
        std::uint64_t* const keys_out = keys.data() + items;
        const Word* const in = words_.data();
        Word* const out = words_.data() + items;
        Word* const answer = sink_.data();
        const auto one_pass = [](int) { return 1.0; };
        add_price(
            "radix_sort", 2 * 12, [](int) { return 8.0; },
            [&](void* storage, std::size_t& bytes, int count) {
                return cub::DeviceRadixSort::SortPairs(storage, bytes, keys_in, keys_out, in, out,
                                                       count);
            });
        // The passes as the model counts them.
        add_price(
            "merge_sort", 2 * 4, [](int count) { return 1 + std::log2(count / 2048.0); },
            [&](void* storage, std::size_t& bytes, int count) {
                return cub::DeviceMergeSort::SortKeysCopy(storage, bytes, in, out, count, IsLess());
            });
        add_price("scan", 2 * 4, one_pass, [&](void* storage, std::size_t& bytes, int count) {
            return cub::DeviceScan::ExclusiveSum(storage, bytes, in, out, count);
        });
        add_price("select", 1.5 * 4, one_pass, [&](void* storage, std::size_t& bytes, int count) {
            return cub::DeviceSelect::If(storage, bytes, in, out, answer, count, IsOdd());
        });
        add_price("reduce", 4, one_pass, [&](void* storage, std::size_t& bytes, int count) {
            return cub::DeviceReduce::Sum(storage, bytes, in, answer, count);
        });
    }

    unsigned bits_;  ///< Of an index into `words_`.
    unsigned rounds_;
    /// Enough to fill the card.
    unsigned blocks_ = static_cast<unsigned>(attribute(cudaDevAttrMultiProcessorCount) *
                                             attribute(cudaDevAttrMaxThreadsPerMultiProcessor)) /
                       block_size;
    DeviceBuffer<Word> words_;
    DeviceBuffer<Word> sink_{1};
    Readings readings_;
};

Readings run_case(Order& order, Context& context) {
    Readings readings;
    context.measure([&] { readings = CardGauge(order.bytes).measure(); });
    return readings;
}

}  // namespace
}  // namespace strand::gauges

int main() {
    return strand::serve(strand::gauges::run_case);
}
