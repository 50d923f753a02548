/// \file
/// The harness as an assignment's judge sees it: derive from Judge, and call serve() from main().
#pragma once

#include <functional>
#include <iosfwd>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "grader/harness/judge_protocol.hpp"
#include "grader/harness/pieces.hpp"
#include "grader/harness/wire.hpp"
#include "grader/support/files.hpp"
#include "grader/support/stopwatch.hpp"

namespace strand {

/// What is wrong, in words for the student, or nothing if all is well.
using Complaint = std::optional<std::string>;

/// An input as a peer gets it: files and settings such as a user would give to `strand run`.
struct Export {
    std::vector<std::string> files;
    Settings settings = {};
    std::optional<Workload> workload = {};  ///< If the files hold only a part of the input.
};

namespace harness {

/// Answers the grader's questions until it has no more. Those of a run need only `importer`.
int answer_questions(const std::function<JudgeReply(const JudgeRequest&)>& answer,
                     const Importer& importer = {});

/// Lets `write` fill a text file, and checks that all of it arrived.
void write_text(const std::string& path, const std::function<void(std::ostream&)>& write);

/// Names the first line of the file `answer` whose words are not those that `write_expected`
/// writes. Blank lines at the end are ignored.
Complaint compare_words(const std::function<void(std::ostream&)>& write_expected,
                        const std::string& answer);

template <class T>
T load(const std::string& path) {
    return wire::receive<T>(open_file(path, O_RDONLY).get());
}

template <class T>
void store(const std::string& path, const T& value) {
    wire::send(open_file(path, O_WRONLY | O_CREAT | O_TRUNC).get(), value);
}

}  // namespace harness

/// All that is particular to one problem. A judge is trusted, and lives for a whole check, so it
/// may keep what is costly to compute. Throw InputError for a user's bad file or setting.
template <class Input, class Output>
class Judge {
public:
    virtual ~Judge() = default;

    /// Makes a case of `assignment.toml`. The same spec must give the same input.
    virtual Input generate(const CaseSpec& spec) = 0;

    /// Reads a user's files and settings.
    virtual Input import(const CaseSpec& spec, std::vector<std::string>& warnings) = 0;

    /// The same for `strand run`, which then needs little memory for a file of any size. Override
    /// it where the text for the whole input is that for its pieces, one after the other: add all
    /// but the last to `pieces`, and return that one. One process of the driver gets them in order.
    ///
    /// From the first add() on, other threads run beside this function and solve(): one calls
    /// check_shape() for each piece in turn, and several call render() at once.
    virtual Input import_in_pieces(const CaseSpec& spec, std::vector<std::string>& warnings,
                                   Pieces<Input>& /*pieces*/) {
        return import(spec, warnings);
    }

    /// The serial solution: the specification.
    virtual Output solve(const Input& input) = 0;

    /// Says why `output` does not even have the shape of an answer. A submission can send
    /// anything: compare() and render() see only what passes here, and may index it safely.
    virtual Complaint check_shape(const Input& input, const Output& output) = 0;

    /// Explains the first difference from the right answer: where, what was expected, what came.
    virtual Complaint compare(const Input& input, const Output& output) = 0;

    /// Names the handout's rule that a right answer broke.
    virtual Complaint check_rules(const Input& /*input*/, const Counters& /*counters*/) {
        return std::nullopt;
    }

    /// Says why a run that kept the rules may still have dodged one, where the counters cannot
    /// prove it. That is flagged for the instructor, and costs no marks.
    virtual Complaint find_doubt(const Input& /*input*/, const Counters& /*counters*/) {
        return std::nullopt;
    }

    /// A few smaller inputs that may show the same fault, boldest first.
    virtual std::vector<Input> shrink(const Input& /*input*/) { return {}; }

    /// The input for a person to read: all of it if it is tiny, else a summary.
    virtual std::string describe(const Input& input) = 0;

    /// Writes what `strand run` prints. `settings` are those that import() saw.
    virtual void render(const Input& input, const Output& output, const Settings& settings,
                        std::ostream& out) = 0;

    virtual Workload workload(const Input& input) = 0;

    /// The serial solution's time on a timed input. Where that is more than a second or so,
    /// override this to solve a part and scale up.
    virtual double serial_seconds(const Input& input) {
        const Stopwatch watch;
        solve(input);
        return watch.seconds();
    }

    /// Writes a benchmark's input into `folder` for peers, or gives nothing if no file can hold it.
    virtual std::optional<Export> export_input(const Input& /*input*/, const fs::path& /*folder*/) {
        return std::nullopt;
    }

    /// Checks the text file that a peer made of the `exported` files. Unless this is overridden, it
    /// must say what `strand run` writes for them.
    virtual Complaint compare_text(const Input& /*input*/, const CaseSpec& exported,
                                   const std::string& answer) {
        std::vector<std::string> warnings;
        const Input imported = import(exported, warnings);
        return harness::compare_words(
            [&](std::ostream& out) { render(imported, solve(imported), exported.settings, out); },
            answer);
    }

    /// The body of a judge's main().
    int serve() {
        return harness::answer_questions(
            [this](const auto& request) { return answer(request); },
            [this](const CaseSpec& spec, auto& warnings, harness::AnyPieces& any) {
                TypedPieces pieces(*this, any);
                return pieces.wrap(import_in_pieces(spec, warnings, pieces));
            });
    }

private:
    using Outcome = harness::Outcome;
    using Question = harness::Question;
    using Reply = harness::JudgeReply;

    class TypedPiece final : public harness::Piece {
    public:
        TypedPiece(Judge& judge, Input input) : judge_(judge), input_(std::move(input)) {
            bytes = wire::size_of(input_);
            workload = judge.workload(input_);
        }

        void send_input(int descriptor) const override { wire::send(descriptor, input_); }
        Complaint receive_answer(int descriptor) override {
            return judge_.receive_output(descriptor, input_, output_);
        }
        void render(const Settings& settings, std::ostream& out) override {
            judge_.render(input_, output_, settings, out);
        }

    private:
        Judge& judge_;
        Input input_;
        Output output_{};
    };

    class TypedPieces final : public Pieces<Input> {
    public:
        TypedPieces(Judge& judge, harness::AnyPieces& any) : judge_(judge), any_(any) {}

        [[nodiscard]] std::size_t wanted_bytes() const override { return any_.wanted_bytes(); }
        void add(Input piece, std::optional<double> share_read) override {
            any_.add(wrap(std::move(piece)), share_read);
        }
        std::unique_ptr<harness::Piece> wrap(Input input) {
            return std::make_unique<TypedPiece>(judge_, std::move(input));
        }

    private:
        Judge& judge_;
        harness::AnyPieces& any_;
    };

    Reply answer(const harness::JudgeRequest& request) {
        Reply reply;
        if (request.question == Question::generate || request.question == Question::import) {
            const Input input = request.question == Question::import
                                    ? import(request.spec, reply.warnings)
                                    : generate(request.spec);
            harness::store(request.input, input);
            reply.workload = workload(input);
            return reply;
        }
        const auto input = harness::load<Input>(request.input);
        if (request.question == Question::solve) {
            harness::store(request.output, solve(input));
        } else if (request.question == Question::time_serial) {
            reply.seconds = serial_seconds(input);
        } else if (request.question == Question::describe) {
            reply.text = describe(input);
        } else if (request.question == Question::shrink) {
            for (const Input& smaller : shrink(input)) {
                harness::store(request.destination + std::to_string(reply.count++), smaller);
            }
        } else if (request.question == Question::export_input) {
            if (const std::optional<Export> exported = export_input(input, request.destination)) {
                reply.spec = {"exported", exported->settings, exported->files};
                reply.workload = exported->workload.value_or(workload(input));
            }
        } else if (request.question == Question::assess_text) {
            if (const Complaint difference = compare_text(input, request.spec, request.output)) {
                reply = {Outcome::wrong_answer, *difference};
            }
        } else {
            reply = examine(input, request);
        }
        return reply;
    }

    Complaint receive_output(int descriptor, const Input& input, Output& output) {
        try {
            output = wire::receive<Output>(descriptor);
        } catch (const wire::Malformed&) {
            return "The output arrived garbled. The solution probably wrote over memory that is "
                   "not "
                   "its own.";
        }
        return check_shape(input, output);
    }

    Reply examine(const Input& input, const harness::JudgeRequest& request) {
        Output output{};
        if (const Complaint complaint =
                receive_output(open_file(request.output, O_RDONLY).get(), input, output)) {
            return {Outcome::wrong_answer, *complaint};
        }
        if (const Complaint difference = compare(input, output)) {
            return {Outcome::wrong_answer, *difference};
        }
        const Counters counters = {request.counters.values, request.measurable};
        if (const Complaint rule = check_rules(input, counters)) {
            return {Outcome::rule_broken, *rule};
        }
        const Complaint doubt = find_doubt(input, counters);
        return doubt ? Reply{.warnings = {*doubt}} : Reply();
    }
};

}  // namespace strand
