/// \file
/// The inner loops of the tuned CPU rungs, for AVX-512, AVX2 and any processor.
///
/// Sixteen bases are packed into a 32-bit word, the first most significant. The k-mer at any of a
/// word's positions is then a slice of that word and the next, and depends on no other k-mer: a
/// vector holds sixteen at once. Four words are a *line*: the bases that came from one cache line,
/// with one 64-bit mask.
#pragma once

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "minimizer_divisibility.hpp"

namespace strand::simd {

inline constexpr std::size_t bases_per_word = 16;
inline constexpr std::size_t words_per_line = 4;
inline constexpr std::size_t bases_per_line = words_per_line * bases_per_word;

enum class InstructionSet { portable, avx2, avx512 };

/// The widest that this processor has.
inline InstructionSet best_instruction_set() {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f")) {
        return InstructionSet::avx512;
    }
    if (__builtin_cpu_supports("avx2")) {
        return InstructionSet::avx2;
    }
#endif
    return InstructionSet::portable;
}

inline void prefetch_to_level_2(const void* address) {
    __builtin_prefetch(address, 0, 2);
}

/// Memory that is likely to be needed after select(). The loop itself works in the cache, and would
/// leave the memory bus idle. A wrong guess costs time only.
struct Forecast {
    const base_t* bases = nullptr;   ///< As many as select() has positions.
    const kmer_t* values = nullptr;  ///< Likewise. Null if they will be written past the cache.

    /// Asks for the part that goes with `line`, when `total` values have been kept.
    void prefetch(std::size_t line, std::size_t total) const {
        if (bases != nullptr) {
            prefetch_to_level_2(bases + line * bases_per_line);
        }
        if (values != nullptr) {
            prefetch_to_level_2(values + total);
        }
    }
};

/// The work of select(): one entry of `masks` and `before` for each line.
struct Selection {
    const std::uint32_t* words;  ///< Those of all lines, and one for the last k-mers to end in.
    std::size_t lines;
    std::uint64_t* masks;   ///< In: the positions that start a k-mer. Out: those that were kept.
    std::uint32_t* before;  ///< Out: how many were kept in earlier lines.
    kmer_t* values;         ///< Out: the kept k-mers. Needs room for `lines * bases_per_line`.
    Forecast forecast;
};

inline void pack_portable(std::span<const base_t> bases, std::uint32_t* words) {
    static_assert(std::endian::native == std::endian::little);
    for (; bases.size() >= bases_per_word; bases = bases.subspan(bases_per_word)) {
        std::array<std::uint32_t, 4> quads{};
        std::memcpy(quads.data(), bases.data(), bases_per_word);
        std::uint32_t word = 0;
        for (const std::uint32_t quad : quads) {
            word = word << 8 | (quad * 0x40100401) >> 24;  // Lines four bases up in the top byte.
        }
        *words++ = word;
    }
    if (!bases.empty()) {
        *words = kmer_at(bases.data(), bases.size()) << 2 * (bases_per_word - bases.size());
    }
}

template <bool Even>
std::uint32_t select_portable(Selection job, std::uint32_t k, Divisibility test) {
    const kmer_t kmer_bits = ~kmer_t{0} >> (32 - 2 * k);
    std::size_t total = 0;
    for (std::size_t line = 0; line < job.lines; ++line) {
        job.forecast.prefetch(line, total);
        job.before[line] = total;
        const std::uint64_t starts = job.masks[line];
        std::uint64_t kept = 0;
#pragma GCC unroll 64
        for (unsigned position = 0; position < bases_per_line; ++position) {
            const std::uint32_t* word =
                job.words + line * words_per_line + position / bases_per_word;
            const unsigned in_word = position % bases_per_word;
            const std::uint64_t pair = (std::uint64_t{word[0]} << 32 | word[1]) >> (34 - 2 * k);
            const kmer_t kmer = static_cast<kmer_t>(pair >> (30 - 2 * in_word)) & kmer_bits;
            const std::uint64_t keep = std::uint64_t{test.divides<Even>(kmer)} & starts >> position;
            job.values[total] = kmer;
            total += keep;
            kept |= keep << position;
        }
        job.masks[line] = kept;
    }
    return total;
}

#ifdef __x86_64__

/// 32 bases as eight 32-bit lanes, each with the value of four.
[[gnu::target("avx2")]] inline __m256i load_quads(const base_t* bases) {
    const __m256i bytes = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bases));
    const __m256i pairs = _mm256_maddubs_epi16(bytes, _mm256_set1_epi16(0x0104));
    return _mm256_madd_epi16(pairs, _mm256_set1_epi32(0x0001'0010));
}

/// Memory sets this loop's pace, so AVX-512 uses it too.
[[gnu::target("avx2")]] inline void pack_avx2(std::span<const base_t> bases, std::uint32_t* words) {
    constexpr std::size_t step = 2 * bases_per_line;
    constexpr std::size_t page = 4096;
    const __m256i word_order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    const __m256i byte_order = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12));
    for (; bases.size() >= step; bases = bases.subspan(step), words += 8) {
        if (bases.size() >= page + step) {  // The processor's own prefetch stops at a page's end.
            prefetch_to_level_2(&bases[page]);
            prefetch_to_level_2(&bases[page + bases_per_line]);
        }
        const __m256i bytes = _mm256_packus_epi16(
            _mm256_packus_epi32(load_quads(&bases[0]), load_quads(&bases[32])),
            _mm256_packus_epi32(load_quads(&bases[64]), load_quads(&bases[96])));
        _mm256_storeu_si256(
            reinterpret_cast<__m256i*>(words),
            _mm256_shuffle_epi8(_mm256_permutevar8x32_epi32(bytes, word_order), byte_order));
    }
    pack_portable(bases, words);
}

/// AVX2 cannot compress a vector. Row m of this table is the permutation that does so for mask m.
alignas(32) inline constexpr auto kept_lanes = [] {
    std::array<std::array<std::uint32_t, 8>, 256> table{};
    for (unsigned mask = 0; mask < table.size(); ++mask) {
        for (unsigned rest = mask, place = 0; rest != 0; rest &= rest - 1) {
            table[mask][place++] = std::countr_zero(rest);
        }
    }
    return table;
}();

template <bool Even>
[[gnu::target("avx2")]] std::uint32_t select_avx2(Selection job, std::uint32_t k,
                                                  Divisibility test) {
    const __m256i steps = _mm256_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14);
    const __m256i surplus = _mm256_set1_epi32(32 - 2 * k);
    const __m256i inverse = _mm256_set1_epi32(test.inverse);
    const __m256i limit = _mm256_set1_epi32(test.limit);
    std::size_t total = 0;
    for (std::size_t line = 0; line < job.lines; ++line) {
        job.forecast.prefetch(line, total);
        job.before[line] = total;
        auto* masks = reinterpret_cast<std::uint8_t*>(&job.masks[line]);  // One for each vector.
#pragma GCC unroll 8
        for (int part = 0; part < 8; ++part) {
            const std::uint32_t* word = job.words + line * words_per_line + part / 2;
            const __m256i high = _mm256_set1_epi32(word[0]);
            const __m256i low = _mm256_set1_epi32(word[1]);
            const int skipped_bits = part % 2 * 16;  // A vector has half of a word's k-mers.
            const __m256i left = _mm256_add_epi32(steps, _mm256_set1_epi32(skipped_bits));
            const __m256i right = _mm256_sub_epi32(_mm256_set1_epi32(32), left);
            const __m256i kmers = _mm256_srlv_epi32(
                _mm256_sllv_epi32(high, left) | _mm256_srlv_epi32(low, right), surplus);
            __m256i product = _mm256_mullo_epi32(kmers, inverse);
            if constexpr (Even) {
                product = _mm256_srlv_epi32(product, _mm256_set1_epi32(test.twos)) |
                          _mm256_sllv_epi32(product, _mm256_set1_epi32(32 - test.twos));
            }
            const __m256i multiples = _mm256_cmpeq_epi32(_mm256_min_epu32(product, limit), product);
            const unsigned keep = _mm256_movemask_ps(_mm256_castsi256_ps(multiples)) & masks[part];
            const __m256i order =
                _mm256_load_si256(reinterpret_cast<const __m256i*>(&kept_lanes[keep]));
            _mm256_storeu_si256(reinterpret_cast<__m256i*>(job.values + total),
                                _mm256_permutevar8x32_epi32(kmers, order));
            total += std::popcount(keep);
            masks[part] = keep;
        }
    }
    return total;
}

template <bool Even>
[[gnu::target("avx512f")]] std::uint32_t select_avx512(Selection job, std::uint32_t k,
                                                       Divisibility test) {
    // A k-mer starts in one word and may end in the next. Each bit's place is needed from only one
    // of the two, so they are merged first, and one rotation then does the work of three shifts.
    const __m512i skipped =
        _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    const __m512i from_first = _mm512_maskz_srlv_epi32(0xFFFF, _mm512_set1_epi32(-1), skipped);
    const __m512i rotation = _mm512_add_epi32(skipped, _mm512_set1_epi32(2 * k));
    const __m512i kmer_bits = _mm512_set1_epi32(~kmer_t{0} >> (32 - 2 * k));
    const __m512i inverse = _mm512_set1_epi32(test.inverse);
    const __m512i twos = _mm512_set1_epi32(test.twos);
    const __m512i limit = _mm512_set1_epi32(test.limit);
    std::size_t total = 0;
    for (std::size_t line = 0; line < job.lines; ++line) {
        job.forecast.prefetch(line, total);
        job.before[line] = total;
        std::array<__mmask16, words_per_line> masks{};
        std::memcpy(masks.data(), &job.masks[line], sizeof masks);
        const std::uint32_t* word = job.words + line * words_per_line;
#pragma GCC unroll 4
        for (__mmask16& mask : masks) {
            constexpr int choose = 0xCA;  // The truth table of a ? b : c.
            const __m512i merged = _mm512_ternarylogic_epi32(from_first, _mm512_set1_epi32(word[0]),
                                                             _mm512_set1_epi32(word[1]), choose);
            const __m512i kmers = _mm512_maskz_rolv_epi32(0xFFFF, merged, rotation) & kmer_bits;
            __m512i product = _mm512_mullo_epi32(kmers, inverse);
            if constexpr (Even) {
                product = _mm512_maskz_rorv_epi32(mask, product, twos);
            }
            mask = _mm512_mask_cmple_epu32_mask(mask, product, limit);
            // Compressing straight to memory is many times slower on some processors.
            _mm512_storeu_si512(job.values + total, _mm512_maskz_compress_epi32(mask, kmers));
            total += std::popcount(unsigned{mask});
            ++word;
        }
        std::memcpy(&job.masks[line], masks.data(), sizeof masks);
    }
    return total;
}

/// Whole cache lines are streamed. The ends may share theirs with another thread's values.
[[gnu::target("avx2")]] inline void stream_avx2(std::span<const kmer_t> values, kmer_t* place) {
    constexpr std::size_t line_bytes = 64;
    constexpr std::size_t per_line = line_bytes / sizeof(kmer_t);
    const std::size_t gap = -reinterpret_cast<std::uintptr_t>(place) % line_bytes / sizeof(kmer_t);
    std::size_t done = std::min(gap, values.size());
    std::copy_n(values.data(), done, place);
    for (; done + per_line <= values.size(); done += per_line) {
        const auto* const from = reinterpret_cast<const __m256i*>(&values[done]);
        auto* const to = reinterpret_cast<__m256i*>(place + done);
        _mm256_stream_si256(to, _mm256_loadu_si256(from));
        _mm256_stream_si256(to + 1, _mm256_loadu_si256(from + 1));
    }
    std::ranges::copy(values.subspan(done), place + done);
    _mm_sfence();  // Nothing else orders streaming stores.
}

#endif

/// Copies `values` to `place`, past the cache. An ordinary store first reads the line that it
/// overwrites, which takes a share of the memory's rate that many threads cannot spare.
inline void stream([[maybe_unused]] InstructionSet set, std::span<const kmer_t> values,
                   kmer_t* place) {
#ifdef __x86_64__
    if (set != InstructionSet::portable) {
        stream_avx2(values, place);
        return;
    }
#endif
    std::ranges::copy(values, place);
}

/// Packs `bases` into words. The last word is filled up with A.
inline void pack([[maybe_unused]] InstructionSet set, std::span<const base_t> bases,
                 std::uint32_t* words) {
#ifdef __x86_64__
    if (set != InstructionSet::portable) {
        pack_avx2(bases, words);
        return;
    }
#endif
    pack_portable(bases, words);
}

/// Keeps the k-mers that are multiples of the modulus, and returns their number.
inline std::uint32_t select([[maybe_unused]] InstructionSet set, Selection job,
                            Parameters parameters) {
    const Divisibility test(parameters.modulus);
    const bool even = test.twos > 0;
    auto* loop = even ? select_portable<true> : select_portable<false>;
#ifdef __x86_64__
    if (set == InstructionSet::avx512) {
        loop = even ? select_avx512<true> : select_avx512<false>;
    } else if (set == InstructionSet::avx2) {
        loop = even ? select_avx2<true> : select_avx2<false>;
    }
#endif
    return loop(job, parameters.k, test);
}

}  // namespace strand::simd
