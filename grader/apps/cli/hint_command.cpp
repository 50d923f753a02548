// `strand hint`: the hints of assignment.toml for a stage or for speed, one more each time. Also
// the advice with which a check leads there.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "grader/apps/cli/commands.hpp"
#include "grader/core/check/shrink.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/sha256.hpp"
#include "grader/support/shell_words.hpp"

namespace strand::cli {
namespace {

struct HintRequest {
    SolutionChoice which;
    std::string stage;
};

/// Commands about one solution, as they are typed in the current folder.
struct Phrasebook {
    std::string check;
    std::string check_case;  ///< A case's name follows.
    std::string hint;        ///< A stage's name follows.
};

/// make's targets in the skeleton's own folder, and `strand` with its options elsewhere.
Phrasebook commands_for(const Assignment& assignment, const Submission& submission) {
    if (fs::current_path() == assignment.skeleton().parent_path() &&
        fs::weakly_canonical(submission.label) == assignment.skeleton()) {
        return {"make check", "make check CASE=", "make hint STAGE="};
    }
    const std::string check = command_to_check(assignment, submission);
    return {check, check + " --case ", strand_as_typed() + " hint " + assignment.name + " "};
}

/// The stage of the first failure, unless that is no stage's or is not the solution's fault.
const Stage* failing_stage(const Assignment& assignment, const Report& report) {
    const CaseResult* failure = report.first_failure();
    if (failure == nullptr || leaves_mark_open(failure->verdict)) {
        return nullptr;
    }
    // A case of a later stage, run alone, may stop at an earlier stage's TODO.
    for (std::size_t todo = 1; todo <= assignment.stages.size(); ++todo) {
        if (failure->verdict == Verdict::not_implemented &&
            mentions(failure->message, fmt::format("TODO {} ", todo))) {
            return &assignment.stages[todo - 1];
        }
    }
    const auto stage = std::ranges::find(assignment.stages, failure->stage, &Stage::name);
    return stage == assignment.stages.end() ? nullptr : &*stage;
}

/// `name` is a stage's, or the number of its TODO.
const Stage& stage_named(const Assignment& assignment, const std::string& name) {
    std::vector<std::string> choices;
    for (const Stage& stage : assignment.stages) {
        const std::size_t todo = choices.size() + 1;
        if (name == stage.name || name == std::to_string(todo)) {
            return stage;
        }
        choices.push_back(fmt::format("{} or {}", todo, stage.name));
    }
    throw InputError(fmt::format("{} has no stage named '{}'. Use one of: {}.", assignment.name,
                                 printable(name), fmt::join(choices, ", ")));
}

/// Counts one more request for this stage's hints, and returns how many of them are due.
std::size_t count_request(const Assignment& assignment, const Stage& stage) {
    const std::string asker =
        fmt::format("{} {} {}", ::getuid(), assignment.skeleton().string(), stage.name);
    const fs::path file = cache_directory() / ("hints-" + sha256(asker).substr(0, 16));
    const std::size_t before =
        fs::exists(file) ? parse_number<std::size_t>(read_file(file)).value_or(0) : 0;
    const std::size_t due = std::min(before + 1, stage.hints.size());
    write_file(file, std::to_string(due));
    return due;
}

int print_hints(const Assignment& assignment, const Stage& stage, const std::string& heading) {
    const std::size_t due = count_request(assignment, stage);
    const Terminal terminal;
    terminal.print(heading + "\n");
    for (std::size_t hint = 0; hint < due; ++hint) {
        terminal.print("  Hint {} of {}: {}\n", hint + 1, stage.hints.size(), stage.hints[hint]);
    }
    if (due < stage.hints.size()) {
        terminal.print("\nAsk again for the next.\n");
    } else {
        terminal.print("{} The handout is {}.\n",
                       due == 0 ? "There are no hints for this." : "\nThat is all.",
                       fs::proximate(assignment.handout()).string());
    }
    return 0;
}

int print_hints(const Assignment& assignment, const Stage& stage) {
    return print_hints(
        assignment, stage,
        fmt::format("TODO {}: {}\n", &stage - assignment.stages.data() + 1, stage.title));
}

/// Those that fit what the estimate has found to bound the solution.
int print_speed_hints(const Assignment& assignment, const Outlook& outlook) {
    Stage speed = {"speed/" + outlook.bound, "", 0, {}};
    for (const SpeedHint& hint : assignment.speed.hints) {
        if (hint.bounds.empty() || std::ranges::count(hint.bounds, outlook.bound) > 0) {
            speed.hints.push_back(hint.text);
        }
    }
    return print_hints(
        assignment, speed,
        fmt::format("Every stage passes. Speed: {}.\n\nBound by: {}\n{}", estimated_marks(outlook),
                    outlook.bound, wrapped(outlook.advice, "  ")));
}

int hint_command(const HintRequest& request) {
    const Assignment assignment = this_course().assignment(request.which.assignment);
    if (!request.stage.empty()) {
        return print_hints(assignment, stage_named(assignment, request.stage));
    }
    const Submission submission = request.which.load(assignment);
    Workshop workshop(assignment, request.which.backend);
    workshop.builder().expect_many_solutions();
    std::optional<Estimation> estimation;
    if (can_estimate(workshop)) {
        estimation.emplace(assignment, submission);
    }
    Report report =
        Checker(workshop, {.timing = false, .correctness = {.shrink = false, .counts = false}})
            .check(submission);
    if (const Stage* stage = failing_stage(assignment, report)) {
        return print_hints(assignment, *stage);
    }
    const Phrasebook commands = commands_for(assignment, submission);
    const CaseResult* failure = report.first_failure();
    if (estimation && failure == nullptr) {
        estimation->add_to(report);
    }
    if (report.outlook && !report.outlook->advice.empty()) {
        return print_speed_hints(assignment, *report.outlook);
    }
    Terminal().print(
        "{}\nFor the hints of a stage, name it: {}{}\n",
        failure == nullptr
            ? (report.estimates.empty()
                   ? "Every stage passes. The handout says how to make it fast."
                   : "Every stage passes, and the estimate finds no one change that would gain "
                     "much.")
            : fmt::format("The solution gets {}, which no hint is about. `{}` explains it.",
                          name_of(failure->verdict), commands.check),
        commands.hint, quoted_for_shell(assignment.stages.front().name));
    return report.score ? 0 : report.exit_status();
}

}  // namespace

std::string advice_after(const Assignment& assignment, const Submission& submission,
                         const Report& report) {
    const Stage* stage = failing_stage(assignment, report);
    if (stage == nullptr) {
        return "";
    }
    const Phrasebook commands = commands_for(assignment, submission);
    const CaseResult& failure = *report.first_failure();
    std::string text;
    if (!failure.hidden && report.cases.size() > 1) {
        text += "To run the first failing case alone:  " + commands.check_case +
                quoted_for_shell(failure.name) + "\n";
    }
    if (!stage->hints.empty()) {
        text += "For a hint:                           " + commands.hint +
                quoted_for_shell(stage->name) + "\n";
    }
    return text.empty() ? "" : "\n" + text;
}

void add_hint(CommandLine& line) {
    auto [hint, request] =
        line.add("hint", hint_command, "Show one more hint for a stage, or for speed", "NAME 2");
    request.which.declare(hint);
    hint.add_option("STAGE", request.stage,
                    "Its name or TODO number; by default the first that fails");
}

}  // namespace strand::cli
