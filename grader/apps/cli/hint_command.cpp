// `strand hint`: a stage's hints from assignment.toml, one more each time.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "grader/apps/cli/advice.hpp"
#include "grader/apps/cli/commands.hpp"
#include "grader/apps/cli/options.hpp"
#include "grader/core/check/check.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/sha256.hpp"

namespace strand::cli {
namespace {

struct HintRequest {
    SolutionChoice which;
    std::string stage;
};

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

std::string hints_for(const Assignment& assignment, const Stage& stage) {
    const std::size_t due = count_request(assignment, stage);
    std::string text =
        fmt::format("TODO {}: {}\n\n", &stage - assignment.stages.data() + 1, stage.title);
    for (std::size_t hint = 0; hint < due; ++hint) {
        text +=
            fmt::format("  Hint {} of {}: {}\n", hint + 1, stage.hints.size(), stage.hints[hint]);
    }
    if (due < stage.hints.size()) {
        return text + "\nAsk again for the next.\n";
    }
    return text + fmt::format("{} The handout is {}.\n",
                              due == 0 ? "This stage has no hints." : "\nThat is all.",
                              fs::proximate(assignment.handout()).string());
}

int hint_command(const HintRequest& request) {
    const Assignment assignment = Course::find(technologies()).assignment(request.which.assignment);
    const Terminal terminal(STDOUT_FILENO);
    if (!request.stage.empty()) {
        terminal.print(hints_for(assignment, stage_named(assignment, request.stage)));
        return 0;
    }
    const Submission submission = request.which.load(assignment);
    Workshop workshop(assignment, request.which.backend);
    const Report report =
        Checker(workshop, {.timing = false, .correctness = {.shrink = false, .counts = false}})
            .check(submission);
    if (const Stage* stage = failing_stage(assignment, report)) {
        terminal.print(hints_for(assignment, *stage));
        return 0;
    }
    const Phrasebook commands(assignment, submission);
    const CaseResult* failure = report.first_failure();
    terminal.print(fmt::format(
        "{}\nFor the hints of a stage, name it: {}\n",
        failure == nullptr
            ? "Every stage passes. The handout says how to make it fast."
            : fmt::format("The solution gets {}, which no hint is about. `{}` explains it.",
                          name_of(failure->verdict), commands.check()),
        commands.hint(assignment.stages.front())));
    return report.score ? 0 : report.exit_status();
}

}  // namespace

void add_hint(CommandLine& line) {
    auto [hint, request] =
        line.add("hint", hint_command, "Show one more hint for a stage", "NAME 2");
    request.which.declare(hint);
    hint.add_option("STAGE", request.stage,
                    "Its name or TODO number; by default the first that fails");
}

}  // namespace strand::cli
