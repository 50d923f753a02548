#include "grader/apps/verify/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "grader/apps/release/bundle.hpp"
#include "grader/apps/verify/handout.hpp"
#include "grader/apps/verify/misbehaving.hpp"
#include "grader/apps/verify/specimens.hpp"
#include "grader/core/check/check.hpp"
#include "grader/core/check/timing.hpp"
#include "grader/core/course/skeleton.hpp"
#include "grader/support/parallel.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand {
namespace {

constexpr double spare_seconds = 100;

struct TestResult {
    Verdict verdict = Verdict::pass;  ///< Or skipped, or wrong_answer for a test that failed.
    std::string detail;
};

struct Test {
    std::string name;
    std::function<TestResult()> run;
};

TestResult failed(std::string detail) {
    return {Verdict::wrong_answer, std::move(detail)};
}

std::string outcome_of(const Report& report) {
    const CaseResult* failure = report.first_failure();
    return failure == nullptr ? "it passed"
                              : fmt::format("it got {} in {}:\n{}\n{}", name_of(failure->verdict),
                                            failure->name, failure->message, failure->printed);
}

/// A file that is missing or malformed fails its own test, and lets the others run.
template <class Action>
TestResult failing_on_bad_input(const Action& test) {
    try {
        return test();
    } catch (const InputError& error) {
        return failed(error.what());
    }
}

TestResult compare_skeleton(const Assignment& assignment) {
    if (fs::exists(assignment.skeleton()) &&
        read_file(assignment.skeleton()) == make_skeleton(assignment)) {
        return {};
    }
    return failed(
        fmt::format("{} differs from what baseline gives. Keep any work that is in "
                    "it, then run `strand skeleton {}`.",
                    assignment.skeleton().string(), assignment.name));
}

TestResult compare_marks(const Assignment& assignment) {
    const std::string handout = read_file(assignment.handout());
    const std::optional<std::string> current = with_current_marks(assignment, handout);
    if (!current) {
        return {Verdict::skipped, "it has no <!-- BEGIN MARKS --> block"};
    }
    if (*current != handout) {
        return failed(fmt::format("{} differs from assignment.toml. Run `strand handout {}`.",
                                  assignment.handout().string(), assignment.name));
    }
    return {};
}

TestResult run_examples(const Assignment& assignment) {
    const std::vector<ShownCommand> commands =
        shown_commands(assignment, read_file(assignment.handout()));
    if (commands.empty()) {
        return {Verdict::skipped, "it has no ```console block"};
    }
    const std::optional<std::string> fault = first_wrong_example(assignment, commands);
    return fault ? failed(*fault) : TestResult();
}

class Verification {
public:
    Verification(const Assignment& assignment, const std::string& backend,
                 const VerifyOptions& options)
        : workshop_(assignment, backend), assignment_(workshop_.assignment()), options_(options) {
        workshop_.builder().expect_many_solutions();
    }

    void add_tests(std::vector<Test>& all) {
        const auto add = [&](std::string name, const auto& test) {
            all.push_back({std::move(name), [test] { return failing_on_bad_input(test); }});
        };
        add("skeleton is current", [this] { return compare_skeleton(assignment_); });
        add("handout's marks are current", [this] { return compare_marks(assignment_); });
        add("handout's examples are right", [this] { return run_examples(assignment_); });
        add("release would accept it", [this] {
            files_for_students(Course(assignment_.course_root, technologies()), {assignment_},
                               options_.allowed_quotes);
            return TestResult();
        });
        for (int solved = 0; solved < std::ssize(assignment_.stages); ++solved) {
            if (!assignment_.stages[solved].given) {
                all.push_back({fmt::format("skeleton with {} done", counted(solved, "TODO")),
                               [this, solved] { return check_skeleton(solved); }});
            }
        }
        for (const std::string& rung : assignment_.ladder) {
            const Submission submission = load_rung(assignment_, rung);
            add_specimen({"rung " + rung, submission}, all);
            // nvcc is slow, and the rungs between share their headers with these two.
            if (rung == assignment_.speed.target || rung == assignment_.ladder.back()) {
                add_nvcc_test("rung " + rung, submission, all);
            }
            // Wherever it can, `strand release` times the target, and refuses one that fails.
            if (rung == assignment_.speed.target &&
                !obstacle_to_timing(workshop_.assignment(), workshop_.plan())) {
                Specimen timed = {"release can time the target", submission};
                std::ranges::transform(assignment_.timed, std::back_inserter(timed.cases),
                                       &Recipe::name);
                add_specimen(timed, all);
            }
        }
        add_nvcc_test("skeleton", skeleton(0), all);
        for (const fs::path& file : specimen_files(assignment_)) {
            add(specimen_name(file),
                [this, file] { return check_specimen(load_specimen(assignment_, file)); });
        }
    }

    void add_specimen(const Specimen& specimen, std::vector<Test>& all) {
        all.push_back({specimen.name, [this, specimen] { return check_specimen(specimen); }});
    }

private:
    struct Outcome {
        Report report;
        bool was_late = false;  ///< It took more than the time limit to get this report.
    };

    [[nodiscard]] Submission skeleton(int solved) const {
        return make_submission(assignment_, "skeleton", make_skeleton(assignment_, solved));
    }

    /// A busy machine can turn any verdict into a timeout, so one that was not expected gets a
    /// second run, with time to spare.
    Outcome check(const Specimen& specimen, bool timing) {
        const CheckOptions options = {
            .secret = specimen.verdict == Verdict::pass ? std::optional("verify") : std::nullopt,
            .only = specimen.cases,
            .timing = timing,
            .timing_seconds = 3,
            .builds_ahead = false,
            .correctness = {
                .shrink = false, .counts = false, .tries_known_good = false, .parallel_runs = 3}};
        Report report = Checker(workshop_, options).check(specimen.submission);
        if (report.verdict != Verdict::timeout || specimen.verdict == Verdict::timeout) {
            return {std::move(report)};
        }
        Assignment patient = assignment_;
        patient.limits.seconds += spare_seconds;
        Workshop workshop(patient, workshop_.plan());
        return {Checker(workshop, options).check(specimen.submission), true};
    }

    /// The stage that was done last must pass, and the next must stop at its own TODO.
    TestResult check_skeleton(int solved) {
        int first = std::max(0, solved - 1);
        while (first > 0 && assignment_.stages[first].given) {
            --first;
        }
        Specimen partial = {"skeleton", skeleton(solved), Verdict::not_implemented};
        for (int stage = first; stage <= solved; ++stage) {
            partial.cases.push_back(assignment_.stages[stage].name);
        }
        const Report report = check(partial, false).report;
        const CaseResult* failure = report.first_failure();
        const std::string todo = fmt::format("TODO {} ", solved + 1);
        if (failure == nullptr || failure->verdict != Verdict::not_implemented ||
            failure->stage != partial.cases.back() ||
            failure->message.find(todo) == std::string::npos) {
            return failed(fmt::format("It should stop at {}in stage {}, but {}", todo,
                                      partial.cases.back(), outcome_of(report)));
        }
        return {};
    }

    TestResult check_specimen(const Specimen& specimen) {
        const auto is_wanted = [&](const Recipe& one) {
            return std::ranges::count(specimen.cases, one.name) > 0;
        };
        const auto wanted_case = std::ranges::find_if(assignment_.cases, is_wanted);
        const bool timed = wanted_case == assignment_.cases.end() && !specimen.cases.empty();
        if (const auto obstacle = obstacle_to_timing(workshop_.assignment(), workshop_.plan());
            timed && obstacle) {
            return {Verdict::skipped, *obstacle};
        }
        if (wanted_case != assignment_.cases.end() && wanted_case->large &&
            workshop_.plan().main().is_slow) {
            return {Verdict::skipped, "its case needs a GPU"};
        }
        const Protection& protection = workshop_.workspace().sandbox().protection();
        if (specimen.needs_hidden_files && !protection.bubblewrap && !protection.landlock) {
            return {Verdict::skipped, "this machine has neither bubblewrap nor Landlock"};
        }
        const auto [report, was_late] = check(specimen, timed);
        const CaseResult* failure = report.first_failure();
        if (report.verdict != specimen.verdict ||
            (failure != nullptr && failure->message.find(specimen.phrase) == std::string::npos)) {
            return failed(fmt::format("It should get {} \"{}\", but {}", name_of(specimen.verdict),
                                      specimen.phrase, outcome_of(report)));
        }
        if (specimen.also_holds != nullptr && !specimen.also_holds(report)) {
            return failed("It got its verdict, but what it attempted was not prevented.");
        }
        // The flags of a timed run tell of the machine's noise.
        if (specimen.submission.is_reference && !timed &&
            !(report.warnings.empty() && report.flags.empty())) {
            return failed("A rung must raise no warning and no flag:\n" + report.warnings +
                          (report.flags.empty() ? "" : report.flags[0]));
        }
        if (was_late && specimen.verdict == Verdict::pass) {
            return {Verdict::skipped,
                    "it passes, but not within the time limit. If this machine is idle, raise "
                    "`seconds` under [limits] in assignment.toml"};
        }
        return {};
    }

    void add_nvcc_test(const std::string& name, const Submission& submission,
                       std::vector<Test>& all) {
        if (!options_.nvcc || !workshop_.plan().compile_as_marked) {
            return;
        }
        all.push_back({name + " under nvcc", [this, submission]() -> TestResult {
                           const Program program = workshop_.plan().compile_as_marked(
                               workshop_.builder(), submission, true);
                           if (program.verdict == Verdict::skipped) {
                               return {Verdict::skipped, program.remark};
                           }
                           const bool is_clean = program.verdict == Verdict::pass &&
                                                 (program.log.empty() || !submission.is_reference);
                           return is_clean ? TestResult() : failed(excerpt(program.log));
                       }});
    }

    Workshop workshop_;
    const Assignment& assignment_;
    const VerifyOptions& options_;
};

}  // namespace

void verify(const Assignment& assignment, const std::string& backend, const VerifyOptions& options,
            const Terminal& terminal, TestCounts& tally) {
    Verification verification(assignment, backend, options);
    std::vector<Test> tests;
    verification.add_tests(tests);
    std::optional<Verification> under_tight_limits;
    if (options.misbehaving) {
        under_tight_limits.emplace(with_tight_limits(assignment), backend, options);
        for (const Specimen& specimen : misbehaving_specimens(assignment)) {
            under_tight_limits->add_specimen(specimen, tests);
        }
    }
    std::erase_if(tests, [&](const Test& test) {
        return !options.only.empty() &&
               std::ranges::none_of(options.only, [&](const std::string& part) {
                   return test.name.find(part) != std::string::npos;
               });
    });
    std::mutex mutex;
    for_each_index(tests.size(), available_cores(), [&](std::size_t i) {
        const Stopwatch watch;
        const TestResult result = tests[i].run();
        const std::scoped_lock lock(mutex);
        const bool skipped = result.verdict == Verdict::skipped;
        const bool passed = result.verdict == Verdict::pass;
        ++(passed ? tally.passed : skipped ? tally.skipped : tally.failed);
        terminal.print(fmt::format("{} {}: {} ({:.1f} s)\n{}",
                                   terminal.paint(passed    ? "ok     "
                                                  : skipped ? "skipped"
                                                            : "FAILED ",
                                                  result.verdict),
                                   assignment.name, tests[i].name, watch.seconds(),
                                   indent(trim(result.detail), "        ")));
    });
}

}  // namespace strand
