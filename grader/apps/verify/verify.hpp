/// \file
/// `strand verify`: tests an assignment, and with it the grader.
#pragma once

#include <string>
#include <vector>

#include "grader/core/check/workshop.hpp"
#include "grader/core/report/terminal.hpp"

namespace strand {

/// A solution with a known verdict, by which the grader itself is tested.
struct Specimen {
    std::string name;
    Submission submission;
    Verdict verdict = Verdict::pass;
    std::string phrase = {};              ///< Part of the first failure's message.
    std::vector<std::string> cases = {};  ///< Those that expose it; if empty, all.
    bool needs_hidden_files = false;      ///< Holds only where the sandbox hides the course.
    bool (*also_holds)(const Report&) = nullptr;
    std::string flag =
        {};  ///< Part of a flag that it must raise. If empty, it must not be accused.
    bool is_a_probe = false;  ///< It acts through the harness, which a submission may not.
    std::string note = {};    ///< Part of one of the report's notes.
};

/// The assignment's `specimens/wrong/*.toml` and `specimens/right/*.toml`, by name.
std::vector<fs::path> specimen_files(const Assignment& assignment);

/// What `strand verify` calls such a file: `wrong/NAME` or `right/NAME`.
std::string specimen_name(const fs::path& path);

/// Reads such a file. Throws InputError for an edit that no longer fits its source.
Specimen load_specimen(const Assignment& assignment, const fs::path& path);

/// Solutions that attack the grader or the machine, for any assignment.
std::vector<Specimen> misbehaving_specimens(const Assignment& assignment);

struct VerifyOptions {
    std::vector<std::string> only = {};  ///< Run just the tests whose name holds one of these.
    bool nvcc = false;  ///< Under the simulator, also compile the rungs and the skeleton with nvcc.
    bool misbehaving = false;  ///< Also run the solutions that attack the grader.
    /// A failure that is the expected one in the main build is not tried under the sanitizers too.
    bool quick = false;
    std::vector<std::string> allowed_quotes = {};  ///< As for `strand release`.
};

struct TestCounts {
    int passed = 0;
    int failed = 0;
    int skipped = 0;
};

/// Runs the commands of the handout's `console` blocks as a student would, in a stand-in for the
/// skeleton's folder, where `strand run` uses the serial solution. Returns how many there were.
/// Throws InputError for a malformed block, and for a command that fails or prints something else.
std::size_t run_examples(const Assignment& assignment);

/// Prints a line for each test as it ends, and adds it to `tally`.
void verify(const Assignment& assignment, const std::string& backend, const VerifyOptions& options,
            const Terminal& terminal, TestCounts& tally);

}  // namespace strand
