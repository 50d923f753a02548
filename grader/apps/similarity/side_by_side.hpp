/// \file
/// Two solutions next to each other, for a person to judge.
#pragma once

#include <string>

#include "grader/apps/similarity/fingerprints.hpp"
#include "grader/core/report/markup.hpp"

namespace strand::similarity {

/// Shows each under its `label`. A line that has a shared fingerprint is marked, and links to its
/// like on the other side. `anchor` is a word that nothing else on the page starts its ids with.
Markup side_by_side(const Submission& left, const Submission& right,
                    const Fingerprinter& fingerprinter, const std::string& anchor);

}  // namespace strand::similarity
