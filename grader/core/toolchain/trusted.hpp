/// \file
/// Builds code of Strand's and the instructor's: outside the sandbox, and only once.
#pragma once

#include <string>
#include <vector>

#include "grader/core/toolchain/plan.hpp"

namespace strand {

/// Holds one of the places for a running compiler. There are as many as cores and memory allow.
class CompilerSlot {
public:
    CompilerSlot();
    CompilerSlot(const CompilerSlot&) = delete;
    CompilerSlot& operator=(const CompilerSlot&) = delete;
    ~CompilerSlot();
};

/// Runs a compiler to build `what`. Throws MachineError if it fails, as do all of these.
void run_trusted(const Arguments& command, const std::string& what);

/// The contents of `source` and of the local headers that it includes, to be hashed.
std::string sources_fingerprint(const Assignment& assignment, const fs::path& source);

/// The object file of `source`. `stamped` are as in a Build.
std::string trusted_object(const Assignment& assignment, const fs::path& source,
                           const Arguments& compiler, const std::vector<fs::path>& stamped = {});

/// A program that is built as a judge is. `libraries` are names for `-l`.
fs::path trusted_program(const Assignment& assignment, const std::vector<fs::path>& sources,
                         const Arguments& libraries, const std::string& what);

inline fs::path build_judge(const Assignment& assignment) {
    return trusted_program(assignment, assignment.judge_sources, assignment.libraries,
                           "the judge of " + assignment.name);
}

/// The folders in which trusted sources find their local headers.
std::vector<fs::path> include_path(const Assignment& assignment);

}  // namespace strand
