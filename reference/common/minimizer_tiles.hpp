/// \file
/// Minimizers of a tile: a stretch of the flat array of bases, cut without regard to reads.
///
/// Equal tiles are equal work, however long the reads are, and a tile's data stays in the cache.
/// Reads matter twice only: their last k - 1 positions are masked out before the vector loop, and
/// their offsets are counted from the masks after it.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "minimizer_simd.hpp"

namespace strand {

/// The k-mers that start at bases `begin` up to `end`, and the reads that end among them.
struct Tile {
    offset_t begin = 0;
    offset_t end = 0;
    std::size_t first_offset = 0;  ///< The index in `Reads::offsets` of the first read's end.
    std::size_t offset_count = 0;
    offset_t next_end = 0;  ///< The first end beyond the tile, which its last k-mers may reach.

    [[nodiscard]] std::size_t line_count() const {
        return (end - begin + simd::bases_per_line - 1) / simd::bases_per_line;
    }

    /// Those of its lines, and one more for its last k-mers to end in.
    [[nodiscard]] std::size_t word_count() const { return line_count() * simd::words_per_line + 1; }
};

/// Cuts reads into at least one tile.
class Tiling {
public:
    /// Aims at `wanted` tiles, but keeps them small enough for a core's own cache.
    Tiling(const Reads& reads, std::size_t wanted)
        : reads_(&reads),
          tile_size_(
              std::clamp<std::size_t>(reads.values.size() / wanted / 128 * 128, 1024, 256 << 10)) {}

    [[nodiscard]] std::size_t size() const {
        return std::max<std::size_t>(1, (reads_->values.size() + tile_size_ - 1) / tile_size_);
    }

    /// The first base of a tile, even of one past the last.
    [[nodiscard]] offset_t begin_of(std::size_t index) const { return index * tile_size_; }

    Tile operator[](std::size_t index) const {
        const Array<offset_t>& offsets = reads_->offsets;
        const offset_t begin = begin_of(index);
        const offset_t end = std::min(begin + tile_size_, offsets.back());
        // Empty reads at the very start end at 0, and belong to the first tile.
        const auto first =
            index == 0 ? offsets.begin() + 1 : std::ranges::upper_bound(offsets, begin);
        const auto last = std::upper_bound(first, offsets.end(), end);
        return {begin, end, static_cast<std::size_t>(first - offsets.begin()),
                static_cast<std::size_t>(last - first), last == offsets.end() ? end : *last};
    }

private:
    const Reads* reads_;
    std::size_t tile_size_;
};

/// Packs the bases that `tile`'s k-mers cover into `words`.
inline void pack_tile(const Reads& reads, const Tile& tile, Array<std::uint32_t>& words,
                      simd::InstructionSet set = simd::best_instruction_set()) {
    words.resize(tile.word_count());
    const std::size_t count =
        std::min(words.size() * simd::bases_per_word, reads.values.size() - tile.begin);
    std::ranges::fill(std::span(words).subspan(count / simd::bases_per_word), 0);
    simd::pack(set, std::span(reads.values).subspan(tile.begin, count), words.data());
}

/// One worker's buffers, used again for every tile.
class TileScanner {
public:
    explicit TileScanner(Parameters parameters,
                         simd::InstructionSet set = simd::best_instruction_set())
        : parameters_(parameters), set_(set) {}

    /// The tile's minimizers, valid until the next call. `ends` are the tile's entries of
    /// `Reads::offsets`.
    std::span<const kmer_t> scan(const Tile& tile, std::span<const std::uint32_t> words,
                                 std::span<const offset_t> ends, simd::Forecast forecast = {}) {
        const std::size_t count = tile.line_count();
        masks_.assign(count + 2, ~std::uint64_t{0});
        before_.resize(count + 1);
        values_.resize(count * simd::bases_per_line);
        for (const offset_t end : ends) {
            forbid_before(end - tile.begin);
        }
        if (tile.next_end < tile.end + parameters_.k) {
            forbid_before(tile.next_end - tile.begin);
        }
        if (const std::size_t used = (tile.end - tile.begin) % simd::bases_per_line; used != 0) {
            masks_[count - 1] &= lowest_bits(used);
        }
        before_[count] = simd::select(
            set_, {words.data(), count, masks_.data(), before_.data(), values_.data(), forecast},
            parameters_);
        return values();
    }

    /// What the last scan returned.
    [[nodiscard]] std::span<const kmer_t> values() const {
        return {values_.data(), before_.back()};
    }

    /// How many of the last scan's minimizers start before `position` of its tile.
    [[nodiscard]] std::uint32_t count_before(std::size_t position) const {
        const std::size_t line = position / simd::bases_per_line;
        const std::uint64_t earlier = lowest_bits(position % simd::bases_per_line);
        return before_[line] + std::popcount(masks_[line] & earlier);
    }

private:
    static std::uint64_t lowest_bits(std::size_t count) { return (std::uint64_t{1} << count) - 1; }

    /// No k-mer starts in the last k - 1 positions of a read. They lie in at most two lines.
    void forbid_before(std::size_t end) {
        const std::size_t length = std::min<std::size_t>(end, parameters_.k - 1);
        const std::size_t line = (end - length) / simd::bases_per_line;
        const std::size_t first = (end - length) % simd::bases_per_line;
        masks_[line] &= ~(lowest_bits(length) << first);
        masks_[line + 1] &= ~(lowest_bits(length) >> 1 >> (63 - first));  // >> 64 is undefined.
    }

    Parameters parameters_;
    simd::InstructionSet set_;
    Array<std::uint64_t> masks_;
    Array<std::uint32_t> before_;
    Array<kmer_t> values_;
};

/// Room for the lists of `reads` if every base started a minimizer. Only the pages that are
/// written ever get memory, so the surplus is free.
inline MinimizerLists room_for_lists(const Reads& reads) {
    MinimizerLists lists;
    lists.values.resize(reads.values.size());
    lists.offsets.resize(reads.offsets.size());
    return lists;
}

/// The entries of `Reads::offsets` that belong to `tile`.
inline std::span<const offset_t> ends_of(const Reads& reads, const Tile& tile) {
    return std::span(reads.offsets).subspan(tile.first_offset, tile.offset_count);
}

/// For a worker that is about to scan `tile`: what it will use next, in `array` from `start` on.
template <class T>
const T* forecast_for(const Tile& tile, const Array<T>& array, offset_t start) {
    return array.data() + std::min(start, array.size() - (tile.end - tile.begin));
}

/// Writes the offsets of `tile`, which `scanner` has scanned last, and whose values go at `start`.
inline void place_offsets(const Reads& reads, const Tile& tile, const TileScanner& scanner,
                          offset_t start, MinimizerLists& lists) {
    offset_t* offset = lists.offsets.data() + tile.first_offset;
    for (const offset_t end : ends_of(reads, tile)) {
        *offset++ = start + scanner.count_before(end - tile.begin);
    }
}

/// The lists of all reads, tile after tile on the calling thread.
inline MinimizerLists scan_tiles(const Reads& reads, const Tiling& tiles, Parameters parameters,
                                 simd::InstructionSet set = simd::best_instruction_set()) {
    MinimizerLists lists = room_for_lists(reads);
    TileScanner scanner(parameters, set);
    Array<std::uint32_t> words;
    offset_t total = 0;
    for (std::size_t index = 0; index < tiles.size(); ++index) {
        const Tile tile = tiles[index];
        pack_tile(reads, tile, words, set);
        scanner.scan(
            tile, words, ends_of(reads, tile),
            {forecast_for(tile, reads.values, tile.end), forecast_for(tile, lists.values, total)});
        std::ranges::copy(scanner.values(), lists.values.data() + total);
        place_offsets(reads, tile, scanner, total, lists);
        total += scanner.values().size();
    }
    lists.values.resize(total);
    return lists;
}

}  // namespace strand
