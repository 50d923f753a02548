/// \file
/// The course of sum_course.hpp in a temporary folder, with a workshop for it.
#pragma once

#include <gmock/gmock.h>

#include "grader/core/check/check.hpp"
#include "grader/core/check/programs/sum_course.hpp"
#include "grader/core/toolchain/commands.hpp"

namespace strand::testing {

class SumFixture : public ::testing::Test {
protected:
    SumFixture() { use(sum_course()); }

    /// Starts afresh. The course and the plan may be changed until workshop() is first called.
    void use(const FileSet& files) {
        workshop_.reset();
        write_files(files, course.path());
        assignment = load_assignment(course.path(), "sum", {});
        plan = make_plan(assignment);
        // Nothing here depends on speed, so one core will do, and other timings are no matter.
        plan.obstacle_to_timing.reset();
        plan.timed_device = "tests";
    }

    void drop_sanitizer() { plan.builds.resize(1); }

    Workshop& workshop() {
        if (!workshop_) {
            workshop_ = std::make_unique<Workshop>(assignment, plan);
        }
        return *workshop_;
    }

    [[nodiscard]] Submission submission(const std::string& text) const {
        return make_submission(assignment, "mine.cpp", text);
    }

    Program build(const std::string& text) {
        return workshop().builder().build(submission(text), plan.main());
    }

    Report check(const std::string& text, const CheckOptions& options = {.timing = false}) {
        return Checker(workshop(), options).check(submission(text));
    }

    /// Puts a shell script in front of a tool's `command`, which the script finds in "$@".
    static void wrap(Arguments& command, const std::string& script) {
        command = Arguments{"/bin/sh", "-c", script + "\nexec \"$@\"", "sh"} + command;
    }

    TemporaryDirectory course;
    Assignment assignment;
    Plan plan;

private:
    std::unique_ptr<Workshop> workshop_;
};

}  // namespace strand::testing
