/// \file
/// What a simulated run found and counted, read from its log.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grader/sim/costs.hpp"
#include "grader/support/symbolizer.hpp"

namespace strand::sim {

/// One fault, with its repeats folded in. All its text is printable.
struct Finding {
    /// "out-of-bounds", "wrong-memory", "uninitialized", "race", "barrier", "launch", "leak",
    /// "hang" or "unsupported".
    std::string kind;
    std::string file;  ///< The first frame in the user's own files; empty if there is none.
    int line = 0;
    std::string message;   ///< What happened, and on a second line the usual cure.
    bool is_note = false;  ///< Worth knowing, but no fault: it must not cost marks.
};

struct LineCosts {
    std::string kernel;
    std::string file;
    int line = 0;
    Costs costs;
};

struct Results {
    std::vector<Finding> findings;     ///< In the order found.
    std::vector<KernelCosts> kernels;  ///< In the order first launched.
    std::vector<LineCosts> lines;      ///< The most wasteful first.
    std::uint64_t bytes_to_device = 0;
    std::uint64_t bytes_to_host = 0;
    /// Why the simulator itself gave up, such as for lack of memory. The program could forge it.
    std::string machine_failure = {};
    /// The first read of an unwritten value for which a launch was run again, in more processes.
    std::optional<SourceLine> cause_of_trials = {};

    /// The first finding that is not a note, or null.
    [[nodiscard]] const Finding* first_fault() const;
};

/// Costs by line need the symbolizer even for a run without findings.
enum class LineDetail { skip, include };

/// The logs that processes left in the folder named by STRAND_SIM_LOG, one after the other.
std::string collect_logs(const std::filesystem::path& directory);

/// How far a running program has got, from the file that it was given in STRAND_SIM_PROGRESS: as in
/// "launch 3, `add`, block 201 of 4,096". Empty before its first launch.
std::string describe_progress(const std::filesystem::path& file);

/// Reads a log, or several joined. The bytes are not trusted: what is malformed is skipped.
Results read_log(std::string_view log, const Symbolizer& symbolizer,
                 LineDetail detail = LineDetail::skip);

/// For each stack of return addresses, the line that the user can mend; 0 if it has none.
std::vector<SourceLine> own_lines(const std::vector<std::vector<std::uint64_t>>& stacks,
                                  const Symbolizer& symbolizer);

/// "FILE:LINE: KIND: what happened", with the cure below it. Ends in a newline.
std::string render_finding(const Finding& finding);
std::string render_findings(const std::vector<Finding>& findings);

/// For people: `sum<ns::Kind::fast>` as `sum<fast>`, and `apply<f(int)::<lambda()>>` as `apply in
/// f`.
std::string short_name(std::string kernel);

/// `name`, the launches, the requests and sectors of loads and then of stores, the wavefronts and
/// the bank conflicts.
std::vector<std::string> kernel_row(const std::string& name, const KernelCosts& kernel);

/// A table of each kernel's counts, the bytes copied, and the `most_lines` most wasteful lines.
/// Empty if no kernel ran.
std::string render_costs(const Results& results, std::size_t most_lines = 5);

}  // namespace strand::sim
