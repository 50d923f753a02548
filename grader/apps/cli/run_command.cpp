// `strand run`: a solution as a tool, on the user's own files.
#include <fmt/format.h>

#include "grader/apps/cli/cluster_options.hpp"
#include "grader/apps/cli/common.hpp"
#include "grader/core/check/trials.hpp"
#include "grader/support/progress.hpp"

namespace strand::cli {
namespace {

int fall_short(Verdict verdict, const std::string& message) {
    Terminal(STDERR_FILENO)
        .print(fmt::format("strand: the solution got {}, so no output was written.\n{}",
                           name_of(verdict), indent(message, "  ")));
    return leaves_mark_open(verdict) ? 3 : 1;
}

int render(Workshop& workshop, const CaseSpec& spec, const PreparedInput& input,
           const fs::path& answer, OutputFile& output) {
    progress("writing the output");
    const fs::path text = input.folder->path() / "text";
    const harness::JudgeReply reply = workshop.judge().ask({.question = harness::Question::render,
                                                            .spec = spec,
                                                            .input = input.file,
                                                            .output = answer,
                                                            .destination = text});
    if (reply.outcome != harness::Outcome::fine) {
        return fall_short(Verdict::wrong_answer, excerpt(reply.text));
    }
    progress("");
    output.append_file(text);
    output.commit();
    if (!output.path().empty()) {
        Terminal(STDERR_FILENO)
            .print(fmt::format("wrote {}: {}\n", printable(fs::proximate(output.path()).string()),
                               counted(fs::file_size(text), "byte")));
    }
    return 0;
}

}  // namespace

int run_command(const Request& request) {
    const Assignment assignment = Course::find().assignment(request.assignment);
    for (const std::string& input : request.inputs) {
        if (std::error_code absent;
            fs::is_regular_file(input, absent) && fs::equivalent(input, request.output, absent)) {
            throw InputError(
                fmt::format("{} is both an input and the output. Choose another --output.", input));
        }
    }
    OutputFile output(request.output);
    const CaseSpec spec = user_spec(assignment, request);
    Workshop workshop(assignment,
                      choose_backend(assignment, request.serial ? "sim" : request.backend));
    apply_cluster_options(request, workshop);
    // Bad input is refused before any compiler starts.
    const PreparedInput input = import_trial(workshop, spec).input;
    print_warnings(input);

    if (request.serial) {
        progress("solving serially");
        const fs::path answer = input.folder->path() / "answer";
        workshop.judge().ask(
            {.question = harness::Question::solve, .input = input.file, .output = answer});
        return render(workshop, spec, input, answer, output);
    }
    const Program program =
        workshop.builder().build(chosen_submission(assignment, request), workshop.main_flavour());
    if (program.verdict != Verdict::pass) {
        return fall_short(program.verdict, build_failure(program).message);
    }
    progress(workshop.backend() == Backend::sim ? "running in the simulator" : "running");
    Session session = workshop.open_session(program, workshop.launch_for(spec.workers));
    RunOrder order = workshop.order_for(input, Patience::unmarked);
    // The user chose the input, and is there to press Ctrl-C.
    order.limits.seconds = Limits().seconds;
    order.answer_bytes = order.limits.memory_bytes;
    const Attempt attempt = session.run(order);
    session.close();
    Terminal(STDERR_FILENO).print(indent(attempt.printed, ""));
    if (attempt.verdict != Verdict::pass) {
        return fall_short(attempt.verdict, attempt.message);
    }
    return render(workshop, spec, input, attempt.output, output);
}

}  // namespace strand::cli
