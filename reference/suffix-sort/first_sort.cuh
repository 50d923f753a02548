/// \file
/// One radix sort by as many letters as 64 bits hold: 21 of DNA with N in it. Plain DNA gets 24.
#pragma once

#include <thrust/transform_reduce.h>

#include <algorithm>
#include <bit>
#include <cub/device/device_radix_sort.cuh>

#include "groups.cuh"

namespace strand::suffix_sort {

/// A set of letters, with bit 0 for 'A'.
using LetterSet = std::uint32_t;

struct SetOfLetter {
    __host__ __device__ LetterSet operator()(std::uint8_t letter) const {
        return LetterSet{1} << (letter - 'A');
    }
};

struct Union {
    __host__ __device__ LetterSet operator()(LetterSet a, LetterSet b) const { return a | b; }
};

/// Numbers the letters that occur from 0. No code is spent on the end of the text, which would
/// cost DNA a third bit: a key is padded with the smallest letter instead.
struct Packing {
    LetterSet alphabet;
    Position letter_bits;
    Position key_letters;

    [[nodiscard]] Position key_bits() const { return key_letters * letter_bits; }

    [[nodiscard]] __device__ Key code(std::uint8_t letter) const {
        return __popc(alphabet & (SetOfLetter()(letter) - 1));
    }
};

inline Packing choose_packing(Text text, Scratch& scratch) {
    const LetterSet alphabet =
        thrust::transform_reduce(without_waiting(scratch), text.data, text.data + text.size,
                                 SetOfLetter(), LetterSet{0}, Union());
    const Position highest_code = std::max(std::popcount(alphabet) - 1, 1);
    const Position letter_bits = std::bit_width(highest_code);
    // After 24 bases only repeats are tied. Eight more would cost two passes, and part few of them.
    return {alphabet, letter_bits, letter_bits == 2 ? 24 : 64 / letter_bits};
}

/// Lists the suffixes from the shortest to the longest, each with its key.
inline void list_with_keys(Text text, Packing packing, DeviceSpan<Position> suffixes,
                           DeviceSpan<Key> keys, Scratch& scratch) {
    // Packing the text once lets every key be cut out of two words.
    const ScratchArray<Key> word_array(scratch, divide_up(text.size, packing.key_letters) + 1);
    const auto words = word_array.span();
    for_each_index(words.size, [=] __device__(Position index) {
        const Position first = index * packing.key_letters;
        Key word = 0;
        for (Position at = first; at < first + packing.key_letters; ++at) {
            word = word << packing.letter_bits | (at < text.size ? packing.code(text[at]) : 0);
        }
        words[index] = word;
    });

    const Position key_bits = packing.key_bits();
    for_each_index(text.size, [=] __device__(Position row) {
        const Position suffix = text.size - 1 - row;
        const Position index = suffix / packing.key_letters;
        const Position shift = suffix % packing.key_letters * packing.letter_bits;
        const Key rest = shift == 0 ? 0 : words[index + 1] >> (key_bits - shift);
        suffixes[row] = suffix;
        keys[row] = (words[index] << shift | rest) & ~Key{0} >> (64 - key_bits);
    });
}

/// A stable sort by the low `bits` of the keys, which Thrust does not offer. Passes go back and
/// forth between `keys` and `spare_keys`: the result is the one that holds them at the end.
inline const Key* sort_by_low_bits(Key* keys, Key* spare_keys, Position bits,
                                   DeviceSpan<Position> suffixes, Scratch& scratch) {
    const ScratchArray<Position> spare_suffixes(scratch, suffixes.size);
    cub::DoubleBuffer<Key> key_buffers(keys, spare_keys);
    cub::DoubleBuffer<Position> suffix_buffers(suffixes.data, spare_suffixes.begin());
    std::size_t bytes = 0;
    const auto sort = [&](void* temporary) {
        check_cuda(cub::DeviceRadixSort::SortPairs(temporary, bytes, key_buffers, suffix_buffers,
                                                   static_cast<Position>(suffixes.size), 0,
                                                   static_cast<int>(bits)));
    };
    sort(nullptr);  // Only asks how much memory it needs.
    sort(ScratchArray<char>(scratch, bytes).begin());
    if (const Position* const sorted = suffix_buffers.Current(); sorted != suffixes.data) {
        for_each_index(suffixes.size,
                       [=] __device__(Position row) { suffixes[row] = sorted[row]; });
    }
    return key_buffers.Current();
}

/// Sorts the suffixes by their first letters and finds their `groups`.
/// \return How many letters that is.
inline Position sort_by_first_letters(Text text, DeviceSpan<Position> suffixes, Groups& groups,
                                      Scratch& scratch) {
    const Packing packing = choose_packing(text, scratch);
    const ScratchArray<Key> key_array(scratch, text.size);
    const ScratchArray<Key> spare_keys(scratch, text.size);
    list_with_keys(text, packing, suffixes, key_array.span(), scratch);
    const Key* const keys = sort_by_low_bits(key_array.begin(), spare_keys.begin(),
                                             packing.key_bits(), suffixes, scratch);

    // A suffix shorter than a key ties with the longer ones that its padding imitates. It is a
    // prefix of them all, and the stable sort has left it in front, so it only needs splitting off.
    groups.mark_heads([=] __device__(Position row) -> bool {
        return keys[row - 1] != keys[row] || suffixes[row - 1] + packing.key_letters > text.size;
    });
    groups.apply_splits();
    return packing.key_letters;
}

}  // namespace strand::suffix_sort
