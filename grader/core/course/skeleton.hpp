/// \file
/// Turns a `baseline` rung into a skeleton. docs/authors/writing-assignments.md shows the markers.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "grader/core/course/assignment.hpp"

namespace strand {

/// A BEGIN marker and its END.
struct Region {
    int first_line = 0;
    int last_line = 0;
    int todo = 0;  ///< 0 for a SOLUTION region.
    /// The TODO's own stage, or those that a SOLUTION marker names as needing it.
    std::set<int> stages = {};
};

/// `baseline` with the TODOs after the first `solved_stages` replaced by their instructions, but
/// for the `given` ones. Throws InputError for a marker that is unmatched or malformed, and for a
/// stage with no TODO.
std::string make_skeleton(std::string_view baseline, const std::string& file_name, int stages,
                          int solved_stages = 0, const std::set<int>& given = {});

std::string make_skeleton(const Assignment& assignment, int solved_stages = 0);

/// The regions of `baseline` that students do not get.
std::vector<Region> hidden_regions(const Assignment& assignment);

}  // namespace strand
