#include "grader/core/check/examination.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <set>

#include "grader/support/interrupt.hpp"
#include "grader/support/parallel.hpp"
#include "grader/support/progress.hpp"

namespace strand {
namespace {

/// A sanitizer can say more about these than a plain run has.
bool is_worth_a_closer_look(Verdict verdict, const Plan& plan) {
    // Between processes, a number that arrives damaged may first show as a deadlock or a huge size.
    if (verdict == Verdict::deadlock || verdict == Verdict::limit_exceeded) {
        return plan.launcher != nullptr;
    }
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
        if (is_cause && run.first > 0) {
            // A race explains all else. Of a bad access, the later sanitizer knows more.
            return verdict == Verdict::race ? INT_MIN : -static_cast<int>(run.first);
        }
        return is_failure(verdict) ? 1 : 2;
    };
    return *std::ranges::min_element(runs, {}, rank);
}

Examination::Examination(Workshop& shared, Candidate& examined, std::span<const Trial> all,
                         const CorrectnessOptions& chosen)
    : workshop(shared),
      candidate(examined),
      trials(all),
      options(chosen),
      builds(shared.plan().builds),
      runs(all.size()),
      left_behind_(all.size()) {
    Batches first = batches_for(Role::main);
    Batches looks = batches_for(Role::closer_look);
    if (options.overlaps) {
        // Batches start in their order, so a look never waits for one that has not started.
        first.merge(looks);
    }
    run_all(first);
    if (!is_concluded()) {
        run_all(looks);
    }
    if (!workshop.plan().with_role(Role::stand_in).empty()) {
        for (Runs& of_trial : runs) {
            needed_stand_in |= std::erase_if(of_trial, [](const Runs::value_type& run) {
                                   return run.second.verdict == Verdict::unsupported;
                               }) > 0;
        }
    }
    if (needed_stand_in) {
        run_all(batches_for(Role::stand_in));
    }
    if (has_control(workshop.assignment(), candidate.submission(), options)) {
        compare_with_known_good();
    }
}

void Examination::add_to(Batches& batches, std::size_t place, std::size_t trial) const {
    const Trial& one = trials[trial];
    batches[{place, workshop.launch_for(builds[place], one.input.processes(), one.devices)}]
        .push_back(trial);
}

void Examination::for_each(const Batches& batches,
                           const std::function<void(const Batch&)>& work) const {
    for_each_index(batches.size(), options.parallel_runs, [&](std::size_t index) {
        work(*std::next(batches.begin(), static_cast<std::ptrdiff_t>(index)));
    });
}

Examination::Batches Examination::batches_for(Role role) const {
    Batches batches;
    for (std::size_t place = 0; place < builds.size(); ++place) {
        for (std::size_t i = 0; i < trials.size(); ++i) {
            if (builds[place].role == role && trials[i].runs &&
                (role == Role::main || !trials[i].large)) {
                add_to(batches, place, i);
            }
        }
    }
    return batches;
}

void Examination::leave_behind(std::span<const std::size_t> done) {
    const std::scoped_lock lock(mutex_);
    for (const std::size_t trial : done) {
        left_behind_[trial] = true;
    }
    main_moved_on_.notify_all();
}

bool Examination::is_due_a_closer_look(std::size_t trial) {
    std::unique_lock lock(mutex_);
    main_moved_on_.wait(lock, [&] { return left_behind_[trial]; });
    return runs[trial].contains(0) &&
           is_worth_a_closer_look(runs[trial].at(0).verdict, workshop.plan());
}

bool Examination::is_concluded() const {
    const auto failed = std::ranges::find_if(runs, [](const Runs& of_trial) {
        return of_trial.contains(0) && is_failure(of_trial.at(0).verdict);
    });
    return options.is_conclusive && failed != runs.end() && options.is_conclusive(failed->at(0));
}

void Examination::run_all(const Batches& batches) {
    for_each(batches, [&](const Batch& batch) {
        const auto& key = batch.first;
        const Build& build = builds[key.first];
        if (build.role == Role::main) {
            try {
                return run_batch(batch);
            } catch (...) {
                leave_behind(batch.second);
                throw;
            }
        }
        try {
            run_batch(batch);
        } catch (const MachineError& error) {
            throw_if_interrupted();
            // A course does without a check that cannot run here, not one that met with a mishap.
            if (std::ranges::count(workshop.plan().accept_without, build.name) > 0 &&
                !workshop.cannot_run(build, key.second)) {
                throw;
            }
            const std::scoped_lock lock(mutex_);
            gaps[key.first] = error.what();
        }
    });
}

void Examination::run_batch(const Batch& batch) {
    const auto& [key, members] = batch;
    const Build& build = builds[key.first];
    const auto record = [this, place = key.first](std::size_t trial, Attempt attempt) {
        const std::scoped_lock lock(mutex_);
        runs[trial][place] = std::move(attempt);
    };
    const auto is_due = [&](std::size_t trial) {
        return build.role == Role::main || is_due_a_closer_look(trial);
    };
    if (std::ranges::none_of(batch.second, is_due)) {
        return;
    }
    const Program program = candidate.program(build);
    if (program.verdict != Verdict::pass) {
        // Code that hides from a sanitizer must not pass for want of one.
        Attempt attempt;
        attempt.verdict = workshop.plan().with_role(Role::stand_in).empty() ? program.verdict
                                                                            : Verdict::unsupported;
        attempt.message = build_failure(program).message;
        for (const std::size_t i : members) {
            if (is_due(i)) {
                record(i, attempt);
            }
        }
        return;
    }
    Session session(workshop.builder(), program, key.second);
    std::set<std::string> ended_stages;
    for (const std::size_t i : members) {
        const CaseResult& blank = trials[i].blank;
        if (!ended_stages.contains(blank.stage) && is_due(i)) {
            progress(fmt::format("{}: case {}", workshop.assignment().name, blank.name));
            Attempt attempt = workshop.attempt(session, order_for(trials[i], build));
            if (ends_stage(attempt.verdict) &&
                !workshop.assignment().marks_case_by_case(blank.stage)) {
                ended_stages.insert(blank.stage);
            }
            record(i, std::move(attempt));
        }
        if (build.role == Role::main) {
            leave_behind({&i, 1});
        }
    }
}

/// Runs the rung on each failure that costs marks, in the same build.
void Examination::compare_with_known_good() {
    const Assignment& assignment = workshop.assignment();
    Batches batches;
    std::set<std::string> lost_stages;
    for (std::size_t i = 0; i < trials.size(); ++i) {
        const std::string& stage = trials[i].blank.stage;
        if (!runs[i].empty() && is_fault(most_telling(runs[i]).second.verdict) &&
            stage != input_stage &&
            (lost_stages.insert(stage).second || assignment.marks_case_by_case(stage))) {
            add_to(batches, most_telling(runs[i]).first, i);
        }
    }
    Candidate rung(workshop, load_rung(assignment, known_good_rung));
    for_each(batches, [&](const Batch& batch) {
        const auto& [key, members] = batch;
        const Program program = rung.program(builds[key.first]);
        Session session(workshop.builder(), program, key.second);
        for (const std::size_t i : members) {
            const Verdict verdict =
                program.verdict == Verdict::pass
                    ? workshop.attempt(session, order_for(trials[i], program.build)).verdict
                    : program.verdict;
            if (Attempt& own = runs[i].at(key.first); verdict != Verdict::pass) {
                own.message = fmt::format(
                    "This may not be the solution's fault: the rung '{}' gets {} here too. Check "
                    "again; if it recurs, `strand verify {}` tests the course on this machine. The "
                    "solution got {}:\n{}",
                    known_good_rung, name_of(verdict), assignment.name, name_of(own.verdict),
                    own.message);
                own.verdict = Verdict::grader_error;
                runs[i] = Runs{{key.first, own}};
            }
        }
    });
}

RunOrder Examination::order_for(const Trial& trial, const Build& build) const {
    RunOrder order =
        workshop.order_for(trial.input, trial.blank.stage == input_stage ? Patience::unmarked
                                        : trial.large || build.is_slow   ? Patience::large
                                                                         : Patience::small);
    order.wants_tally = trial.profile && options.counts;
    order.tries_schedules = !trial.large && build.role == Role::main;
    return order;
}

}  // namespace strand
