// `strand run`: a solution as a tool, on the user's own files.
#include "grader/apps/cli/commands.hpp"
#include "grader/core/run/turns.hpp"
#include "grader/core/toolchain/trusted.hpp"
#include "grader/support/parallel.hpp"
#include "grader/support/progress.hpp"

namespace strand::cli {
namespace {

struct RunRequest {
    SolutionChoice which;
    InputChoice input;
    std::string output;
    bool serial = false;
};

using harness::Question;

/// The solution gave no answer that can be written.
struct Shortfall : Diagnosis, std::exception {
    explicit Shortfall(const Diagnosis& diagnosis,
                       const harness::PieceOffer& piece = {.is_last = true})
        : Diagnosis(diagnosis) {
        if (piece.number > 0 || !piece.is_last) {
            message =
                fmt::format("{}\nThe solution gets a large input in pieces. This was piece {}.",
                            trim(message), with_commas(piece.number + 1));
        }
    }
};

/// One run, in which the judge offers the input piece by piece and writes the text for each answer.
class Run {
public:
    /// The judge starts to read at once.
    Run(const Assignment& assignment, const CaseSpec& spec, OutputFile& output)
        : judge_([&assignment] { return build_judge(assignment); }), output_(output) {
        ask({.question = Question::start_run,
             .spec = spec,
             .input = folder_.path(),
             .destination = output.lend(folder_.path())});
    }

    /// Waits for the next piece. Throws InputError as soon as the judge has met a fault.
    void next_piece() {
        const harness::JudgeReply reply = ask({.question = Question::next_piece});
        amount_done_ += std::exchange(workload_, reply.workload).amount;
        share_done_ = std::exchange(piece_, reply.piece).share_read;
    }

    /// Has `solve` answer that piece and all after it. It returns the file of its answer.
    void answer_all(const std::string& activity,
                    const std::function<fs::path(const harness::PieceOffer&)>& solve) {
        for (progress(activity);; progress(activity + done_so_far())) {
            ask({.question = Question::render, .output = solve(piece_)});
            if (piece_.is_last) {
                return;
            }
            next_piece();
        }
    }

    void solve_serially() {
        answer_all("solving serially", [this](const harness::PieceOffer& piece) {
            ask({.question = Question::solve, .input = piece.input, .output = piece.output});
            return piece.output;
        });
    }

    void finish() {
        progress("writing the output");
        ask({.question = Question::finish_run});
        progress("");
        output_.commit();
        if (!output_.path().empty()) {
            Terminal(STDERR_FILENO)
                .print("wrote {}: {}\n", printable(fs::proximate(output_.path()).string()),
                       counted(fs::file_size(output_.path()), "byte"));
        }
    }

    /// Reads the rest of the input, since a fault in that comes before any of the solution's.
    void drop() {
        progress("reading the input");
        ask({.question = Question::drop_run});
    }

private:
    harness::JudgeReply ask(const harness::JudgeRequest& request) {
        harness::JudgeReply reply = judge_.ask(request);
        print_warnings(reply.warnings);
        if (reply.outcome == harness::Outcome::cannot_write) {
            throw MachineError(fmt::format(
                "cannot write {}: {}. The machine is at fault: make room there, or check the disk.",
                output_.path().empty() ? "in " + folder_.path().parent_path().string()
                                       : output_.name(),
                reply.text));
        }
        if (reply.outcome != harness::Outcome::fine) {
            throw Shortfall({Verdict::wrong_answer, excerpt(reply.text)}, reply.piece);
        }
        return reply;
    }

    [[nodiscard]] std::string done_so_far() const {
        const std::string share = share_done_ ? fmt::format(", {:.0f} %", 100 * *share_done_) : "";
        return fmt::format(": {} {}{}", with_commas(static_cast<std::uint64_t>(amount_done_)),
                           workload_.unit, share);
    }

    TemporaryDirectory folder_;
    JudgeClient judge_;
    OutputFile& output_;
    harness::PieceOffer piece_;
    Workload workload_;
    double amount_done_ = 0;
    std::optional<double> share_done_;
};

void run_solution(Run& run, Workshop& workshop, const Submission& submission, int workers,
                  HeadAndTail& printed) {
    const Program program = workshop.builder().build(submission, workshop.plan().tool());
    if (program.verdict != Verdict::pass) {
        throw Shortfall({program.verdict, build_failure(program).message});
    }
    Session session = workshop.open_session(program, workers);
    const bool is_simulated = workshop.plan().backend == "sim";
    run.answer_all(is_simulated ? "running in the simulator" : "running", [&](const auto& piece) {
        RunOrder order = workshop.order_for({nullptr, piece.input, workers}, Patience::unmarked);
        // The user chose the input, and is there to press Ctrl-C.
        order.limits.seconds = Limits().seconds;
        order.answer_bytes = order.limits.memory_bytes;
        order.shared_output = piece.output;
        order.continues = piece.number > 0;
        const Attempt attempt = session.run(order);
        printed.append(attempt.printed);
        if (attempt.verdict != Verdict::pass) {
            throw Shortfall(attempt, piece);
        }
        return attempt.output;
    });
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
    const std::optional<FileLock> turn = take_checking_turn();
    // Finding a device and a sandbox takes a while, in which the judge can already read.
    auto setting_up = start_in_job([&] {
        return request.serial
                   ? nullptr
                   : std::make_unique<Workshop>(
                         assignment,
                         request.input.on_cluster(make_plan(assignment, request.which.backend)));
    });
    const Plan outline = make_plan(assignment, "sim", false);
    const CaseSpec spec =
        request.input.spec(request.serial ? request.input.on_cluster(outline, true) : outline);
    Run run(assignment, spec, output);
    const std::unique_ptr<Workshop> workshop = setting_up.get();
    print_warnings((workshop ? workshop->plan() : outline).notes);

    constexpr std::size_t printed_bytes_shown = 4000;
    HeadAndTail printed(printed_bytes_shown);
    const auto show_printed = [&] {
        Terminal(STDERR_FILENO).print(indent(std::exchange(printed, HeadAndTail(0)).text(), ""));
    };
    try {
        // A small input that is bad is refused before any compiler starts.
        progress("reading the input");
        run.next_piece();
        if (workshop) {
            run_solution(run, *workshop, request.which.load(assignment), spec.workers, printed);
        } else {
            run.solve_serially();
        }
        show_printed();
        run.finish();
        return 0;
    } catch (const Shortfall& shortfall) {
        run.drop();
        show_printed();
        Terminal(STDERR_FILENO)
            .print("strand: the solution got {}, so no output was written.\n{}",
                   name_of(shortfall.verdict), indent(shortfall.message, "  "));
        return leaves_mark_open(shortfall.verdict) ? machine_failed : 1;
    }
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
