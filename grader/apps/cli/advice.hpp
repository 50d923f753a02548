/// \file
/// What a student may type next.
#pragma once

#include <string>

#include "grader/core/course/sources.hpp"
#include "grader/core/report/report.hpp"

namespace strand::cli {

/// Commands about one solution, as they are typed in the current folder: make's targets in the
/// skeleton's own, and `strand` with its options elsewhere.
class Phrasebook {
public:
    Phrasebook(const Assignment& assignment, const Submission& submission);

    [[nodiscard]] std::string check() const;
    [[nodiscard]] std::string check(const CaseResult& alone) const;
    [[nodiscard]] std::string hint(const Stage& stage) const;

private:
    const Assignment& assignment_;
    const Submission& submission_;
    bool uses_make_;
};

/// The stage of the first failure, unless that is no stage's or is not the solution's fault.
const Stage* failing_stage(const Assignment& assignment, const Report& report);

/// The commands that run the first failing case alone and give a hint for it. May be empty.
std::string advice_after(const Assignment& assignment, const Submission& submission,
                         const Report& report);

}  // namespace strand::cli
