// `make estimate-timings`: times the rungs and the corpus on this machine's GPU.
#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <mutex>

#include "grader/apps/estimate/calibration/corpus.hpp"
#include "grader/apps/estimate/errands.hpp"
#include "grader/apps/estimate/sampler.hpp"

#include "grader/support/parallel.hpp"
#include "grader/support/resources.hpp"
#include "grader/support/sha256.hpp"
#include "grader/support/text.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand::estimate {
namespace {

/// A run is cut short here, and tried again on a part of its input.
constexpr double longest_run_seconds = 1.5;
constexpr std::int64_t parts[] = {1, 32, 1024};
/// From here on, a cold start is lost in the time.
constexpr double long_run_seconds = 0.3;
/// After the cold run. An error in the target's time would be in every ratio.
constexpr int repeats_of_target = 5;
/// Solutions take turns on the device, and so many may meanwhile make and check their data.
constexpr std::size_t side_by_side = 6;

/// One assignment's solutions, and the inputs that they share.
class Field {
public:
    Field(const Assignment& assignment, const std::string& backend, std::int64_t first_part)
        : workshop_(assignment, backend), first_part_(first_part) {}

    [[nodiscard]] const Assignment& assignment() const { return workshop_.assignment(); }
    [[nodiscard]] std::string device() const {
        return workshop_.blank_report({}).provenance.machine;
    }

    [[nodiscard]] Program build(const Submission& submission) const {
        return workshop_.builder().build(submission, workshop_.plan().main());
    }

    /// One process serves all timed cases.
    Timings time(const std::string& name, const Program& program) {
        Timings timings;
        Session session = workshop_.open_session(program, 1);
        const int repeats = name == assignment().speed.target ? repeats_of_target : 1;
        for (const TimedCase& recipe : assignment().timed) {
            timings[{assignment().name, name, recipe.name}] =
                program.verdict == Verdict::pass
                    ? time(session, recipe, repeats)
                    : Timed{0, std::string(strand::name_of(program.verdict))};
        }
        // What is wrong on one case is no right solution.
        const auto failure =
            std::ranges::find(timings, 0.0, [](const auto& one) { return one.second.seconds; });
        for (auto& [entry, timed] : timings) {
            timed = failure != timings.end() && failure->second.how != "timeout" ? failure->second
                                                                                 : timed;
        }
        return timings;
    }

private:
    Timed time(Session& session, const TimedCase& recipe, int repeats) {
        for (const std::int64_t part : parts) {
            RunOrder order =
                workshop_.order_for(input_for(recipe, first_part_ * part), Patience::large);
            order.timed = true;
            order.interval_seconds = longest_run_seconds;
            Attempt last = workshop_.attempt(session, order);
            if (last.verdict == Verdict::timeout) {
                continue;
            }
            // The grader's own clock is held up by the other solutions' work on the host.
            double seconds = last.measurements.seconds;
            for (; repeats > 0 && last.verdict == Verdict::pass && seconds < long_run_seconds;
                 --repeats) {
                last = session.run(order);
                seconds = std::min(seconds, last.measurements.seconds);
            }
            if (last.verdict == Verdict::grader_error) {
                throw MachineError(last.message);
            }
            if (last.verdict != Verdict::pass) {
                return {0, std::string(strand::name_of(last.verdict))};
            }
            return {static_cast<double>(first_part_ * part) * seconds,
                    first_part_ * part == 1 ? "whole" : fmt::format("1/{}", first_part_ * part)};
        }
        return {0, "timeout"};
    }

    /// The last of the sizes is divided by `part`.
    PreparedInput input_for(const TimedCase& recipe, std::int64_t part) {
        const std::scoped_lock lock(mutex_);
        if (!inputs_.contains({recipe.name, part})) {
            CaseSpec spec = spec_for(recipe, seed_from(recipe.name));
            spec.timed = true;
            if (const Sample sample = sample_of(recipe); part > 1 && !sample.sizes.empty()) {
                const Sample::Size& size = sample.sizes.back();
                spec.settings.values[size.key] = std::to_string(
                    std::max<std::int64_t>(spec.settings.integer(size.key, size.whole) / part, 1));
            }
            inputs_[{recipe.name, part}] = workshop_.prepare(harness::Question::generate, spec);
        }
        return inputs_[{recipe.name, part}];
    }

    Workshop workshop_;
    std::int64_t first_part_;
    std::mutex mutex_;
    std::map<std::pair<std::string, std::int64_t>, PreparedInput> inputs_;
};

struct Runner {
    Field* field;
    std::string name;
    Program program = {};
};

}  // namespace

int time_corpus(const Words& words) {
    const Stopwatch watch;
    const Course course(words.one("course", "."), technologies());
    const Corpus corpus(course.root());
    const auto number = [&](const char* key, const char* otherwise) {
        return Settings{{{key, words.one(key, otherwise)}}}.integer(key, 0, 1);
    };
    const auto seconds = static_cast<double>(number("seconds", "300"));
    const fs::path file = words.one("out", calibration_folder(course.root()) / "timings.tsv");
    Timings timings = read_timings(file);

    // With `backend`, `part` and `only`, it can be tried in the simulator.
    std::deque<Field> fields;
    std::vector<Runner> runners;
    for (const Assignment& assignment : course.assignments()) {
        for (const std::string& name : corpus.names(assignment)) {
            if (timings.contains({assignment.name, name, assignment.timed[0].name}) ||
                !(assignment.name + "/" + name).starts_with(words.one("only"))) {
                continue;
            }
            if (fields.empty() || fields.back().assignment().name != assignment.name) {
                fields.emplace_back(assignment, words.one("backend", "gpu"), number("part", "1"));
            }
            runners.push_back({&fields.back(), name});
        }
    }
    // Nothing compiles beside a timing.
    for_each_index(runners.size(), usable_cores(), [&](std::size_t index) {
        Runner& runner = runners[runners.size() - 1 - index];
        runner.program = runner.field->build(corpus.load(runner.field->assignment(), runner.name));
    });
    fmt::print("{:.0f} s: {} built\n", watch.seconds(), counted(runners.size(), "solution"));

    std::mutex mutex;
    std::size_t left = runners.size();
    const auto run = [&](const Runner& runner) {
        if (watch.seconds() > seconds) {
            return;
        }
        const Timings own = runner.field->time(runner.name, runner.program);
        const std::scoped_lock lock(mutex);
        for (const auto& [entry, timed] : own) {
            fmt::print("{:.0f} s: {} {} on {}: {}\n", watch.seconds(), entry.assignment,
                       entry.solution, entry.input,
                       timed.seconds > 0 ? timed.how : "dropped, for " + timed.how);
            timings[entry] = timed;
        }
        write_timings(file, timings, runner.field->device());
        --left;
    };
    // A judge holds the others' answers against the target's.
    for (const bool targets : {true, false}) {
        for_each_index(runners.size(), side_by_side, [&](std::size_t index) {
            const Runner& runner = runners[index];
            if ((runner.name == runner.field->assignment().speed.target) == targets) {
                run(runner);
            }
        });
    }
    fmt::print("{}\n",
               left == 0 ? "All are timed, in " + file.string() + "."
                         : fmt::format("Time is up, with {} left. Run this again for them.", left));
    return left == 0 ? 0 : 1;
}

}  // namespace strand::estimate
