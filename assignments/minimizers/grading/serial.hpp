/// \file
/// The serial solution, and what else both the judges and the drivers need.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "minimizers/grading/messages.hpp"

namespace strand::minimizers {

/// For an array that is still as it was made, but should have been filled.
inline constexpr const char* reserve_advice =
    " If you wrote into it after reserve(), call resize() instead: reserve() makes room, but "
    "leaves "
    "the size as it was.";

/// The lists of the reads in `range`. Every answer is compared with this one.
MinimizerLists solve_serially(const Reads& reads, Range range, Parameters parameters);

/// How many k-mers the reads in `range` have.
std::uint64_t kmers_in(const Reads& reads, Range range, std::uint32_t k);

/// The reads that a stage gets as part number `part`. The parts grow, and may be empty.
Range uneven_part(std::size_t read_count, std::size_t part, std::size_t parts);

/// The large input that `layout` makes of `reads`.
Reads lay_out(const Reads& reads, const Layout& layout);

/// Only the reads of entry `place` of its order.
Reads lay_out_block(const Reads& reads, const Layout& layout, std::size_t place);

/// A fingerprint of the lists in `range` that does not depend on what comes before them.
std::uint64_t digest(const MinimizerLists& lists, Range range);

/// Why `offsets` are not those of `rows` rows with `value_count` values, if they are not.
std::optional<std::string> offsets_fault(std::span<const offset_t> offsets, std::size_t rows,
                                         std::size_t value_count);

}  // namespace strand::minimizers
