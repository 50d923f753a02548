/// \file
/// The cases of one check, made ready to run. They do not depend on the submission.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/core/check/workshop.hpp"

namespace strand {

struct Trial {
    CaseResult blank;  ///< Its name and stage, with no verdict yet.
    PreparedInput input;
    int devices = 1;
    bool large = false;
    bool profile = false;
    bool runs = true;  ///< False for a large case in a slow build.
};

/// Throws InputError for a name that is no case, stage or timed case.
void require_known_cases(const Assignment& assignment, const std::vector<std::string>& wanted);

/// The assignment's cases, and with a `secret` their hidden copies. If `only` is not empty, just
/// the cases and stages that it names; throws InputError for a name that is neither.
std::vector<Trial> prepare_trials(Workshop& workshop, const std::optional<std::string>& secret,
                                  const std::vector<std::string>& only = {});

/// A user's own files. Throws InputError if the judge refuses them.
Trial import_trial(Workshop& workshop, const CaseSpec& spec);

}  // namespace strand
