#pragma once

/// \file
/// Sixteen characters at a time, in the vectors that every processor has. For the readers' own use.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace strand::datasets {

/// Operators work on each lane. A comparison gives all ones where it holds.
using Lanes [[gnu::vector_size(16)]] = signed char;

/// Calls `test(lanes, place)` on groups that cover `text`, of which the last two may overlap.
/// Returns whether it gave all ones throughout, and false for a text shorter than one group.
bool holds_in_all_lanes(std::string_view text, const auto& test) {
    if (text.size() < sizeof(Lanes)) {
        return false;
    }
    const auto test_at = [&](std::size_t place) -> Lanes {
        Lanes lanes;
        std::memcpy(&lanes, &text[place], sizeof lanes);
        return test(lanes, place);
    };
    const std::size_t last = text.size() - sizeof(Lanes);
    Lanes all = test_at(last);
    for (std::size_t place = 0; place < last; place += sizeof(Lanes)) {
        all &= test_at(place);
    }
    const auto [low, high] = std::bit_cast<std::array<std::int64_t, 2>>(all);
    return (low & high) == -1;
}

}  // namespace strand::datasets
