/// \file
/// Which solutions resemble each other. docs/instructors/copies.md is the manual.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "grader/apps/similarity/fingerprints.hpp"

namespace strand::similarity {

enum class Origin { rung, classmate, earlier };

struct Entrant {
    Origin origin = Origin::classmate;
    std::string team = {};  ///< Those who hand in together are not compared with each other.
    Profile profile = {};
};

struct Match {
    std::size_t entry = 0;
    double likeness = 0;  ///< The share of the two solutions' fingerprints that both have.
};

/// What one solution resembles.
struct Matches {
    static constexpr std::size_t most_others = 20;

    std::vector<Match> rungs = {};   ///< The closest first.
    std::vector<Match> others = {};  ///< The closest first, and at most `most_others`.
    std::size_t more_others = 0;
    std::size_t group = 0;  ///< The same for all entries that a chain of matches links.

    [[nodiscard]] bool empty() const { return rungs.empty() && others.empty(); }
};

/// For each entry. The rungs must be in the ladder's order. Only classmates get matches. A close
/// copy is one however common it is: the rest of the class bears only on near matches.
std::vector<Matches> find_matches(const std::vector<Entrant>& entries);

}  // namespace strand::similarity
