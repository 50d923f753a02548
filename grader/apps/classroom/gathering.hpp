/// \file
/// Copies a hand-in into one tree of plain files, in which each archive has become a folder.
#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "grader/apps/classroom/download.hpp"

namespace strand::classroom {

// For all that one student hands in. docs/instructors/downloads.md states them.
inline constexpr std::uintmax_t most_bytes_handed_in = std::uintmax_t{256} << 20;
inline constexpr std::uintmax_t most_files_handed_in = 10'000;

/// All paths but `tree` are relative to it.
struct Gathered {
    fs::path tree;
    std::set<fs::path> files = {};
    std::set<fs::path> spares = {};  ///< Those of `files` that came from a spare Piece.
    std::vector<RefusedEntry> refusals = {};
    std::set<fs::path> passed_over = {};  ///< Large data, and the folders of tools.
    bool is_past_limit = false;           ///< If so, the rest is incomplete.
};

/// Nobody else may use `scratch`. No link is followed.
Gathered gather(const HandIn& hand_in, const fs::path& scratch);

}  // namespace strand::classroom
