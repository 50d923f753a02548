#include "packing.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace strand::itemsets {

void PackedRows::push_back(Items set, const Columns& columns, std::size_t least) {
    const auto has_column = [&](item_t item) { return columns[item] != no_column; };
    if (least > 0 && static_cast<std::size_t>(std::ranges::count_if(set, has_column)) < least) {
        return;
    }
    const std::size_t start = bytes_.size();
    bytes_.resize(start + row_bytes_);
    const std::span row = std::span(bytes_).subspan(start);
    for (const item_t item : set) {
        if (const std::uint32_t column = columns[item]; column != no_column) {
            row[column / 8] |= 1U << (column % 8);
        }
    }
}

PackedInput::PackedInput(const Input& input)
    : patterns(row_bytes_for(input.item_count)), transactions(row_bytes_for(input.item_count)) {
    std::mt19937_64 random(input.disguise);
    const auto order_of = [&](std::size_t count) {
        std::vector<std::uint32_t> order(count);
        std::iota(order.begin(), order.end(), 0);
        if (input.disguise != 0) {
            std::shuffle(order.begin(), order.end(), random);
        }
        return order;
    };
    const Columns columns = order_of(input.item_count);
    pattern_of_row = order_of(input.patterns.size());
    patterns.reserve(input.patterns.size());
    for (const std::uint32_t pattern : pattern_of_row) {
        patterns.push_back(input.patterns[pattern], columns);
    }
    transactions.reserve(input.transactions.size());
    for (const std::uint32_t transaction : order_of(input.transactions.size())) {
        transactions.push_back(input.transactions[transaction], columns);
    }
}

std::vector<support_t> PackedInput::in_input_order(std::span<const support_t> supports) const {
    std::vector<support_t> ordered(supports.size());
    for (std::size_t row = 0; row < supports.size(); ++row) {
        ordered[pattern_of_row[row]] = supports[row];
    }
    return ordered;
}

}  // namespace strand::itemsets
