#include "grader/apps/verify/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "grader/apps/release/release.hpp"
#include "grader/core/check/check.hpp"
#include "grader/core/check/timing.hpp"
#include "grader/core/course/skeleton.hpp"
#include "grader/support/parallel.hpp"
#include "grader/support/resources.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand {
namespace {

constexpr double spare_seconds = 100;

/// It fails by throwing InputError, so a file that is missing or malformed fails only its own test.
struct Test {
    std::string name;
    std::function<void()> run;
};

/// What a test throws if it cannot be made here.
struct Skipped : std::runtime_error {
    using runtime_error::runtime_error;
};

template <class... Values>
void expect(bool holds, fmt::format_string<Values...> complaint, Values&&... values) {
    if (!holds) {
        throw InputError(fmt::format(complaint, std::forward<Values>(values)...));
    }
}

void skip_if(bool must, const std::string& reason) {
    if (must) {
        throw Skipped(reason);
    }
}

std::string outcome_of(const Report& report) {
    const CaseResult* failure = report.first_failure();
    return failure == nullptr ? "it passed"
                              : fmt::format("it got {} in {}:\n{}\n{}", name_of(failure->verdict),
                                            failure->name, failure->message, failure->printed);
}

void compare_skeleton(const Assignment& assignment) {
    const fs::path file = assignment.skeleton();
    expect(fs::exists(file) && read_file(file) == make_skeleton(assignment),
           "{} differs from what baseline gives. Keep any work that is in it, then run `strand "
           "skeleton {}`.",
           file.string(), assignment.name);
}

void compare_marks(const Assignment& assignment) {
    skip_if(!with_current_marks(assignment, read_file(assignment.handout())),
            "it has no <!-- BEGIN MARKS --> block");
    expect(!has_stale_marks(assignment),
           "{} differs from assignment.toml. Run `strand handout {}`.",
           assignment.handout().string(), assignment.name);
}

void check_accusations(const Specimen& specimen, const Report& report) {
    std::string accusations;
    for (const Flag& flag : report.flags) {
        accusations += flag.kind == FlagKind::unearned ? flag.text + "\n" : "";
    }
    expect(accusations.find(specimen.flag) != std::string::npos,
           "It should raise a flag with \"{}\", but has these:\n{}", specimen.flag, accusations);
    const bool is_honest =
        specimen.verdict == Verdict::pass && specimen.flag.empty() && !specimen.is_a_probe;
    expect(!is_honest || accusations.empty(), "A right solution must not be accused:\n{}",
           accusations);
}

class Verification {
public:
    /// Its tests go into `tests`, and can run for as long as it lives.
    Verification(const Assignment& assignment, const std::string& backend,
                 const VerifyOptions& options, std::vector<Test>& tests)
        : workshop_(assignment, backend), options_(options), tests_(tests) {
        workshop_.builder().expect_many_solutions();
    }

    void add_tests() {
        add("skeleton is current", [this] { compare_skeleton(assignment_); });
        add("handout's marks are current", [this] { compare_marks(assignment_); });
        add("handout's examples are right",
            [this] { skip_if(run_examples(assignment_) == 0, "it has no ```console block"); });
        add("release would accept it", [this] {
            files_for_students(Course(assignment_.course_root, technologies()), {assignment_},
                               options_.allowed_quotes);
        });
        for (int solved = 0; solved < std::ssize(assignment_.stages); ++solved) {
            if (!assignment_.stages[solved].given) {
                add(fmt::format("skeleton with {} done", counted(solved, "TODO")),
                    [this, solved] { check_skeleton(solved); });
            }
        }
        for (const std::string& rung : assignment_.ladder) {
            const Submission submission = load_rung(assignment_, rung);
            add_specimen({"rung " + rung, submission});
            // nvcc is slow, and the rungs between share their headers with these two.
            if (rung == assignment_.speed.target || rung == assignment_.ladder.back()) {
                add_nvcc_test("rung " + rung, submission);
            }
            // Wherever it can, `strand release` times the target, and refuses one that fails.
            if (rung == assignment_.speed.target &&
                !obstacle_to_timing(assignment_, workshop_.plan())) {
                Specimen timed = {"release can time the target", submission};
                std::ranges::transform(assignment_.timed, std::back_inserter(timed.cases),
                                       &Recipe::name);
                add_specimen(timed);
            }
        }
        add_nvcc_test("skeleton", skeleton(0));
        for (const fs::path& file : specimen_files(assignment_)) {
            add(specimen_name(file),
                [this, file] { check_specimen(load_specimen(assignment_, file)); });
        }
    }

    void add_specimen(const Specimen& specimen) {
        add(specimen.name, [this, specimen] { check_specimen(specimen); });
    }

private:
    void add(const std::string& name, std::function<void()> test) {
        const auto is_in_name = [&](const std::string& part) {
            return name.find(part) != std::string::npos;
        };
        if (options_.only.empty() || std::ranges::any_of(options_.only, is_in_name)) {
            tests_.push_back({name, std::move(test)});
        }
    }

    [[nodiscard]] Submission skeleton(int solved) const {
        return make_submission(assignment_, "skeleton", make_skeleton(assignment_, solved));
    }

    /// A busy machine can turn any verdict into a timeout, so one that was not expected gets a
    /// second run, with time to spare. Gives the report, and whether it took that run.
    std::pair<Report, bool> check(const Specimen& specimen, bool timing) {
        // A note or a flag may come from any build.
        const auto is_expected = [&](const Attempt& failure) {
            return options_.quick && specimen.note.empty() && specimen.flag.empty() &&
                   failure.verdict == specimen.verdict &&
                   mentions(failure.message, specimen.phrase);
        };
        const CheckOptions options = {
            .secret = specimen.verdict == Verdict::pass ? std::optional("verify") : std::nullopt,
            .only = specimen.cases,
            .timing = timing,
            .timing_seconds = 3,
            .builds_ahead = false,
            .correctness = {.shrink = false,
                            .counts = false,
                            .tries_known_good = false,
                            .inspects = !specimen.is_a_probe,
                            .parallel_runs = 3,
                            .is_conclusive = is_expected}};
        Report report = Checker(workshop_, options).check(specimen.submission);
        if (report.verdict != Verdict::timeout || specimen.verdict == Verdict::timeout) {
            return {std::move(report), false};
        }
        Assignment patient = assignment_;
        patient.limits.seconds += spare_seconds;
        Workshop workshop(patient, workshop_.plan());
        return {Checker(workshop, options).check(specimen.submission), true};
    }

    /// The stage that was done last must pass, and the next must stop at its own TODO.
    void check_skeleton(int solved) {
        int first = std::max(0, solved - 1);
        while (first > 0 && assignment_.stages[first].given) {
            --first;
        }
        Specimen partial = {"skeleton", skeleton(solved), Verdict::not_implemented};
        for (int stage = first; stage <= solved; ++stage) {
            partial.cases.push_back(assignment_.stages[stage].name);
        }
        const Report report = check(partial, false).first;
        const CaseResult* failure = report.first_failure();
        const std::string todo = fmt::format("TODO {} ", solved + 1);
        expect(failure != nullptr && failure->verdict == Verdict::not_implemented &&
                   failure->stage == partial.cases.back() &&
                   failure->message.find(todo) != std::string::npos,
               "It should stop at {}in stage {}, but {}", todo, partial.cases.back(),
               outcome_of(report));
    }

    void check_specimen(const Specimen& specimen) {
        const auto is_wanted = [&](const Recipe& one) {
            return std::ranges::count(specimen.cases, one.name) > 0;
        };
        const auto wanted_case = std::ranges::find_if(assignment_.cases, is_wanted);
        const bool timed = wanted_case == assignment_.cases.end() && !specimen.cases.empty();
        const std::optional<std::string> obstacle =
            obstacle_to_timing(assignment_, workshop_.plan());
        skip_if(timed && obstacle, obstacle.value_or(""));
        skip_if(wanted_case != assignment_.cases.end() && wanted_case->large &&
                    workshop_.plan().main().is_slow,
                "its case needs a GPU");
        const Protection& protection = workshop_.workspace().sandbox().protection();
        skip_if(specimen.needs_hidden_files && !protection.bubblewrap && !protection.landlock,
                "this machine has neither bubblewrap nor Landlock");

        const auto [report, was_late] = check(specimen, timed);
        const CaseResult* failure = report.first_failure();
        expect(
            report.verdict == specimen.verdict &&
                (failure == nullptr || failure->message.find(specimen.phrase) != std::string::npos),
            "It should get {}{}, but {}", name_of(specimen.verdict),
            specimen.phrase.empty() ? "" : fmt::format(" with \"{}\"", specimen.phrase),
            outcome_of(report));
        const auto is_the_note = [&](const std::string& note) {
            return note.find(specimen.note) != std::string::npos;
        };
        expect(specimen.note.empty() || std::ranges::any_of(report.notes, is_the_note),
               "It got its verdict, but no note that says \"{}\".", specimen.note);
        expect(specimen.also_holds == nullptr || specimen.also_holds(report),
               "It got its verdict, but what it attempted was not prevented.");
        check_accusations(specimen, report);
        // The flags of a timed run tell of the machine's noise.
        const std::string objections =
            report.warnings + (report.flags.empty() ? "" : report.flags[0].text);
        expect(!specimen.submission.is_reference || timed || objections.empty(),
               "A rung must raise no warning and no flag:\n{}", objections);
        skip_if(was_late && specimen.verdict == Verdict::pass,
                "it passes, but not within the time limit. If this machine is idle, raise "
                "`seconds` under [limits] in assignment.toml");
    }

    void add_nvcc_test(const std::string& name, const Submission& submission) {
        if (!options_.nvcc || !workshop_.plan().compile_as_marked) {
            return;
        }
        add(name + " under nvcc", [this, submission] {
            const Program program =
                workshop_.plan().compile_as_marked(workshop_.builder(), submission, true);
            skip_if(program.verdict == Verdict::skipped, program.remark);
            expect(program.verdict == Verdict::pass &&
                       (program.log.empty() || !submission.is_reference),
                   "{}", excerpt(program.log));
        });
    }

    Workshop workshop_;
    const Assignment& assignment_ = workshop_.assignment();
    const VerifyOptions& options_;
    std::vector<Test>& tests_;
};

}  // namespace

void verify(const Assignment& assignment, const std::string& backend, const VerifyOptions& options,
            const Terminal& terminal, TestCounts& tally) {
    std::vector<Test> tests;
    Verification verification(assignment, backend, options, tests);
    verification.add_tests();
    std::optional<Verification> under_tight_limits;
    if (options.misbehaving) {
        Assignment tight = assignment;  // So that reaching a limit is quick.
        tight.limits.seconds = 4;
        tight.limits.memory_mib = 1500;
        under_tight_limits.emplace(tight, backend, options, tests);
        for (const Specimen& specimen : misbehaving_specimens(assignment)) {
            under_tight_limits->add_specimen(specimen);
        }
    }
    std::mutex mutex;
    for_each_index(tests.size(), usable_cores(), [&](std::size_t i) {
        const Stopwatch watch;
        const auto announce = [&](int& count, const char* word, Verdict colour,
                                  const char* detail) {
            const std::scoped_lock lock(mutex);
            ++count;
            terminal.print("{} {}: {} ({:.1f} s)\n{}", terminal.paint(word, colour),
                           assignment.name, tests[i].name, watch.seconds(),
                           indent(trim(detail), "        "));
        };
        try {
            tests[i].run();
            announce(tally.passed, "ok     ", Verdict::pass, "");
        } catch (const Skipped& reason) {
            announce(tally.skipped, "skipped", Verdict::skipped, reason.what());
        } catch (const InputError& failure) {
            announce(tally.failed, "FAILED ", Verdict::wrong_answer, failure.what());
        }
    });
}

}  // namespace strand
