/// \file
/// From the remains of a run that went wrong to a verdict and a message for the student.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "grader/core/report/verdict.hpp"
#include "grader/support/process.hpp"
#include "grader/support/symbolizer.hpp"

namespace strand {

struct Diagnosis {
    Verdict verdict = Verdict::pass;
    std::string message;
};

/// A STRAND_TODO that was reached.
std::optional<Diagnosis> diagnose_todo(std::string_view output);

/// A fault or a fatal signal that the harness reported.
std::optional<Diagnosis> diagnose_fault(std::string_view output, const Symbolizer& symbolizer);

Diagnosis diagnose_limit(Exceeded exceeded, const Limits& limits);

/// The process ended in the middle of a case and did not say why.
Diagnosis diagnose_exit(int status);

/// The lines of `output` before the first that holds `sign`.
std::string_view lines_before(std::string_view output, std::string_view sign);

/// What the submission itself printed: `output` up to a report of the harness or a sanitizer.
std::string_view own_output(std::string_view output);

/// The first of some return addresses that lies in the submission, as "file:line", or nothing.
/// They are in hexadecimal, with commas between.
std::string locate_in_submission(std::string_view addresses, const Symbolizer& symbolizer);

/// `text` with file and line for its first few places, as driver_protocol.hpp defines them.
std::string name_places(std::string_view text, const Symbolizer& symbolizer);

/// `text` with the temporary folders cut from the paths in it.
std::string shorten_paths(std::string_view text);

}  // namespace strand
