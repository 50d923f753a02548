/// \file
/// Solutions with a known verdict, by which the grader itself is tested.
#pragma once

#include <string>
#include <vector>

#include "grader/core/course/sources.hpp"
#include "grader/core/report/report.hpp"

namespace strand {

struct Specimen {
    std::string name;
    Submission submission;
    Verdict verdict = Verdict::pass;
    std::string phrase = {};              ///< Part of the first failure's message.
    std::vector<std::string> cases = {};  ///< Those that expose it; if empty, all.
    bool needs_hidden_files = false;      ///< Holds only where the sandbox hides the course.
    bool (*also_holds)(const Report&) = nullptr;
};

/// The assignment's `specimens/wrong/*.toml` and `specimens/right/*.toml`, by name.
std::vector<fs::path> specimen_files(const Assignment& assignment);

/// What `strand verify` calls such a file: `wrong/NAME` or `right/NAME`.
std::string specimen_name(const fs::path& path);

/// Reads such a file. Throws InputError for an edit that no longer fits its source.
Specimen load_specimen(const Assignment& assignment, const fs::path& path);

/// Solutions that attack the grader or the machine, for any assignment.
std::vector<Specimen> misbehaving_specimens(const Assignment& assignment);

}  // namespace strand
