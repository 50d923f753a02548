#include "minimizers/grading/serial.hpp"

#include <algorithm>
#include <cstring>

#include "datasets/random.hpp"

namespace strand::minimizers {
namespace {

/// Adds the reads of entry `place` of the layout's order to `all`.
void append_block(const Reads& reads, const Layout& layout, std::size_t place, Reads& all) {
    const auto [begin, end] = layout.blocks[layout.order[place]];
    const offset_t first = all.values.size();
    for (std::size_t read = begin; read < end; ++read) {
        all.offsets.push_back(all.offsets.back() + reads[read].size());
    }
    if (!layout.seed) {
        all.values.insert(all.values.end(), reads.values.data() + reads.offsets[begin],
                          reads.values.data() + reads.offsets[end]);
        return;
    }
    // Each draw gives a word of bases. The last may reach past the block, and is cut back.
    constexpr std::uint64_t two_bits_a_byte = 0x0303'0303'0303'0303;
    datasets::Random random(*layout.seed, std::to_string(place));
    all.values.resize(all.offsets.back() + sizeof(std::uint64_t));
    for (offset_t base = first; base < all.offsets.back(); base += sizeof(std::uint64_t)) {
        const std::uint64_t word = random.next() & two_bits_a_byte;
        std::memcpy(&all.values[base], &word, sizeof word);
    }
    all.values.resize(all.offsets.back());
}

}  // namespace

MinimizerLists solve_serially(const Reads& reads, Range range, Parameters parameters) {
    const auto [k, modulus] = parameters;
    MinimizerLists lists;
    for (std::size_t number = range.begin; number != range.end; ++number) {
        const std::span<const base_t> read = reads[number];
        lists.push_back(generate_universal_minimizer_list(k, modulus, read));
    }
    return lists;
}

std::uint64_t kmers_in(const Reads& reads, Range range, std::uint32_t k) {
    std::uint64_t count = 0;
    for (std::size_t read = range.begin; read < range.end; ++read) {
        count += count_kmers(reads[read].size(), k);
    }
    return count;
}

Range uneven_part(std::size_t read_count, std::size_t part, std::size_t parts) {
    const auto cut = [&](std::size_t at) {
        return read_count * at * (at + 1) / (parts * (parts + 1));
    };
    return {cut(part), cut(part + 1)};
}

Reads lay_out(const Reads& reads, const Layout& layout) {
    std::size_t read_count = 0;
    std::size_t base_count = 0;
    for (const std::uint32_t block : layout.order) {
        const auto [begin, end] = layout.blocks[block];
        read_count += end - begin;
        base_count += reads.offsets[end] - reads.offsets[begin];
    }
    Reads all;
    all.values.reserve(base_count + sizeof(std::uint64_t));
    all.offsets.reserve(read_count + 1);
    for (std::size_t place = 0; place < layout.order.size(); ++place) {
        append_block(reads, layout, place, all);
    }
    return all;
}

Reads lay_out_block(const Reads& reads, const Layout& layout, std::size_t place) {
    Reads block;
    append_block(reads, layout, place, block);
    return block;
}

std::uint64_t digest(const MinimizerLists& lists, Range range) {
    // A sum of scrambled (place, number) pairs: sensitive to order, yet free of a serial chain.
    const auto scramble = [](std::uint64_t place, std::uint64_t number) {
        const std::uint64_t product = (((place + 1) << 32) ^ number) * 0x9e3779b97f4a7c15;
        return product ^ (product >> 29);
    };
    const offset_t first = lists.offsets[range.begin];
    std::uint64_t sum = 0;
    for (offset_t index = first; index < lists.offsets[range.end]; ++index) {
        sum += scramble(index - first, lists.values[index]);
    }
    for (std::size_t row = range.begin; row < range.end; ++row) {
        sum += 3 * scramble(row - range.begin, lists.offsets[row + 1] - first);
    }
    return sum;
}

std::optional<std::string> offsets_fault(std::span<const offset_t> offsets, std::size_t rows,
                                         std::size_t value_count) {
    using std::to_string;
    const auto entry = [&](std::size_t index) {
        return "offsets[" + to_string(index) + "] is " + to_string(offsets[index]);
    };
    if (offsets.size() != rows + 1) {
        return "The array of offsets has size " + to_string(offsets.size()) +
               ", but should have size " + to_string(rows + 1) +
               ": a leading 0, then one for every read, also for a read whose row is empty." +
               (offsets.size() <= 1 && rows > 0 ? reserve_advice : "");
    }
    if (offsets.front() != 0) {
        return entry(0) + ", but must be 0: offsets count from the start of their own values.";
    }
    if (const auto drop = std::ranges::is_sorted_until(offsets); drop != offsets.end()) {
        const std::size_t index = drop - offsets.begin();
        return "Read " + to_string(index - 1) + " ends before it starts: " + entry(index - 1) +
               " and " + entry(index) +
               ". Was one never written, or not moved by the number of values before its part?";
    }
    if (value_count == 0 && offsets.back() > 0) {
        return entry(rows) + ", but the array of values is empty." + reserve_advice;
    }
    if (offsets.back() != value_count) {
        return entry(rows) + ", but the last offset must be the number of values, " +
               to_string(value_count) + "." +
               (offsets.back() < value_count ? " Is there spare room left at the end of the values?"
                                             : "");
    }
    return std::nullopt;
}

}  // namespace strand::minimizers
