/// \file
/// Looks at a submission's text and symbols for ways of reaching into the driver or the tools. It
/// shares a process with both, so a run cannot show this.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grader/core/toolchain/builder.hpp"

namespace strand {

struct Inspection {
    std::optional<std::string> refusal;  ///< Why the submission must not be run at all.
    std::vector<std::string> doubts;     ///< One for each cause, for the instructor to judge.
    bool has_branches = false;           ///< Its text has an `#if`.
};

/// `symbols` is what `nm --extern-only --demangle` prints for the submission's object file.
Inspection inspect(const FileSet& files, std::string_view symbols,
                   const std::vector<OffLimits>& off_limits);

/// For a program that was built. Throws MachineError if its symbols cannot be listed.
Inspection inspect(const Builder& builder, const Submission& submission, const Program& program);

}  // namespace strand
