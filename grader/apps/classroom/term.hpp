/// \file
/// A whole term: who is who in the grading folders of its assignments, and what each has earned.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "grader/apps/classroom/graded.hpp"

namespace strand::classroom {

/// An assignment, as it counts in the total.
struct TermPart {
    Graded graded;
    double weight = 0;        ///< What full marks count.
    double bonus_points = 0;  ///< By how much a score may pass the maximum.
};

/// What one assignment adds to one student's total.
struct Share {
    const GradedRow* row = nullptr;     ///< Null if its folder does not know the student.
    std::optional<double> earned = {};  ///< Weighted. Absent while it is open.

    [[nodiscard]] bool is_missing() const { return row == nullptr || row->is_missing; }
};

struct TermStudent {
    std::string id;
    std::string name;
    std::vector<std::string> identities = {};
    std::optional<std::size_t> roster_row = {};
    std::vector<Share> shares = {};  ///< One for each part.
    bool is_in_doubt = false;        ///< The folders leave it unclear which rows are theirs.
    std::vector<std::string> notes = {};
    std::vector<std::string> signs = {};  ///< Why they seem to be falling behind.

    /// What the closed marks add up to.
    [[nodiscard]] double so_far() const;
    /// Absent while any mark is open.
    [[nodiscard]] std::optional<double> total() const;
    /// Empty if none is known.
    [[nodiscard]] std::string address() const;
};

/// Its students point into its parts, so it stays where it is made.
class Term {
public:
    /// `parts` are in the order of the term, and `roster` may be null. Whoever has less than
    /// `behind_percent` of their closed marks is falling behind. Throws InputError if a folder has
    /// no student in common with the rest.
    Term(std::vector<TermPart> parts, const Roster* roster, double behind_percent);
    Term(const Term&) = delete;
    Term& operator=(const Term&) = delete;

    [[nodiscard]] const std::vector<TermPart>& parts() const { return parts_; }
    [[nodiscard]] const std::vector<TermStudent>& students() const { return students_; }
    /// The sum of the weights.
    [[nodiscard]] double maximum() const;

    /// "30 students, 3 assignments, out of 45: 2 totals open, 4 falling behind."
    [[nodiscard]] std::string summary() const;
    [[nodiscard]] std::string to_csv() const;
    /// Its links to the reports lead from `folder`.
    [[nodiscard]] std::string to_page(const std::string& title, const fs::path& folder,
                                      const std::vector<std::string>& warnings) const;

private:
    std::size_t add_student(const std::string& id, const std::string& name);
    void join(std::size_t part);
    void doubt_namesakes();
    void require_common_students(bool has_roster) const;
    void weigh(TermStudent& student) const;
    void find_signs(TermStudent& student, double behind_percent) const;

    std::vector<TermPart> parts_;
    std::vector<TermStudent> students_;
    IdIndex known_;
    std::set<std::string> disputed_;  ///< Identities that several students have come to have.
};

}  // namespace strand::classroom
