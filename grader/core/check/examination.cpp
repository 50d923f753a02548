#include "grader/core/check/examination.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grader/support/interrupt.hpp"
#include "grader/support/parallel.hpp"
#include "grader/support/progress.hpp"

namespace strand {
namespace {

/// A sanitizer can say more about these than a plain run has.
bool is_worth_a_closer_look(Verdict verdict) {
    return verdict == Verdict::pass || verdict == Verdict::wrong_answer ||
           verdict == Verdict::crash || verdict == Verdict::memory_error ||
           verdict == Verdict::rule_broken;
}

}  // namespace

bool has_control(const Assignment& assignment, const Submission& submission,
                 const CorrectnessOptions& options) {
    return options.tries_known_good && assignment.has_rung(known_good_rung) &&
           !(submission.is_reference && submission.main.stem() == known_good_rung);
}

bool ends_stage(Verdict verdict) {
    return is_failure(verdict) && verdict != Verdict::wrong_answer &&
           verdict != Verdict::rule_broken;
}

const Runs::value_type& most_telling(const Runs& runs) {
    const auto rank = [](const Runs::value_type& run) {
        const Verdict verdict = run.second.verdict;
        const bool is_cause = verdict == Verdict::race || verdict == Verdict::memory_error ||
                              verdict == Verdict::deadlock || verdict == Verdict::crash;
        return is_cause && run.first > 0 ? 0 : is_failure(verdict) ? 1 : 2;
    };
    return *std::ranges::min_element(runs, {}, rank);
}

Examination::Examination(Workshop& workshop, Candidate& candidate, std::span<const Trial> trials,
                         const CorrectnessOptions& options)
    : workshop_(workshop),
      candidate_(candidate),
      trials_(trials),
      options_(options),
      builds_(workshop.plan().builds),
      runs_(trials.size()) {
    run_batches(batches_for(Role::main));
    run_batches(batches_for(Role::closer_look));
    if (!workshop.plan().with_role(Role::stand_in).empty()) {
        for (Runs& runs : runs_) {
            needed_stand_in_ |= std::erase_if(runs, [](const Runs::value_type& run) {
                                    return run.second.verdict == Verdict::unsupported;
                                }) > 0;
        }
    }
    if (needed_stand_in_) {
        run_batches(batches_for(Role::stand_in));
    }
    if (has_control(workshop.assignment(), candidate.submission(), options)) {
        compare_with_known_good();
    }
}

void Examination::add_to(Batches& batches, std::size_t place, std::size_t trial) const {
    const Trial& one = trials_[trial];
    batches[{place, workshop_.launch_for(builds_[place], one.input.workers, one.devices)}]
        .push_back(trial);
}

Examination::Batches Examination::batches_for(Role role) const {
    const auto is_due = [&](std::size_t i) {
        return role == Role::main ? trials_[i].runs
                                  : !trials_[i].large && runs_[i].contains(0) &&
                                        is_worth_a_closer_look(runs_[i].at(0).verdict);
    };
    Batches batches;
    for (std::size_t place = 0; place < builds_.size(); ++place) {
        for (std::size_t i = 0; i < trials_.size(); ++i) {
            if (builds_[place].role == role && is_due(i)) {
                add_to(batches, place, i);
            }
        }
    }
    return batches;
}

void Examination::run_batches(const Batches& batches) {
    for_each_index(batches.size(), options_.parallel_runs, [&](std::size_t index) {
        const auto& [key, members] =
            *std::next(batches.begin(), static_cast<std::ptrdiff_t>(index));
        try {
            run_batch(key.first, key.second, members);
        } catch (const MachineError& error) {
            throw_if_interrupted();
            // A course does without a check that cannot run here, not one that met with a mishap.
            const Build& build = builds_[key.first];
            if (build.role == Role::main ||
                (std::ranges::count(workshop_.plan().accept_without, build.name) > 0 &&
                 !workshop_.cannot_run(build, key.second))) {
                throw;
            }
            const std::scoped_lock lock(mutex_);
            gaps_[key.first] = error.what();
        }
    });
}

void Examination::run_batch(std::size_t place, const Launch& launch,
                            const std::vector<std::size_t>& members) {
    const Build& build = builds_[place];
    const Program program = candidate_.program(build);
    if (program.verdict != Verdict::pass) {
        // Code that hides from a sanitizer must not pass for want of one.
        Attempt attempt;
        attempt.verdict = workshop_.plan().with_role(Role::stand_in).empty() ? program.verdict
                                                                             : Verdict::unsupported;
        attempt.message = build_failure(program).message;
        for (const std::size_t i : members) {
            record(i, place, attempt);
        }
        return;
    }
    Session session(workshop_.builder(), program, launch);
    std::set<std::string> ended_stages;
    for (const std::size_t i : members) {
        const CaseResult& blank = trials_[i].blank;
        if (!ended_stages.contains(blank.stage)) {
            progress(fmt::format("{}: case {}", workshop_.assignment().name, blank.name));
            Attempt attempt = workshop_.attempt(session, order_for(trials_[i], build));
            if (ends_stage(attempt.verdict) &&
                !workshop_.assignment().marks_case_by_case(blank.stage)) {
                ended_stages.insert(blank.stage);
            }
            record(i, place, std::move(attempt));
        }
    }
}

/// Runs the rung on each failure that costs marks, in the same build.
void Examination::compare_with_known_good() {
    const Assignment& assignment = workshop_.assignment();
    Batches batches;
    std::set<std::string> lost_stages;
    for (std::size_t i = 0; i < trials_.size(); ++i) {
        const std::string& stage = trials_[i].blank.stage;
        if (!runs_[i].empty() && is_fault(most_telling(runs_[i]).second.verdict) &&
            stage != input_stage &&
            (lost_stages.insert(stage).second || assignment.marks_case_by_case(stage))) {
            add_to(batches, most_telling(runs_[i]).first, i);
        }
    }
    Candidate rung(workshop_, load_rung(assignment, known_good_rung));
    for_each_index(batches.size(), options_.parallel_runs, [&](std::size_t index) {
        const auto& [key, members] =
            *std::next(batches.begin(), static_cast<std::ptrdiff_t>(index));
        const Program program = rung.program(builds_[key.first]);
        Session session(workshop_.builder(), program, key.second);
        for (const std::size_t i : members) {
            const Verdict verdict =
                program.verdict == Verdict::pass
                    ? workshop_.attempt(session, order_for(trials_[i], program.build)).verdict
                    : program.verdict;
            if (Attempt& own = runs_[i].at(key.first); verdict != Verdict::pass) {
                own.message = fmt::format(
                    "This may not be the solution's fault: the rung '{}' gets {} here too. Check "
                    "again; if it recurs, `strand verify {}` tests the course on this machine. The "
                    "solution got {}:\n{}",
                    known_good_rung, name_of(verdict), assignment.name, name_of(own.verdict),
                    own.message);
                own.verdict = Verdict::grader_error;
                runs_[i] = Runs{{key.first, own}};
            }
        }
    });
}

RunOrder Examination::order_for(const Trial& trial, const Build& build) const {
    RunOrder order =
        workshop_.order_for(trial.input, trial.blank.stage == input_stage ? Patience::unmarked
                                         : trial.large || build.is_slow   ? Patience::large
                                                                          : Patience::small);
    order.wants_tally = trial.profile && options_.counts;
    return order;
}

void Examination::record(std::size_t trial, std::size_t place, Attempt attempt) {
    const std::scoped_lock lock(mutex_);
    runs_[trial][place] = std::move(attempt);
}

}  // namespace strand
