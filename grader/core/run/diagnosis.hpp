/// \file
/// From the remains of a run that went wrong to a verdict and a message for the student.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "grader/core/report/verdict.hpp"
#include "grader/harness/driver_protocol.hpp"
#include "grader/sim/results.hpp"
#include "grader/support/process.hpp"
#include "grader/support/symbolizer.hpp"

namespace strand {

struct Diagnosis {
    Verdict verdict = Verdict::pass;
    std::string message;
};

/// A STRAND_TODO that was reached.
std::optional<Diagnosis> diagnose_todo(std::string_view output);

/// A sanitizer's report, reduced to the submission's own lines.
std::optional<Diagnosis> diagnose_sanitizer(std::string_view output);

/// A fault or a fatal signal that the harness reported.
std::optional<Diagnosis> diagnose_fault(std::string_view output, const Symbolizer& symbolizer);

/// The simulator's findings, other than leaks and notes.
std::optional<Diagnosis> diagnose_findings(const sim::Results& results);

/// Every rank is stuck in the call that the board shows.
Diagnosis diagnose_stuck_ranks(std::span<const harness::RankStatus> board,
                               const Symbolizer& symbolizer);

Diagnosis diagnose_limit(Exceeded exceeded, const Limits& limits, bool uses_cuda = false);

/// The process ended in the middle of a case and did not say why.
Diagnosis diagnose_exit(int status);

/// What the submission itself printed: `output` up to the first report of a tool.
std::string_view own_output(std::string_view output);

/// `text` with the temporary folders cut from the paths in it.
std::string shorten_paths(std::string_view text);

}  // namespace strand
