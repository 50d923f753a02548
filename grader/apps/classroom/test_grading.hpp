/// \file
/// For tests that run `strand grade` on the test course.
#pragma once

#include <gmock/gmock.h>

#include "grader/apps/classroom/test_class.hpp"
#include "grader/core/report/json.hpp"

namespace strand::classroom::testing {

using Grades = std::map<std::string, std::string>;

class GradeFixture : public ::testing::Test {
protected:
    [[nodiscard]] fs::path in() const { return work.path() / "class"; }
    [[nodiscard]] fs::path out() const { return work.path() / "out"; }

    /// Returns what it printed.
    std::string grade(const TestCourse& course, std::vector<std::string> more = {"--no-timing"},
                      int status = 0) {
        more.insert(more.end(), {submissions.empty() ? in() : submissions, "--out", out()});
        const Completed result = run(course.grade(more));
        EXPECT_EQ(result.status, status) << result.output;
        return result.output;
    }

    [[nodiscard]] Grades grades(const std::vector<std::string_view>& columns) const {
        return read_grades(out() / "grades.csv", columns);
    }

    [[nodiscard]] Report report_of(const std::string& id) const {
        return report_from_json(read_file(out() / "students" / id / "report.json"))
            .value_or(Report());
    }

    TemporaryDirectory work;
    fs::path submissions;
};

}  // namespace strand::classroom::testing
