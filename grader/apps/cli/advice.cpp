#include "grader/apps/cli/advice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/core/check/shrink.hpp"
#include "grader/support/shell_words.hpp"

namespace strand::cli {

Phrasebook::Phrasebook(const Assignment& assignment, const Submission& submission)
    : assignment_(assignment),
      submission_(submission),
      uses_make_(fs::current_path() == assignment.skeleton().parent_path() &&
                 fs::weakly_canonical(submission.label) == assignment.skeleton()) {}

std::string Phrasebook::check() const {
    return uses_make_ ? "make check" : command_to_check(assignment_, submission_);
}

std::string Phrasebook::check(const CaseResult& alone) const {
    return check() + (uses_make_ ? " CASE=" : " --case ") + quoted_for_shell(alone.name);
}

std::string Phrasebook::hint(const Stage& stage) const {
    const std::string name = quoted_for_shell(stage.name);
    return uses_make_ ? "make hint STAGE=" + name
                      : fmt::format("{} hint {} {}", strand_as_typed(), assignment_.name, name);
}

const Stage* failing_stage(const Assignment& assignment, const Report& report) {
    const CaseResult* failure = report.first_failure();
    if (failure == nullptr || leaves_mark_open(failure->verdict)) {
        return nullptr;
    }
    // A case of a later stage, run alone, may stop at an earlier stage's TODO.
    for (std::size_t todo = 1; todo <= assignment.stages.size(); ++todo) {
        if (failure->verdict == Verdict::not_implemented &&
            failure->message.find(fmt::format("TODO {} ", todo)) != std::string::npos) {
            return &assignment.stages[todo - 1];
        }
    }
    const auto stage = std::ranges::find(assignment.stages, failure->stage, &Stage::name);
    return stage == assignment.stages.end() ? nullptr : &*stage;
}

std::string advice_after(const Assignment& assignment, const Submission& submission,
                         const Report& report) {
    const Stage* stage = failing_stage(assignment, report);
    if (stage == nullptr) {
        return "";
    }
    const Phrasebook commands(assignment, submission);
    const CaseResult& failure = *report.first_failure();
    std::string text;
    if (!failure.hidden && report.cases.size() > 1) {
        text += fmt::format("To run the first failing case alone:  {}\n", commands.check(failure));
    }
    if (!stage->hints.empty()) {
        text += fmt::format("For a hint:                           {}\n", commands.hint(*stage));
    }
    return text.empty() ? "" : "\n" + text;
}

}  // namespace strand::cli
