// Code that looks alike, and is harmless in one scenario and wrong in the next. Lines are marked as
// in memory_faults.cu, where `note` asks for a note and `fine` for no finding at all.
#include <cassert>
#include <strand_sim/control.hpp>

#include "common.cuh"

// Looks before atomics.

__global__ void look_long_before(const int* scores, int* best, bool waits) {
    const int seen = *best;  // early_look, look_before_barrier, one_winner: fine
    int mine = 0;
    for (int j = 0; j < 16; ++j) {
        mine += scores[threadIdx.x * 16 + j];
    }
    if (waits) {
        __syncthreads();
    }
    if (mine > seen) {
        atomicMax(best, mine);
    }
}

void one_winner() {
    const Buffer<int> scores(64 * 16);
    check(cudaMemset(scores.data() + 5 * 16, 1, 1));
    look_long_before<<<1, 64>>>(scores, Buffer<int>(1), false);
}

template <bool Waits>
void look_early() {
    look_long_before<<<3, 64>>>(Buffer<int>(64 * 16, 37), Buffer<int>(1), Waits);
}

__global__ void look_in_rounds(int* out) {
    __shared__ int best;
    if (threadIdx.x == 0) {
        best = 0;
    }
    __syncthreads();
    for (int round = 0; round < 3; ++round) {
        const int seen = best;  // look_in_shared: fine
        __syncthreads();
        if (const int mine = round * 100 + threadIdx.x; mine > seen) {
            atomicMax(&best, mine);
        }
    }
    __syncthreads();
    out[threadIdx.x] = best;
}

template <class Word>
__global__ void compare_then_exchange(Word* best, int first, int step) {
    const int mine = first + step * global_index();
    if (mine > *best) {
        // rising_exchange, falling_exchange, volatile_exchange: race
        atomicExch(const_cast<int*>(best), mine);  // same_exchange: fine
    }
}

template <class Word, int First, int Step>
void exchange() {
    compare_then_exchange<Word><<<2, 32>>>(Buffer<int>(1), First, Step);
}

__global__ void count_by_exchange(int* count) {
    atomicExch(count, *count + 1);  // exchange_counts: race
}

__global__ void read_then_exchange(int* best) {
    if (const int mine = 1 + global_index(); mine > atomicAdd(best, 0)) {
        atomicExch(best, mine);  // atomic_look: race
    }
}

__global__ void take_turns(int* turn) {
    while (atomicAdd(turn, 0) != blockIdx.x) {
    }
    atomicExch(turn, blockIdx.x + 1);  // atomic_turns: fine
}

__global__ void put_back(volatile int* best) {
    for (int mine = 1 + global_index() * 37 % 101; mine > *best;) {
        mine = atomicExch(const_cast<int*>(best), mine);  // larger_put_back: fine
    }
}

__global__ void reserve_after_look(int* size, int* places) {
    places[threadIdx.x] = *size;  // some_add_nothing: race
    atomicAdd(size, threadIdx.x / 2 % 2);
}

__global__ void look_at_lock(volatile int* lock, int* total) {
    while (*lock != 0 || atomicExch(const_cast<int*>(lock), 1) != 0) {  // watched_lock: fine
    }
    __threadfence();
    *total += 1;
    __syncwarp(1U << threadIdx.x);
    __threadfence();
    atomicExch(const_cast<int*>(lock), 0);
}

__global__ void raise_to(int* best) {
    atomicMax_system(best, 9);
}

template <bool Swaps>
void host_looks() {
    int* best = nullptr;
    check(cudaMallocManaged(&best, sizeof(int)));
    *best = 0;
    raise_to<<<1, 1>>>(best);
    // host_look_alone: race
    int guess = *best;  // host_cas_loop: fine
    while (Swaps && !__atomic_compare_exchange_n(best, &guess, guess > 5 ? guess : 5, false,
                                                 __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
    }
    std::printf("%d\n", guess);
    check(cudaFree(best));
}

// The last block.

enum class Slip { none, no_barrier, late_fence, last_by_index, early_reset };

template <Slip With>
__global__ void sum_in_last_block(int* parts, unsigned* tickets, int* total) {
    __shared__ unsigned ticket;
    parts[global_index()] = 1;
    if (With != Slip::late_fence) {
        __threadfence();
    }
    if (With != Slip::no_barrier) {
        __syncthreads();
    }
    if (threadIdx.x == 0 && With == Slip::last_by_index) {
        atomicAdd(tickets, 1);
        ticket = blockIdx.x;
    } else if (threadIdx.x == 0) {
        ticket = atomicAdd(tickets, 1);  // early_reset: race
    }
    __threadfence();
    __syncthreads();
    for (int block = 0; ticket == gridDim.x - 1 && block < gridDim.x; ++block) {
        atomicAdd(total, parts[block * blockDim.x + threadIdx.x]);  // no_barrier, late_fence: race
    }
    if (threadIdx.x == 1 && ticket == (With == Slip::early_reset ? 1 : gridDim.x - 1)) {
        // last_by_index: race
        *tickets = 0;  // last_resets: fine
    }
}

template <Slip With>
void last_block() {
    sum_in_last_block<With><<<4, 64>>>(Buffer<int>(256), Buffer<unsigned>(1), Buffer<int>(1));
}

__global__ void append_and_measure(int* size, int* list) {
    list[atomicAdd(size, 1)] = 1;
    __syncthreads();
    if (global_index() == gridDim.x * blockDim.x - 1) {
        list[gridDim.x * blockDim.x] = *size;  // size_read_early: race
    }
}

// Values that nothing wrote.

__global__ void scan_warp_totals(int* out, int lane_wanted) {
    __shared__ int totals[32];
    if (threadIdx.x % 32 == 0) {
        totals[threadIdx.x / 32] = 1;
    }
    __syncthreads();
    // scan_past_totals: uninitialized
    int sum = totals[threadIdx.x % 32];  // scan_of_totals: note
    for (int step = 1; step < 32; step *= 2) {
        const int below = __shfl_up_sync(all_lanes, sum, step);
        sum += threadIdx.x % 32 >= step ? below : 0;
    }
    if (threadIdx.x == lane_wanted) {
        *out = sum;
    }
}

template <int Lane>
void scan_totals() {
    const Buffer<int> out(1);
    scan_warp_totals<<<1, 128>>>(out, Lane);
    out.show("sum");
}

/// Folds `use(item, is_valid, key)` over a tile that is only partly filled.
template <class Item, class Use>
__global__ void use_tile(const Item* items, int count, Item key, int* out, Use use) {
    __shared__ Item tile[32];
    if (threadIdx.x < count) {
        tile[threadIdx.x] = items[threadIdx.x];
    }
    __syncthreads();
    int found = 0;
    for (int i = 0; i < 32; ++i) {
        // is_key, is_constant, is_field, is_letter, in_range, is_large: uninitialized
        const Item item = tile[i];  // masked_tail: note
        found += use(item, i < count, key);
    }
    out[threadIdx.x] = found;
}

template <class Item, class Use>
void with_tile(Item key, Use use) {
    const Buffer<int> out(32);
    use_tile<Item><<<1, 32>>>(Buffer<Item>(32, 1), 31, key, out, use);
    out.show("found");
}

void masked_tail() {
    with_tile(7, [] __device__(int item, bool is_valid, int key) {
        return __popc(item ^ key) * static_cast<int>(is_valid);
    });
}

void is_key() {
    with_tile(0x123456789aL, [] __device__(long item, bool, long key) { return item == key; });
}

void is_constant() {
    with_tile(0, [] __device__(int item, bool, int) { return item == 123456; });
}

void is_field() {
    with_tile(0x12345,
              [] __device__(int item, bool, int key) { return (item >> 4 & 0xfffff) == key; });
}

void is_letter() {
    with_tile('N', [] __device__(char item, bool, char key) { return item == key; });
}

void in_range() {
    with_tile(0, [] __device__(int item, bool, int) { return item > 1000 && item < 1010; });
}

void is_large() {
    with_tile(1e30F, [] __device__(float item, bool, float key) { return item > key; });
}

__global__ void two_reads(const int* masked, const int* used, int* out, int mask) {
    const int first = *masked;
    const int second = *used;  // one_of_two: uninitialized
    *out = (first & mask) + second;
}

void one_of_two() {
    const Buffer<int> out(1);
    two_reads<<<1, 1>>>(Buffer<int>(1, Unwritten()), Buffer<int>(1, Unwritten()), out, 0);
    out.show("sum");
}

__global__ void double_all(const int* in, int* out) {
    // padding_fetched, padding_summed, padding_printed: uninitialized
    out[threadIdx.x] = 2 * in[threadIdx.x];  // padding_left: note
}

__global__ void add_up(const int* in, int count, int* total, bool prints) {
    int sum = 0;
    for (int i = 0; i < count; ++i) {
        sum += in[i];
    }
    *total = sum;
    if (prints) {
        printf("%d\n", in[31]);
    }
}

/// 20 items in a buffer of 32 go through two kernels and a copy.
template <int Summed, int Fetched, bool Prints = false>
void pass_on_padding() {
    const Buffer<int> in(32, Unwritten());
    const Buffer<int> doubled(32, Unwritten());
    const Buffer<int> copy(32, Unwritten());
    const Buffer<int> total(1);
    check(cudaMemset(in, 1, 20 * sizeof(int)));
    double_all<<<1, 32>>>(in, doubled);
    check(cudaMemcpy(copy, doubled, copy.bytes(), cudaMemcpyDeviceToDevice));
    add_up<<<1, 1>>>(copy, Summed, total, Prints);
    int host[32];
    check(cudaMemcpy(host, copy, Fetched * sizeof(int), cudaMemcpyDeviceToHost));
    total.show("total");
}

__global__ void use_as_index(const unsigned* index, int* out) {
    out[*index % 2] = 0;  // unwritten_index: uninitialized
}

__global__ void count_locally(int* out, int count, int cleared) {
    __align__(16) int bins[4];
    for (int i = 0; i < cleared; ++i) {
        bins[i] = 0;
    }
    for (int i = 0; i < count; ++i) {
        // local_bins: uninitialized
        ++bins[i % 4];  // local_bins_cleared: fine
    }
    __syncthreads();
    out[threadIdx.x] = bins[threadIdx.x % 4];
}

__global__ void sum_locally(const float* in, float* out, bool clears) {
    // local_sum: uninitialized
    float sum;  // local_sum_cleared: fine
    if (clears) {
        sum = 0;
    }
    for (int i = 0; i < 4; ++i) {
        sum += in[i];
    }
    *out = sum;
}

__global__ void count_from_anywhere(int* out) {
    for (int i; i < 4 && i >= 0; ++i) {  // local_counter: uninitialized
        out[i] = 1;
    }
}

template <bool Clears>
void local_sum() {
    const Buffer<float> out(1);
    sum_locally<<<1, 1>>>(Buffer<float>(4, 1), out, Clears);
    out.show("sum");
}

// Kernels that give up, and memory that outlives a test case.

__global__ void insist(int value) {
    assert(value > 0);  // ignored_assertion: launch
    if (value == 1) {
        __trap();  // ignored_trap: launch
    }
}

template <bool IsReplaced>
void keep_static() {
    static int* kept = nullptr;
    for (int round = 0; round < 2; ++round) {
        strand::sim::begin_case();
        if (kept == nullptr || IsReplaced) {
            // static_replaced: leak
            check(cudaMallocHost(&kept, sizeof(int)));  // static_kept: fine
        }
        strand::sim::end_case();
    }
}

int main(int count, char** arguments) {
    using Ints = Buffer<int>;
    return run_scenario(
        count, arguments,
        {{"early_look", look_early<false>},
         {"look_before_barrier", look_early<true>},
         SCENARIO(one_winner),
         {"look_in_shared", [] { look_in_rounds<<<1, 64>>>(Ints(64)); }},
         {"rising_exchange", exchange<int, 1, 1>},
         {"falling_exchange", exchange<int, 100, -1>},
         {"volatile_exchange", exchange<volatile int, 100, -1>},
         {"same_exchange", exchange<int, 1, 0>},
         {"exchange_counts", [] { count_by_exchange<<<1, 2>>>(Ints(1)); }},
         {"atomic_look", [] { read_then_exchange<<<2, 32>>>(Ints(1)); }},
         {"atomic_turns", [] { take_turns<<<8, 1>>>(Ints(1)); }},
         {"larger_put_back", [] { put_back<<<2, 32>>>(Ints(1)); }},
         {"some_add_nothing", [] { reserve_after_look<<<1, 8>>>(Ints(1), Ints(8)); }},
         {"watched_lock", [] { look_at_lock<<<3, 8>>>(Ints(1), Ints(1)); }},
         {"host_cas_loop", host_looks<true>},
         {"host_look_alone", host_looks<false>},
         {"last_resets", last_block<Slip::none>},
         {"no_barrier", last_block<Slip::no_barrier>},
         {"late_fence", last_block<Slip::late_fence>},
         {"last_by_index", last_block<Slip::last_by_index>},
         {"early_reset", last_block<Slip::early_reset>},
         {"size_read_early", [] { append_and_measure<<<2, 32>>>(Ints(1), Ints(65)); }},
         {"scan_of_totals", scan_totals<3>},
         {"scan_past_totals", scan_totals<4>},
         SCENARIO(masked_tail),
         SCENARIO(is_key),
         SCENARIO(is_constant),
         SCENARIO(is_field),
         SCENARIO(is_letter),
         SCENARIO(in_range),
         SCENARIO(is_large),
         SCENARIO(one_of_two),
         {"padding_left", pass_on_padding<20, 20>},
         {"padding_fetched", pass_on_padding<20, 21>},
         {"padding_summed", pass_on_padding<21, 20>},
         {"padding_printed", pass_on_padding<20, 20, true>},
         {"unwritten_index",
          [] { use_as_index<<<1, 1>>>(Buffer<unsigned>(1, Unwritten()), Ints(2)); }},
         {"local_bins", [] { count_locally<<<1, 32>>>(Ints(32), 8, 3); }},
         {"local_bins_cleared", [] { count_locally<<<1, 32>>>(Ints(32), 8, 4); }},
         {"local_sum", local_sum<false>},
         {"local_sum_cleared", local_sum<true>},
         {"local_counter", [] { count_from_anywhere<<<1, 1>>>(Ints(4)); }},
         {"ignored_assertion", [] { insist<<<1, 1>>>(0); }},
         {"ignored_trap", [] { insist<<<1, 1>>>(1); }},
         {"static_kept", keep_static<false>},
         {"static_replaced", keep_static<true>}});
}
