#pragma once

/// \file
/// The quick way through a block of a sequence file. For the sequence reader's own use.
///
/// A block begins anywhere in a record. This guesses where the next one starts, and takes records
/// from there for as long as they are laid out in the usual way and have no fault. It refuses
/// nothing: the parser reads whatever is left, and uses these records only if it finds one of its
/// own to start at the very place of the guess.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "datasets/sequences.hpp"

namespace strand::datasets {

struct CleanRecords {
    std::size_t begin = 0;  ///< Their place in the block.
    std::size_t end = 0;
    std::uint64_t line_count = 0;

    Letters letters;                  ///< With room to spare after the last of `ends`.
    std::vector<std::uint32_t> ends;  ///< Of each record's letters.
    std::vector<std::string> names;   ///< From the headers, if they are to be kept.
    std::uint64_t ambiguous_count = 0;
    std::uint64_t longest = 0;
};

/// Replaces `records` with those of `block`.
void find_clean_records(std::string_view block, Format format, const ReadOptions& options,
                        CleanRecords& records);

inline bool is_blank(char character) {
    return character == ' ' || character == '\t';
}

inline bool is_quality(char character) {
    return character >= '!' && character <= '~';
}

bool all_quality(std::string_view text);

/// The first word after a line's '>', '@' or '+'.
std::string_view name_in(std::string_view header);

}  // namespace strand::datasets
