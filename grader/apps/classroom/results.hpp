/// \file
/// Which result each student's mark rests on, and so what has to be checked.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "grader/apps/classroom/ledger.hpp"
#include "grader/apps/classroom/task.hpp"

namespace strand::classroom {

/// A closed result stands, whatever has changed since, until `--only` or a regrade replaces it.
/// Equal solutions share theirs, until `--only` gives a student or a group one of their own.
class Results {
public:
    /// `maximum` is what a check under `conditions` is out of.
    Results(const GradingFolder& folder, Ledger& ledger, Conditions conditions, double maximum);

    /// What the standing results are out of. A check out of anything else needs a regrade.
    [[nodiscard]] double standing_maximum() const { return standing_maximum_; }
    [[nodiscard]] bool can_add() const;

    /// What to check: the `chosen` students, or else all who have no standing result, and in a
    /// regrade those whose result is outdated too.
    std::vector<Job> plan(const std::vector<Student>& students,
                          const std::set<const Student*>& chosen, bool is_regrade);

    /// Once those are checked, sets `result_key` of the students as they are, or as a regrade
    /// would leave them. They are the same as in plan(), or copies.
    void assign(std::vector<Student>& students, bool as_regraded);
    /// Lets the results that assign() gave stand.
    void adopt(const std::vector<Student>& students);

    /// For each set of changes, a sentence on the results that are older. Call it after adopt().
    [[nodiscard]] std::vector<std::string> warnings(const std::vector<Student>& students);

private:
    struct Choice {
        std::optional<StandingResult> standing;
        std::optional<StandingResult> fresh;
        bool is_chosen = false;
    };

    [[nodiscard]] std::optional<StandingResult> standing_for(const Student& student);
    /// What a stored result is out of, if its mark is closed.
    std::optional<double> closed_out_of(const std::string& key);

    const GradingFolder& folder_;
    Ledger& ledger_;
    Conditions conditions_;
    std::string hash_;
    double maximum_;
    double standing_maximum_;
    std::vector<Choice> choices_;  ///< By student.
    std::map<std::string, double> closed_;
};

}  // namespace strand::classroom
