#include "grader/apps/verify/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "grader/apps/verify/handout.hpp"
#include "grader/apps/verify/misbehaving.hpp"
#include "grader/apps/verify/specimens.hpp"
#include "grader/core/check/check.hpp"
#include "grader/core/check/timing.hpp"
#include "grader/core/course/skeleton.hpp"
#include "grader/core/toolchain/machine.hpp"
#include "grader/support/parallel.hpp"

namespace strand {
namespace {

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

TestResult compare_marks(const Assignment& assignment, const std::string& handout) {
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

TestResult run_examples(const Assignment& assignment, const std::string& handout) {
    const std::vector<ShownCommand> commands = shown_commands(assignment, handout);
    if (commands.empty()) {
        return {Verdict::skipped, "it has no ```console block"};
    }
    const std::optional<std::string> fault = first_wrong_example(assignment, commands);
    return fault ? failed(*fault) : TestResult();
}

class Verification {
public:
    Verification(const Assignment& assignment, Backend backend, const VerifyOptions& options)
        : workshop_(assignment, backend), assignment_(workshop_.assignment()), options_(options) {
        workshop_.builder().expect_many_solutions();
    }

    std::vector<Test> tests() {
        std::vector<Test> all = {
            {"skeleton is current", [this] { return compare_skeleton(); }},
            {"handout's marks are current", [this] { return check_handout(compare_marks); }},
            {"handout's examples are right", [this] { return check_handout(run_examples); }}};
        for (int solved = 0; solved < std::ssize(assignment_.stages); ++solved) {
            all.push_back({fmt::format("skeleton with {} done", counted(solved, "TODO")),
                           [this, solved] { return check_skeleton(solved); }});
        }
        for (const std::string& rung : assignment_.ladder) {
            const Specimen specimen = {"rung " + rung, load_rung(assignment_, rung)};
            all.push_back({specimen.name, [this, specimen] { return check_specimen(specimen); }});
            // nvcc is slow, and the rungs between share their headers with these two.
            if (rung == assignment_.speed.target || rung == assignment_.ladder.back()) {
                add_nvcc_test(specimen.name, specimen.submission, all);
            }
        }
        add_nvcc_test("skeleton", skeleton(0), all);
        for (const fs::path& file : specimen_files(assignment_)) {
            all.push_back({specimen_name(file), [this, file] { return check_wrong(file); }});
        }
        return all;
    }

    std::vector<Test> misbehaviour_tests() {
        std::vector<Test> all;
        for (const Specimen& specimen : misbehaving_specimens(assignment_)) {
            all.push_back({specimen.name, [this, specimen] { return check_specimen(specimen); }});
        }
        return all;
    }

private:
    [[nodiscard]] Submission skeleton(int solved) const {
        return make_submission(assignment_, "skeleton", make_skeleton(assignment_, solved));
    }

    Report check(const Submission& submission, std::vector<std::string> only, bool timing,
                 bool hidden) {
        return Checker(workshop_,
                       {.secret = hidden ? std::optional("verify") : std::nullopt,
                        .only = std::move(only),
                        .timing = timing,
                        .timing_seconds = 3,
                        .builds_ahead = false,
                        .correctness = {.shrink = false, .counts = false, .parallel_runs = 3}})
            .check(submission);
    }

    [[nodiscard]] TestResult compare_skeleton() const {
        if (fs::exists(assignment_.skeleton()) &&
            read_file(assignment_.skeleton()) == make_skeleton(assignment_)) {
            return {};
        }
        return failed(
            fmt::format("{} differs from what baseline gives. Keep any work that is in "
                        "it, then run `strand skeleton {}`.",
                        assignment_.skeleton().string(), assignment_.name));
    }

    /// A handout that is missing or malformed fails its tests, and lets the others run.
    TestResult check_handout(TestResult (*test)(const Assignment&, const std::string&)) const {
        try {
            return test(assignment_, read_file(assignment_.handout()));
        } catch (const InputError& error) {
            return failed(error.what());
        }
    }

    /// The stages that are done must pass, and the next must stop at its own TODO.
    TestResult check_skeleton(int solved) {
        std::vector<std::string> stages;
        for (int stage = std::max(0, solved - 1); stage <= solved; ++stage) {
            stages.push_back(assignment_.stages[stage].name);
        }
        const Report report = check(skeleton(solved), stages, false, false);
        const CaseResult* failure = report.first_failure();
        const std::string todo = fmt::format("TODO {} ", solved + 1);
        if (failure == nullptr || failure->verdict != Verdict::not_implemented ||
            failure->stage != stages.back() || failure->message.find(todo) == std::string::npos) {
            return failed(fmt::format("It should stop at {}in stage {}, but {}", todo,
                                      stages.back(), outcome_of(report)));
        }
        return {};
    }

    /// A file that no longer fits `baseline` fails its test, and lets the others run.
    TestResult check_wrong(const fs::path& file) {
        Specimen specimen;
        try {
            specimen = load_specimen(assignment_, file);
        } catch (const InputError& error) {
            return failed(error.what());
        }
        return check_specimen(specimen);
    }

    TestResult check_specimen(const Specimen& specimen) {
        const auto is_wanted = [&](const Recipe& one) {
            return std::ranges::count(specimen.cases, one.name) > 0;
        };
        const auto wanted_case = std::ranges::find_if(assignment_.cases, is_wanted);
        const bool timed = wanted_case == assignment_.cases.end() && !specimen.cases.empty();
        if (const auto obstacle = obstacle_to_timing(workshop_); timed && obstacle) {
            return {Verdict::skipped, *obstacle};
        }
        if (wanted_case != assignment_.cases.end() && wanted_case->large &&
            workshop_.backend() == Backend::sim) {
            return {Verdict::skipped, "its case needs a GPU"};
        }
        const Protection& protection = workshop_.workspace().sandbox().protection();
        if (specimen.needs_hidden_files && !protection.bubblewrap && !protection.landlock) {
            return {Verdict::skipped, "this machine has neither bubblewrap nor Landlock"};
        }
        const Report report =
            check(specimen.submission, specimen.cases, timed, specimen.verdict == Verdict::pass);
        const CaseResult* failure = report.first_failure();
        if (report.verdict != specimen.verdict ||
            (failure != nullptr && failure->message.find(specimen.phrase) == std::string::npos)) {
            return failed(fmt::format("It should get {} \"{}\", but {}", name_of(specimen.verdict),
                                      specimen.phrase, outcome_of(report)));
        }
        if (specimen.also_holds != nullptr && !specimen.also_holds(report)) {
            return failed("It got its verdict, but what it attempted was not prevented.");
        }
        if (specimen.submission.is_reference &&
            !(report.warnings.empty() && report.flags.empty())) {
            return failed("A rung must raise no warning and no flag:\n" + report.warnings +
                          (report.flags.empty() ? "" : report.flags[0]));
        }
        return {};
    }

    void add_nvcc_test(const std::string& name, const Submission& submission,
                       std::vector<Test>& all) {
        if (!options_.nvcc || workshop_.backend() != Backend::sim) {
            return;
        }
        all.push_back({name + " under nvcc", [this, submission]() -> TestResult {
                           if (!find_nvcc()) {
                               return {Verdict::skipped, "nvcc is not installed"};
                           }
                           // The simulator's build has covered the host's side.
                           const Program program =
                               workshop_.builder().compile(submission, Flavour::gpu, Sides::device);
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

void verify(const Assignment& assignment, Backend backend, const VerifyOptions& options,
            const Terminal& terminal, Tally& tally) {
    Verification verification(assignment, backend, options);
    std::vector<Test> tests = verification.tests();
    std::optional<Verification> under_tight_limits;
    if (options.misbehaving) {
        under_tight_limits.emplace(with_tight_limits(assignment), backend, options);
        std::ranges::move(under_tight_limits->misbehaviour_tests(), std::back_inserter(tests));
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
