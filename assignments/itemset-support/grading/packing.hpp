/// \file
/// How the driver turns lists of items into rows of bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "messages.hpp"
#include "rows.hpp"

namespace strand::itemsets {

/// The bit of a row that stands for each item.
using Columns = std::vector<std::uint32_t>;

/// Marks an item that rows leave out.
inline constexpr std::uint32_t no_column = std::numeric_limits<std::uint32_t>::max();

/// Owns rows in host memory.
class PackedRows {
public:
    explicit PackedRows(std::size_t row_bytes) : row_bytes_(row_bytes) {}

    void reserve(std::size_t count) { bytes_.reserve(count * row_bytes_); }
    void clear() { bytes_.clear(); }

    /// Appends the row of `set`, unless fewer than `least` of its items have a column.
    void push_back(Items set, const Columns& columns, std::size_t least = 0);

    [[nodiscard]] HostRows view() const {
        return {bytes_.data(), bytes_.size() / row_bytes_, row_bytes_};
    }

private:
    std::size_t row_bytes_;
    std::vector<std::uint8_t> bytes_;
};

/// A case's rows, as the solution gets them.
struct PackedInput {
    /// Renames items and shuffles rows if the input asks for a disguise. That changes no support.
    explicit PackedInput(const Input& input);

    /// Puts the supports of the rows of `patterns` in the order of the input's patterns.
    [[nodiscard]] std::vector<support_t> in_input_order(std::span<const support_t> supports) const;

    PackedRows patterns;
    PackedRows transactions;
    std::vector<std::uint32_t> pattern_of_row;
};

}  // namespace strand::itemsets
