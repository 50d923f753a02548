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
    std::vector<Flag> flags;
    std::string version = {};  ///< Of the assignment that judged the solution.
};

/// All flags of one kind.
struct Concern {
    struct Finding {
        std::string text;
        std::vector<const Standing*> who;
    };

    FlagKind kind = FlagKind::other;
    std::size_t students = 0;
    std::vector<Finding> findings = {};  ///< Each text once.

    /// "Open marks (3)"
    [[nodiscard]] std::string heading() const;
    /// Whether a mark may be wrong or absent, as opposed to merely inexact.
    [[nodiscard]] bool is_grave() const { return kind < FlagKind::unchecked; }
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

    /// The gravest first.
    [[nodiscard]] std::vector<Concern> concerns() const;
    /// Each outcome by its number of students, the commonest first.
    [[nodiscard]] std::multimap<int, std::string, std::greater<>> outcomes() const;
    /// "5 students: 3 pass, 1 crash, 1 missing."
    [[nodiscard]] std::string summary() const;
    [[nodiscard]] std::string to_csv() const;
    [[nodiscard]] std::string to_page(const std::string& title,
                                      const std::vector<std::string>& warnings,
                                      const Markup& resemblances) const;
};

/// A relative path as the address of a link.
std::string address_of(const fs::path& path);

/// The verdict, or the status if there is none.
std::string_view outcome_of(const Standing& standing);

}  // namespace strand::classroom
