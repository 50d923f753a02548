/// \file
/// Runs of k-mers at two bits a base. Cutting and unpacking are short loops without branches over
/// arrays that fit in the first cache, which the compiler turns into vector instructions.
#pragma once

#include <array>

#include "kmers.hpp"

namespace strand {

/// Neighbouring k-mers that share a minimizer.
struct Run {
    static constexpr int most_kmers = 16;

    std::array<std::uint32_t, 3> words;  ///< 16 bases each, the first most significant.
    std::uint16_t kmers;
    std::uint16_t bin;
};

/// Replaces each value by the `least` of the `width` values from it on. Each pass doubles the
/// reach.
template <class T, std::size_t size>
void slide(std::array<T, size>& values, int width, auto least) {
    constexpr std::size_t longest_step = 16;
    for (int reach = 1; reach < width; reach *= 2) {
        const std::size_t step = std::min(reach, width - reach);
#pragma omp simd
        for (std::size_t i = 0; i < size - longest_step; ++i) {
            values[i] = least(values[i], values[i + step]);
        }
    }
}

/// Calls `take(run, key)` for each run. The key is a hash of its minimizer, and its `bin` is unset.
void for_each_run(Reads reads, int k, const auto& take) {
    constexpr std::size_t block = 2048;       // So many k-mers at a time.
    constexpr std::size_t wide = block + 64;  // With the bases that their runs reach into.
    const int m = std::clamp(k - 4, 1, 11);
    const std::uint32_t mmer_mask = (1U << 2 * m) - 1;

    for (; std::ssize(reads) >= k; reads = reads.subspan(std::min(block, reads.size()))) {
        std::array<base_t, wide + 64> bases;
        bases.fill(gap);
        std::copy_n(reads.begin(), std::min(reads.size(), block + k - 1), bases.begin());

        // Four bases from each place on, in both directions, and then sixteen.
        std::array<std::uint8_t, wide + 32> fours;
        std::array<std::uint8_t, wide + 32> back_fours;
        for (std::size_t i = 0; i < fours.size(); ++i) {
            const auto at = [&](int offset) -> std::uint8_t { return bases[i + offset] & 3; };
            fours[i] = at(0) << 6 | at(1) << 4 | at(2) << 2 | at(3);
            back_fours[i] = ~(at(3) << 6 | at(2) << 4 | at(1) << 2 | at(0));
        }
        std::array<std::uint32_t, wide> words;
        std::array<std::uint32_t, wide> keys;
        for (std::size_t i = 0; i < wide; ++i) {
            words[i] = fours[i] << 24 | fours[i + 4] << 16 | fours[i + 8] << 8 | fours[i + 12];
            const std::uint32_t back =
                back_fours[i + 8] << 16 | back_fours[i + 4] << 8 | back_fours[i];
            const std::uint32_t mmer = std::min(words[i] >> (32 - 2 * m), back & mmer_mask);
            keys[i] = (mmer ^ 0x2b5ad3) * 0x9e3779b1 | 1;
        }

        // Each k-mer's key is the least of its m-mers', or 0 if it holds a gap.
        slide(keys, k - m + 1, [](auto one, auto other) { return one < other ? one : other; });
        slide(bases, k, [](auto one, auto other) { return one > other ? one : other; });
        for (std::size_t i = 0; i < block; ++i) {
            keys[i] = bases[i] == gap ? 0 : keys[i];
        }

        std::array<std::uint16_t, block + 1> starts;
        starts[0] = 0;
        std::size_t runs = 1;
        for (std::size_t i = 1; i < block; ++i) {
            starts[runs] = i;
            runs += keys[i] != keys[i - 1] ? 1 : 0;
        }
        starts[runs] = block;

        for (std::size_t run = 0; run < runs; ++run) {
            const int end = starts[run + 1];
            for (int i = starts[run]; i < end && keys[i] != 0; i += Run::most_kmers) {
                const auto kmers = static_cast<std::uint16_t>(std::min(end - i, Run::most_kmers));
                // A least hash is a small number. Multiplying spreads it again.
                take(Run{{words[i], words[i + 16], words[i + 32]}, kmers, 0}, keys[i] * 0x85ebca6b);
            }
        }
    }
}

/// Writes the run's canonical k-mers, and then rubbish up to `most_kmers`: that needs no branch.
inline void unpack(const Run& run, int k, kmer_t* kmers) {
    const kmer_t head = kmer_t{run.words[0]} << 32 | run.words[1];
    const kmer_t tail = run.words[2];
    const kmer_t back_head = reverse_complement(head, 32);
    const kmer_t back_tail = reverse_complement(tail, 16);
    const kmer_t mask = (kmer_t{1} << 2 * k) - 1;
#pragma omp simd
    for (kmer_t i = 0; i < Run::most_kmers; ++i) {
        const kmer_t shift = 2 * i;
        const std::int64_t forward = (head << shift | tail >> (32 - shift)) >> (64 - 2 * k);
        const std::int64_t reverse = (back_head >> shift | back_tail << 1 << (63 - shift)) & mask;
        kmers[i] = forward < reverse ? forward : reverse;
    }
}

}  // namespace strand
