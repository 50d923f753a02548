#include "grader/core/check/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "grader/core/check/marks.hpp"
#include "grader/core/check/timing.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/sha256.hpp"

namespace strand {
namespace {

/// Runs `work`, and records a failure of the machine as a case of `stage`.
void guarded(Report& report, const char* stage, const std::function<void()>& work) {
    try {
        work();
    } catch (const InputError&) {
        throw;
    } catch (const std::runtime_error& error) {
        // Also the standard library's own, from a full disk or a limit on threads.
        throw_if_interrupted();
        report.cases.push_back(
            {.name = "grader",
             .stage = stage,
             .verdict = Verdict::grader_error,
             .message = fmt::format("Not the solution's fault: {}", error.what())});
    }
}

}  // namespace

Report Checker::check(const Submission& submission) {
    Candidate candidate(workshop_, submission);
    Report report = check_correctness(candidate);
    if (options_.on_correctness) {
        options_.on_correctness(report);
    }
    add_speed(candidate, report);
    const auto has_run = [](const CaseResult& result) {
        return result.verdict != Verdict::skipped;
    };
    if (is_partial() && std::ranges::none_of(report.cases, has_run)) {
        report.verdict = Verdict::skipped;
    }
    return report;
}

Report Checker::check_correctness(Candidate& candidate) {
    Report report = workshop_.blank_report(candidate.submission());
    if (options_.secret) {
        report.provenance.seed = sha256("fingerprint/" + *options_.secret).substr(0, 12);
    }
    guarded(report, build_stage, [&] {
        const std::optional<FileLock> turn = take_checking_turn();
        candidate.start(workshop_.plan().main());
        // The first verdict needs the judge, which may have to be built, but perhaps no sanitizer.
        const std::vector<Trial>& all = trials();
        if (options_.builds_ahead) {
            for (const Build* build : workshop_.plan().checks()) {
                candidate.start(*build);
            }
        }
        strand::check_correctness(workshop_, candidate, all, options_.correctness, report);
        if (options_.as_marked && workshop_.plan().compile_as_marked) {
            compile_as_marked(candidate.submission(), report);
        }
    });
    if (const auto reason = why_untimed(); reason && !is_partial()) {
        report.notes.push_back(
            fmt::format("Speed was not measured, since {}. Its {:g} marks are "
                        "left out of the maximum.{}",
                        *reason, workshop_.assignment().speed.points,
                        workshop_.assignment().timed.empty() ? "" : options_.how_to_time));
    }
    mark(report);
    return report;
}

void Checker::add_speed(Candidate& candidate, Report& report) {
    std::vector<TimedCase> recipes = workshop_.assignment().timed;
    std::erase_if(recipes, [&](const Recipe& recipe) {
        return is_partial() && std::ranges::count(options_.only, recipe.name) == 0;
    });
    if (why_untimed() || !is_correct(report) || (is_partial() && recipes.empty())) {
        return;
    }
    // A class is timed on the same inputs. Otherwise they are new, so that none can be foreseen.
    const std::uint64_t seed =
        seed_from(options_.secret.value_or(std::to_string(std::random_device()())) + "/timed");
    guarded(report, speed_stage, [&] {
        measure_speed(
            workshop_, candidate, recipes, options_.own_input ? &*options_.own_input : nullptr,
            seed, {options_.timing_seconds, options_.device_seconds - device_use().busy_seconds()},
            report);
    });
    mark(report);
}

const std::vector<Trial>& Checker::trials() {
    const std::scoped_lock lock(mutex_);
    if (!trials_) {
        trials_ = options_.own_input_alone
                      ? std::vector<Trial>()
                      : prepare_trials(workshop_, options_.secret, options_.only);
        if (options_.own_input) {
            trials_->push_back(*options_.own_input);
        }
    }
    return *trials_;
}

void Checker::compile_as_marked(const Submission& submission, Report& report) const {
    const Program program =
        workshop_.plan().compile_as_marked(workshop_.builder(), submission, false);
    if (program.verdict == Verdict::skipped) {
        report.notes.push_back(program.remark);
    } else {
        report.cases.insert(report.cases.begin(), build_failure(program));
    }
}

std::optional<std::string> Checker::why_untimed() const {
    const std::optional<std::string> obstacle =
        obstacle_to_timing(workshop_.assignment(), workshop_.plan());
    return obstacle || options_.timing ? obstacle : "timing was turned off";
}

void Checker::mark(Report& report) const {
    if (is_partial()) {
        conclude(report);
    } else {
        award_marks(workshop_.assignment(), !why_untimed(), report);
    }
}

}  // namespace strand
