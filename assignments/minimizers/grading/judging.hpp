/// \file
/// The judge that the three minimizer assignments share, and what each adds to it.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "grader/harness/counters.hpp"
#include "minimizers/grading/answers.hpp"

namespace strand::minimizers {

/// What is particular to one assignment.
struct Rubric {
    /// The tasks whose answer is in `Output::columns`, each with its check, which must trust
    /// nothing about the columns. Any other task is answered with all reads' lists.
    std::map<std::string, Finding (*)(const Input&, const Output&)> stages;
    /// Names the handout's rule that a right answer broke.
    Finding (*check_rules)(const Input&, const Counters&) = nullptr;
    /// Says why a rule may have been dodged. It may be null.
    Finding (*find_doubt)(const Input&, const Counters&) = nullptr;
    /// A second way to do the whole job, which `check --input` takes with `--set task=NAME`.
    std::string optional_task = {};
};

/// The body of a judge's main().
int serve_judge(const Rubric& rubric);

/// Whether the input is worth sharing out: 100,000 bases or more, and no read above a quarter of
/// a worker's share. A solution may do anything smaller on one worker.
bool has_work_for_all(const Input& input);

/// Checks that consecutive `ranges` cover the reads, and that none has more than a fair share of
/// the k-mers plus those of the longest read. `noun` is "range" or "rank".
Finding check_split(const Input& input, std::span<const Range> ranges, const std::string& noun);

}  // namespace strand::minimizers
