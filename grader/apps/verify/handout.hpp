/// \file
/// The parts of a handout that must agree with the assignment: its marks and its examples.
/// docs/authors/writing-assignments.md has the syntax.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grader/apps/release/handout_marks.hpp"

namespace strand {

/// A command in a `console` block, and what the handout says that it prints.
struct ShownCommand {
    int line = 0;
    std::string command;
    std::string output;
};

/// The commands of all `console` blocks, in order. Throws InputError for a malformed block.
std::vector<ShownCommand> shown_commands(const Assignment& assignment, std::string_view handout);

/// Runs the commands as a student would, in a stand-in for the skeleton's folder, where
/// `strand run` uses the serial solution. Describes the first that fails or prints something else.
std::optional<std::string> first_wrong_example(const Assignment& assignment,
                                               const std::vector<ShownCommand>& commands);

}  // namespace strand
