// `strand new`, `strand skeleton`, `strand handout` and `strand verify`: writing an assignment.
#include <fmt/format.h>

#include "grader/apps/cli/commands.hpp"
#include "grader/apps/release/release.hpp"
#include "grader/apps/release/scaffold.hpp"
#include "grader/apps/verify/verify.hpp"
#include "grader/core/course/skeleton.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/sha256.hpp"

namespace strand::cli {
namespace {

struct NewRequest {
    std::string assignment;
    std::string kind = "threads";
};

struct VerifyRequest {
    std::string assignment;
    std::string backend = "auto";
    VerifyOptions options;
};

int new_command(const NewRequest& request) {
    const Assignment assignment =
        scaffold_assignment(this_course(), request.assignment, request.kind);
    const auto shown = [](const fs::path& folder) { return fs::proximate(folder).string() + "/"; };
    const Terminal terminal(STDOUT_FILENO);
    terminal.print(
        Table{{"wrote", "with"},
              {shown(assignment.folder()), "the handout, the cases, the driver and the judge"},
              {shown(assignment.rung("baseline").parent_path()), "the rungs baseline and tuned"},
              {shown(assignment.skeleton().parent_path()), "the skeleton, made from baseline"}});
    terminal.print(
        "Test it with `strand verify {}`. docs/authors/README.md shows how to make it yours.\n",
        assignment.name);
    return 0;
}

int skeleton_command(const std::string& name) {
    const Course course = this_course();
    course.require_own_copy();
    for (const Assignment& assignment : chosen_assignments(course, name)) {
        const fs::path file = assignment.skeleton();
        const std::string text = make_skeleton(assignment);
        fs::create_directories(file.parent_path());
        if (fs::exists(file) && read_file(file) == text) {
            continue;
        }
        std::string kept;
        if (fs::exists(file)) {
            // It may hold someone's work.
            const std::string old_text = read_file(file);
            const fs::path backup =
                cache_directory() /
                fmt::format("replaced-{}{}", sha256(old_text).substr(0, 8), assignment.extension());
            write_file(backup, old_text);
            kept = fmt::format("; what it held is in {}", backup.string());
        }
        write_file(file, text);
        Terminal().print("wrote {}{}\n", fs::proximate(file).string(), kept);
    }
    return 0;
}

int handout_command(const std::string& name) {
    const Course course = this_course();
    course.require_own_copy();
    for (const Assignment& assignment : chosen_assignments(course, name)) {
        const fs::path file = fs::proximate(assignment.handout());
        const std::string old_text = read_file(file);
        const std::optional<std::string> text = with_current_marks(assignment, old_text);
        if (!text) {
            throw InputError(
                fmt::format("{} has no place for the marks. Add the lines `<!-- BEGIN MARKS -->` "
                            "and `<!-- END MARKS -->` where they belong.",
                            file.string()));
        }
        if (*text != old_text) {
            write_file(file, *text);
            Terminal().print("wrote {}\n", file.string());
        }
    }
    return 0;
}

int verify_command(const VerifyRequest& request) {
    const Terminal terminal(STDOUT_FILENO);
    TestCounts tally;
    // The misbehaving solutions test the grader, so for a whole course once is enough.
    VerifyOptions options = request.options;
    options.misbehaving |= request.assignment.empty();
    for (const Assignment& assignment : chosen_assignments(this_course(), request.assignment)) {
        verify(assignment, request.backend, options, terminal, tally);
        options.misbehaving = request.options.misbehaving;
    }
    if (tally.passed + tally.failed + tally.skipped == 0) {
        throw InputError("--only matches no test. Leave it out to see their names.");
    }
    terminal.print("{} passed, {} failed, {} skipped\n", tally.passed, tally.failed, tally.skipped);
    return tally.failed > 0 ? 1 : 0;
}

}  // namespace

void add_card(CommandLine& line) {
    int (*const measure)(const std::string&) = [](const std::string& file) {
        return run_in_foreground(
            {estimator_for("card", this_course().root()) + Arguments{"out=" + file}});
    };
    auto [card, file] =
        line.add("card", measure, "Measure this machine's GPU, for estimates", "--out card.toml");
    add_value(card, "--out FILE", file, "Write the card's figures there")->required();
}

void add_new(CommandLine& line) {
    auto [command, request] = line.add(
        "new", new_command, "Start an assignment from a small working one", "my-lab --uses mpi");
    add_name(command, request.assignment)->required();
    command.add_option("--uses", request.kind, "What it teaches; by default threads")
        ->transform(names_a_technology());
}

void add_skeleton(CommandLine& line) {
    auto [command, name] =
        line.add("skeleton", skeleton_command, "Write a skeleton anew from its baseline", "NAME");
    add_name(command, name);
}

void add_handout(CommandLine& line) {
    auto [command, name] = line.add("handout", handout_command,
                                    "Write a handout's marks anew from assignment.toml", "NAME");
    add_name(command, name);
}

void add_verify(CommandLine& line) {
    auto [verify, request] = line.add(
        "verify", verify_command, "Test an assignment: skeleton, rungs and known-wrong solutions",
        "NAME --only wrong/");
    add_name(verify, request.assignment);
    add_backend(verify, request.backend);
    add_value(verify, "--only TEXT", request.options.only,
              "Run only the tests with this in their name");
    verify.add_flag("--misbehaving", request.options.misbehaving,
                    "Also try solutions that attack the grader");
    verify.add_flag("--nvcc", request.options.nvcc,
                    "Without a GPU, compile skeleton, target and top rung with nvcc");
    verify.add_flag("--quick", request.options.quick,
                    "No sanitizers for a solution that fails as expected without them");
    add_allowed_quotes(verify, request.options.allowed_quotes);
}

}  // namespace strand::cli
