/// \file
/// The whole class at a glance: as a table for a spreadsheet, and as a page.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/apps/classroom/student.hpp"
#include "grader/core/report/markup.hpp"

namespace strand::classroom {

/// The little that is kept of each report, so that a class of any size fits in memory.
struct Standing {
    const Student* student = nullptr;
    Mark mark;
    Verdict verdict = Verdict::skipped;
    std::optional<double> ratio;  ///< To the target's time: the geometric mean over timed cases.
    std::vector<std::string> flags;
};

class Overview {
public:
    explicit Overview(Rules rules) : rules_(std::move(rules)) {}

    /// `student` must outlive this.
    void add(const Student& student, const Mark& mark, const Report& report);

    [[nodiscard]] const std::vector<Standing>& standings() const { return standings_; }
    /// "5 students: 3 pass, 1 crash, 1 missing."
    [[nodiscard]] std::string summary() const;
    [[nodiscard]] std::string to_csv() const;
    [[nodiscard]] std::string to_page(const std::string& title,
                                      const std::vector<std::string>& warnings) const;

private:
    struct Failures {
        int students = 0;
        std::map<Verdict, int> verdicts;
        std::string about;
    };

    [[nodiscard]] Markup distribution() const;
    [[nodiscard]] Markup outcomes() const;
    [[nodiscard]] Markup most_failed() const;
    [[nodiscard]] std::vector<Fields> ranking() const;

    Rules rules_;
    std::vector<Standing> standings_;
    std::map<std::string, Failures> failures_;  ///< By case.
};

/// The verdict, or the status if there is none.
std::string_view outcome_of(const Standing& standing);

}  // namespace strand::classroom
