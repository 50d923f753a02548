/// \file
/// Looks for copies in a class. docs/instructors/copies.md is the manual.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "grader/apps/classroom/earlier_terms.hpp"
#include "grader/apps/classroom/grading_folder.hpp"
#include "grader/apps/classroom/student.hpp"
#include "grader/apps/similarity/matches.hpp"
#include "grader/core/report/markup.hpp"

namespace strand::classroom {

class Resemblances {
public:
    /// Reads the rungs and the `earlier` solutions, whose files must outlive this. Throws
    /// InputError, so make it before anything is checked.
    Resemblances(const Assignment& assignment, const std::vector<EarlierSolution>& earlier,
                 std::vector<std::string>& warnings);

    /// Compares the solutions that `folder` keeps of `students`, and adds to their flags. It
    /// changes nothing else. Call it once.
    void flag(std::vector<Student>& students, const GradingFolder& folder);

    /// Writes a page for each flagged student, with the solution beside its closest matches, below
    /// what will be the grading folder's `similarity`.
    void write_pages(const fs::path& similarity) const;

    /// The class page's part: the matches by group. It links to those pages.
    [[nodiscard]] Markup to_markup() const;

private:
    struct Source {
        std::string label;  ///< As the flags name it.
        std::string name;   ///< A classmate's.
        std::function<Submission()> load;
    };

    /// Throws Incomparable.
    void add(Source source, similarity::Origin origin, const std::string& team = "");
    [[nodiscard]] std::string flag_text(const similarity::Matches& matches) const;
    [[nodiscard]] Submission labelled(std::size_t entry) const;
    [[nodiscard]] Fields comparison(std::size_t entry, const similarity::Match& match) const;
    [[nodiscard]] Fields group_fields(const std::vector<std::size_t>& members,
                                      bool shows_code) const;

    const Assignment& assignment_;
    similarity::Fingerprinter fingerprinter_;
    // These three have an element for each solution.
    std::vector<Source> sources_;
    std::vector<similarity::Entrant> entries_;
    std::vector<similarity::Matches> matches_;
};

}  // namespace strand::classroom
