/// \file
/// Students' late days. Each grading folder records those spent on its assignment, so what is left
/// is read from the folders of the assignments that fell due before.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "grader/apps/classroom/ledger.hpp"

namespace strand::classroom {

class LateBank {
public:
    /// The earlier folders are among those `named`, or else beside `folder`. Throws InputError for
    /// a named one that is no grading folder.
    LateBank(const CourseSettings& settings, const std::string& assignment,
             const GradingFolder& folder, const std::vector<std::string>& named,
             const std::vector<Student>& students);

    [[nodiscard]] Balance balance_of(const Student& student) const;

private:
    /// An earlier assignment on which days were spent, or may have been.
    struct Earlier {
        std::string assignment;
        std::vector<Entry> entries;
        std::multimap<std::string, std::size_t> by_identity = {};
        bool shares_students = false;

        [[nodiscard]] std::vector<const Entry*> entries_of(const Student& student) const;
    };

    void add_earlier(const std::string& assignment, const std::vector<fs::path>& folders,
                     const std::vector<Student>& students);

    int days_ = 0;
    int most_here_ = 0;
    std::vector<Earlier> earlier_;
    std::string doubt_;  ///< For everyone.
};

}  // namespace strand::classroom
