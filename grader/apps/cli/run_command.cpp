// `strand run`: a solution as a tool, on the user's own files.
#include "grader/apps/cli/commands.hpp"
#include "grader/core/check/trials.hpp"
#include "grader/support/progress.hpp"

namespace strand::cli {
namespace {

struct RunRequest {
    SolutionChoice which;
    InputChoice input;
    std::string output;
    bool serial = false;
};

int fall_short(Verdict verdict, const std::string& message) {
    Terminal(STDERR_FILENO)
        .print("strand: the solution got {}, so no output was written.\n{}", name_of(verdict),
               indent(message, "  "));
    return leaves_mark_open(verdict) ? machine_failed : 1;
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
            .print("wrote {}: {}\n", printable(fs::proximate(output.path()).string()),
                   counted(fs::file_size(text), "byte"));
    }
    return 0;
}

int run_command(const RunRequest& request) {
    const Assignment assignment = this_course().assignment(request.which.assignment);
    for (const std::string& input : request.input.files) {
        if (std::error_code absent;
            fs::is_regular_file(input, absent) && fs::equivalent(input, request.output, absent)) {
            throw InputError(
                fmt::format("{} is both an input and the output. Choose another --output.", input));
        }
    }
    OutputFile output(request.output);
    const Plan plan = request.serial ? make_plan(assignment, "sim", false)
                                     : make_plan(assignment, request.which.backend);
    const CaseSpec spec = request.input.spec(plan);
    Workshop workshop(assignment, request.input.on_cluster(plan, request.serial));
    print_warnings(plan.notes);
    const std::optional<FileLock> turn = take_checking_turn();

    // Bad input is refused before any compiler starts.
    const PreparedInput input = import_trial(workshop, spec).input;
    print_warnings(input.warnings);

    if (request.serial) {
        progress("solving serially");
        const fs::path answer = input.folder->path() / "answer";
        workshop.judge().ask(
            {.question = harness::Question::solve, .input = input.file, .output = answer});
        return render(workshop, spec, input, answer, output);
    }
    const Program program =
        workshop.builder().build(request.which.load(assignment), workshop.plan().main());
    if (program.verdict != Verdict::pass) {
        return fall_short(program.verdict, build_failure(program).message);
    }
    progress(workshop.plan().backend == "sim" ? "running in the simulator" : "running");
    Session session = workshop.open_session(program, spec.workers);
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

}  // namespace

void add_run(CommandLine& line) {
    auto [run, request] = line.add("run", run_command, "Run a solution on your own files",
                                   "NAME --reference tuned --input reads.fq.gz --output -");
    request.which.declare_with_rungs(run);
    request.input.declare_with_cluster(run);
    run.get_option("--input")->required();
    run.add_flag("--serial", request.serial, "Run the serial specification instead")
        ->excludes("--solution", "--reference");
    add_value(run, "--output FILE", request.output, "Where the result goes; - is standard output")
        ->required();
}

}  // namespace strand::cli
