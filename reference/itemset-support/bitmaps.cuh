/// \file
/// The vertical form of itemset-support's input: a bitmap for each item, with a bit for each
/// transaction, and a list of items for each pattern.
///
///     rows        a b c           bitmaps     t0 t1 t2 t3
///         t0      1 1 0               a        1  0  1  1
///         t1      0 1 1               b        1  1  1  0
///         t2      1 1 1               a AND b  1  0  1  0     the support of {a, b} is 2
///         t3      1 0 0
///
/// One AND then tests 32 transactions, and the items that a pattern lacks cost nothing.
#pragma once

#include "api.hpp"
#include "words.cuh"

namespace strand::itemsets {

constexpr unsigned warp_size = 32;
constexpr unsigned block_size = 256;

/// How much of a bitmap each lane of a warp takes.
constexpr unsigned quads_per_lane = 3;

__device__ inline std::size_t thread_number() {
    return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

/// Hands out the scratch in aligned pieces. Given none, it only adds up how much it would take.
class Carver {
public:
    explicit Carver(Scratch scratch = {}) : scratch_(scratch) {}

    template <class T>
    DeviceSpan<T> take(std::size_t count) {
        constexpr std::size_t cache_line = 128;
        std::byte* start = scratch_.data == nullptr ? nullptr : scratch_.data + used_;
        used_ += divide_up(count * sizeof(T), cache_line) * cache_line;
        return {reinterpret_cast<T*>(start), count};
    }

    [[nodiscard]] std::size_t used() const { return used_; }

private:
    Scratch scratch_;
    std::size_t used_ = 0;
};

// ---- Transactions ----

/// All items' bitmaps, cut into tiles that a warp takes in one go. A tile holds a piece of every
/// item's bitmap, end to end. Only the last tile's pieces may be shorter. A warp always reads a
/// whole piece's length, so that much padding follows them.
struct Bitmaps {
    static constexpr unsigned tile_words = warp_size * quads_per_lane * 4;
    /// A bitmap is a whole number of sectors, the 32 bytes that memory is read and written in.
    static constexpr unsigned sector_words = 8;

    Bitmaps(Carver& scratch, std::size_t transactions, std::size_t row_bytes)
        : item_count(32 * divide_up(row_bytes, 4)),
          word_count(sector_words * divide_up(transactions, 32 * sector_words)),
          words(scratch.take<std::uint32_t>(item_count * word_count + tile_words).data) {}

    __host__ __device__ std::size_t tile_count() const { return divide_up(word_count, tile_words); }

    __device__ std::uint32_t* tile_start(std::size_t tile) const {
        return words + tile * tile_words * item_count;
    }

    __device__ unsigned piece_words(std::size_t tile) const {
        return min(word_count - tile * tile_words, std::size_t{tile_words});
    }

    /// Word `index` of an item's bitmap.
    __device__ const std::uint32_t& word(unsigned item, std::size_t index) const {
        const std::size_t tile = index / tile_words;
        return tile_start(tile)[item * piece_words(tile) + index % tile_words];
    }

    std::size_t item_count;
    std::size_t word_count;  ///< In one item's bitmap.
    std::uint32_t* words;
};

/// Mirrors a square of bits in its diagonal, by swapping ever smaller squares across it.
__device__ inline void transpose(std::uint32_t (&square)[32]) {
    std::uint32_t mask = 0x0000ffff;
#pragma unroll
    for (unsigned side = 16; side > 0; side /= 2) {
#pragma unroll
        for (unsigned pair = 0; pair < 16; ++pair) {
            const unsigned upper = pair / side * 2 * side + pair % side;
            const std::uint32_t top = square[upper];
            const std::uint32_t bottom = square[upper + side];
            if (side >= 8) {  // Whole bytes move in one instruction.
                square[upper] = __byte_perm(top, bottom, side == 16 ? 0x5410 : 0x6240);
                square[upper + side] = __byte_perm(top, bottom, side == 16 ? 0x7632 : 0x7351);
            } else {
                const std::uint32_t change = ((top >> side) ^ bottom) & mask;
                square[upper] ^= change << side;
                square[upper + side] ^= change;
            }
        }
        mask ^= mask << (side / 2);
    }
}

/// Each thread turns 32 items of 32 transactions. Eight neighbours fill a sector of each bitmap.
static __global__ void fill_bitmaps(DeviceRows transactions, Bitmaps bitmaps) {
    for (std::size_t word = thread_number(); word < Bitmaps::tile_words;
         word += std::size_t{gridDim.x} * blockDim.x) {
        bitmaps.words[bitmaps.item_count * bitmaps.word_count + word] = 0;
    }
    constexpr unsigned team = Bitmaps::sector_words;
    const std::size_t row_words = bitmaps.item_count / 32;
    const unsigned member = thread_number() % team;
    const unsigned row_word = thread_number() / team % row_words;
    const std::size_t sector = thread_number() / team / row_words;
    const std::size_t word = sector * team + member;
    if (word >= bitmaps.word_count) {
        return;
    }
    std::uint32_t square[32];
#pragma unroll
    for (unsigned bit = 0; bit < 32; ++bit) {
        const std::size_t row = 32 * word + bit;
        square[bit] = row < transactions.count ? load_word(transactions, row, row_word) : 0;
    }
    transpose(square);

    const std::size_t tile = word / Bitmaps::tile_words;
    const unsigned stride = bitmaps.piece_words(tile);
    std::uint32_t* first = bitmaps.tile_start(tile) + word % Bitmaps::tile_words;
#pragma unroll
    for (unsigned bit = 0; bit < 32; ++bit) {
        first[(32 * row_word + bit) * stride] = square[bit];
    }
}

// ---- Patterns ----

/// The first items of a pattern, in one quad. A pattern of one item lists it twice.
struct alignas(16) ItemList {
    static constexpr unsigned capacity = 7;

    std::uint16_t items[capacity];
    std::uint16_t size;  ///< `capacity + 1` if there are more, which only the row has.
};

/// Calls `visit` with each item of a row, in ascending order.
template <class Visit>
__device__ void for_each_item(const std::uint8_t* row, unsigned row_bytes, Visit visit) {
    for (unsigned byte = 0; byte < row_bytes;) {
        // A wide row is nearly all zeros, so it pays to skip them a quad at a time.
        const bool starts_quad = reinterpret_cast<std::uintptr_t>(row + byte) % sizeof(uint4) == 0;
        if (starts_quad && byte + sizeof(uint4) <= row_bytes &&
            is_zero(*reinterpret_cast<const uint4*>(row + byte))) {
            byte += sizeof(uint4);
            continue;
        }
        for (unsigned bits = row[byte]; bits != 0; bits &= bits - 1) {
            visit(8 * byte + __ffs(bits) - 1);
        }
        ++byte;
    }
}

/// Also settles the empty pattern, which has no bitmap to be counted in.
static __global__ void list_items(DeviceRows patterns, DeviceSpan<ItemList> lists,
                                  std::size_t transaction_count, DeviceSpan<support_t> supports) {
    const std::size_t pattern = thread_number();
    if (pattern >= patterns.count) {
        return;
    }
    ItemList list{};
    unsigned size = 0;
    for_each_item(patterns.row(pattern), patterns.row_bytes, [&](unsigned item) {
        if (size < ItemList::capacity) {
            list.items[size] = item;
        }
        ++size;
    });
    list.size = min(size, ItemList::capacity + 1);
    if (size == 0) {
        supports[pattern] += transaction_count;
    } else if (size == 1) {
        list.items[1] = list.items[0];
    }
    lists[pattern] = list;
}

/// The vertical form of one call's input.
struct Vertical {
    Vertical(Carver& scratch, std::size_t patterns, std::size_t transactions, std::size_t row_bytes)
        : bitmaps(scratch, transactions, row_bytes), lists(scratch.take<ItemList>(patterns)) {}

    /// There must be at least one pattern and one transaction.
    void fill(DeviceRows patterns, DeviceRows transactions, DeviceSpan<support_t> supports) const {
        const std::size_t squares = bitmaps.word_count * bitmaps.item_count / 32;
        fill_bitmaps<<<divide_up(squares, block_size), block_size>>>(transactions, bitmaps);
        check_launch();
        list_items<<<divide_up(patterns.count, block_size), block_size>>>(
            patterns, lists, transactions.count, supports);
        check_launch();
    }

    Bitmaps bitmaps;
    DeviceSpan<ItemList> lists;
};

// ---- Counting ----

/// A lane's share of a tile's transactions: a set bit means that one holds all items so far.
struct Holders {
    uint4 quads[quads_per_lane];
};

__device__ inline uint4 both(uint4 left, uint4 right) {
    return {left.x & right.x, left.y & right.y, left.z & right.z, left.w & right.w};
}

/// One lane's view of a tile. Neighbouring lanes read neighbouring quads.
class LaneTile {
public:
    __device__ LaneTile(const Bitmaps& bitmaps, std::size_t tile)
        : start_(reinterpret_cast<const uint4*>(bitmaps.tile_start(tile))),
          piece_quads_(bitmaps.piece_words(tile) / 4) {}

    /// The transactions that hold the first two items of `list`.
    __device__ Holders holders_of_prefix(const ItemList& list) const {
        Holders everyone;
#pragma unroll
        for (unsigned part = 0; part < quads_per_lane; ++part) {
            // Past the end of a short piece lie another item's bits, which must not count.
            const std::uint32_t mask = part * warp_size + lane() < piece_quads_ ? ~0U : 0;
            everyone.quads[part] = {mask, mask, mask, mask};
        }
        return narrow(narrow(everyone, list.items[0]), list.items[1]);
    }

    /// Those of `holders` that hold `item` too.
    __device__ Holders narrow(Holders holders, unsigned item) const {
        // With a 32-bit index the address is two multiply-adds, which leave the logic unit alone.
        const unsigned index = item * piece_quads_ + lane();
        const uint4* piece = start_ + index;
#pragma unroll
        for (unsigned part = 0; part < quads_per_lane; ++part) {
            holders.quads[part] = both(holders.quads[part], __ldg(piece + part * warp_size));
        }
        return holders;
    }

private:
    __device__ static unsigned lane() { return threadIdx.x % warp_size; }

    const uint4* start_;
    unsigned piece_quads_;
};

/// Narrows a prefix's `holders` to those that hold the other items of `list` too, and returns
/// `count_bits` of them. `row` gives the pattern's row, which only a long pattern needs.
template <class Tile, class Row, class CountBits>
__device__ unsigned count_holders(const Tile& tile, const Holders& holders, const ItemList& list,
                                  Row row, unsigned row_bytes, CountBits count_bits) {
    // One instruction ANDs three words, so with no test between two items the second is free.
    const auto& items = list.items;
    if (list.size <= 3) {
        return list.size == 3 ? count_bits(tile.narrow(holders, items[2])) : count_bits(holders);
    }
    Holders rest = tile.narrow(tile.narrow(holders, items[2]), items[3]);
    if (list.size == 4) {
        return count_bits(rest);
    }
#pragma unroll
    for (unsigned place = 4; place < ItemList::capacity; ++place) {
        rest = tile.narrow(rest, items[place]);
        if (list.size == place + 1) {
            return count_bits(rest);
        }
    }
    for_each_item(row(), row_bytes, [&](unsigned item) {
        if (item > items[ItemList::capacity - 1]) {
            rest = tile.narrow(rest, item);
        }
    });
    return count_bits(rest);
}

/// The sum of `value` over a whole warp, in every lane.
__device__ inline unsigned warp_sum(unsigned value) {
    constexpr unsigned all_lanes = 0xffffffff;
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(all_lanes, value);
#else
    for (unsigned distance = warp_size / 2; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(all_lanes, value, distance);
    }
    return value;
#endif
}

}  // namespace strand::itemsets
