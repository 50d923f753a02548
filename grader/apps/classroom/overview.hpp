/// \file
/// The whole class at a glance: as a table for a spreadsheet, and as a page.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/apps/classroom/student.hpp"

namespace strand::classroom {

/// The little that is kept of each report, so that a class of any size fits in memory.
struct Standing {
    const Student* student = nullptr;
    Mark mark;
    Verdict verdict = Verdict::skipped;
    std::optional<double> ratio;  ///< To the target's time: the geometric mean over timed cases.
    std::vector<std::string> flags;
};

struct Overview {
    /// Of one case.
    struct Failures {
        int students = 0;
        std::map<Verdict, int> verdicts;
        std::string about;
    };

    Rules rules;
    std::vector<Standing> standings = {};
    std::map<std::string, Failures> failures = {};

    /// `student` must outlive this.
    void add(const Student& student, const Mark& mark, const Report& report);

    /// Each outcome by its number of students, the commonest first.
    [[nodiscard]] std::multimap<int, std::string, std::greater<>> outcomes() const;
    /// "5 students: 3 pass, 1 crash, 1 missing."
    [[nodiscard]] std::string summary() const;
    [[nodiscard]] std::string to_csv() const;
    [[nodiscard]] std::string to_page(const std::string& title,
                                      const std::vector<std::string>& warnings) const;
};

/// The verdict, or the status if there is none.
std::string_view outcome_of(const Standing& standing);

}  // namespace strand::classroom
