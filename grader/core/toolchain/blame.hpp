/// \file
/// Signs that a failure is the machine's, whatever a solution did.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "grader/core/course/sources.hpp"
#include "grader/support/process.hpp"

namespace strand {

/// Whether a tool says that it was killed, ran out of memory or disk, or broke down itself.
bool tells_of_trouble(std::string_view output);

/// Whether a compiler's first error is an ordinary one, on a line of one of `files`.
bool blames_a_line_of(const FileSet& files, std::string_view output);

/// Says how this machine gives a program that works in `folder` less than `limits` promise.
std::optional<std::string> shortfall(const Limits& limits, const std::filesystem::path& folder);

/// Throws MachineError if the disk of `folder` is so full that a write may have been lost.
void require_room(const std::filesystem::path& folder);

}  // namespace strand
