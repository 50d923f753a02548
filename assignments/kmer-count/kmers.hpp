/// \file
/// What every solution of `kmer-count` is given: the types, and all that is serial.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace strand {

using base_t = std::uint8_t;    ///< A = 0, C = 1, G = 2, T = 3, or `gap`.
using kmer_t = std::uint64_t;   ///< Bases as base-4 digits, the first most significant.
using count_t = std::uint64_t;  ///< How often a k-mer occurs.

/// Stands between two reads, and for N. No k-mer holds one.
inline constexpr base_t gap = 4;
/// Larger than any k-mer, so it can mark an empty slot. 0 cannot: that is AAA...A.
inline constexpr kmer_t no_kmer = ~kmer_t{0};

/// Any number of reads, end to end with gaps between. It may start and end inside a read.
using Reads = std::span<const base_t>;

struct KmerCount {
    kmer_t kmer;
    count_t count;
};

/// Each k-mer that occurs, once, in any order.
using Counts = std::vector<KmerCount>;

/// One line of a spectrum: so many distinct `kmers` occur `count` times each.
struct Bar {
    count_t count;
    count_t kmers;
};

struct Estimate {
    double coverage = 0;
    double genome_size = 0;
};

/// Calls `visit(kmer, start)` for each k-mer in order, with its canonical value and its index.
void for_each_kmer(Reads reads, int k, auto&& visit) {
    const kmer_t mask = (kmer_t{1} << 2 * k) - 1;
    kmer_t forward = 0;
    kmer_t reverse = 0;
    std::size_t start = 0;  // Of the next k-mer without a gap.
    for (std::size_t last = 0; last < reads.size(); ++last) {
        const kmer_t base = reads[last];
        forward = (forward << 2 | (base & 3)) & mask;
        reverse = reverse >> 2 | (~base & 3) << 2 * (k - 1);
        if (base == gap) {
            start = last + 1;
        } else if (start + k == last + 1) {
            visit(forward < reverse ? forward : reverse, start++);
        }
    }
}

/// Number `part` of `parts` equal parts. They overlap by k - 1, so each k-mer is in exactly one.
inline Reads part_of(Reads reads, int k, std::size_t part, std::size_t parts) {
    const std::size_t begin = reads.size() * part / parts;
    const std::size_t end = reads.size() * (part + 1) / parts + k - 1;
    return reads.subspan(begin, std::min(end, reads.size()) - begin);
}

/// A hash: each bit of the result depends on all bits of `value`. This is SplitMix64's.
constexpr std::uint64_t mix(std::uint64_t value) {
    value += 0x9e3779b97f4a7c15;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
}

/// The k-mer of the other strand: AACG for CGTT.
constexpr kmer_t reverse_complement(kmer_t kmer, int k) {
    constexpr kmer_t pairs = 0x3333333333333333;
    constexpr kmer_t fours = 0x0f0f0f0f0f0f0f0f;
    kmer = (kmer & pairs) << 2 | (kmer >> 2 & pairs);
    kmer = (kmer & fours) << 4 | (kmer >> 4 & fours);
    return ~__builtin_bswap64(kmer) >> (64 - 2 * k);
}

/// The m of minimizer_of().
constexpr int minimizer_length(int k) {
    return std::min(k, 9);
}

/// The least mix() of the canonical m-mers inside `kmer`. Neighbouring k-mers mostly share it.
constexpr std::uint64_t minimizer_of(kmer_t kmer, int k) {
    const int m = minimizer_length(k);
    const kmer_t mask = (kmer_t{1} << 2 * m) - 1;
    const kmer_t reverse = reverse_complement(kmer, k);
    std::uint64_t least = UINT64_MAX;
    for (int i = 0; i <= k - m; ++i) {
        const kmer_t mmer = std::min(kmer >> 2 * i & mask, reverse >> 2 * (k - m - i) & mask);
        least = std::min(least, mix(mmer));
    }
    return least;
}

/// A hash table of counts for one thread at a time. It grows as needed.
class Table {
public:
    void add(kmer_t kmer, count_t count = 1) {
        KmerCount& slot = slot_for(kmer);
        slot.count += count;
        if (slot.kmer == no_kmer) {
            slot.kmer = kmer;
            if (2 * ++size_ > slots_.size()) {
                grow();
            }
        }
    }

    /// The number of distinct k-mers.
    [[nodiscard]] std::size_t size() const { return size_; }

    /// Hands over all counts, and leaves the table empty.
    [[nodiscard]] Counts take_counts() {
        Counts counts = std::exchange(*this, Table()).slots_;
        std::erase_if(counts, [](const KmerCount& slot) { return slot.kmer == no_kmer; });
        return counts;
    }

private:
    /// The slot that holds `kmer`, or the empty one where it belongs.
    KmerCount& slot_for(kmer_t kmer) {
        const std::size_t mask = slots_.size() - 1;
        // With the mask in the hash, k-mers that come in another table's order do not pile up.
        std::size_t index = mix(kmer ^ mask) & mask;
        while (slots_[index].kmer != kmer && slots_[index].kmer != no_kmer) {
            index = (index + 1) & mask;
        }
        return slots_[index];
    }

    void grow() {
        for (const KmerCount& old : std::exchange(slots_, Counts(2 * slots_.size(), empty))) {
            if (old.kmer != no_kmer) {
                slot_for(old.kmer) = old;
            }
        }
    }

    static constexpr KmerCount empty = {no_kmer, 0};
    Counts slots_ = Counts(16, empty);  // A power of two, and at most half are in use.
    std::size_t size_ = 0;
};

}  // namespace strand
