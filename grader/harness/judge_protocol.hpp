/// \file
/// What the grader asks of a judge, over a socket that is the judge's standard input. Inputs and
/// outputs are files that only the judge and the driver can interpret.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "grader/harness/counters.hpp"
#include "grader/harness/settings.hpp"

namespace strand {

/// What a case is to be made of.
struct CaseSpec {
    std::string name;
    Settings settings;
    std::vector<std::string> files;  ///< The case's samples, or the user's `--input` files.
    std::uint64_t seed = 0;          ///< The same in every repeat of a timed case.
    int workers = 1;
    bool timed = false;
    int repeat = 0;  ///< Timed cases: each repeat must get different content, and as much work.
    /// Timed cases: mix this into the seed of the content. No earlier repeat's input betrays it.
    std::uint64_t salt = 0;
    bool one_rank = false;  ///< The workers are the threads of a single rank.

    static auto fields(auto& self) {
        return std::tie(self.name, self.settings, self.files, self.seed, self.workers, self.timed,
                        self.repeat, self.salt, self.one_rank);
    }
};

/// How much work an input holds, for rates such as "bases/s".
struct Workload {
    double amount = 0;
    std::string unit;
    /// What any solution must read or write. A time in which no memory could move it is flagged.
    double least_bytes = 0;

    static auto fields(auto& self) { return std::tie(self.amount, self.unit, self.least_bytes); }
};

namespace harness {

enum class Question : std::uint8_t {
    generate,      ///< spec -> input file, workload
    import,        ///< spec -> input file, workload, warnings
    solve,         ///< input file -> output file
    time_serial,   ///< input file -> seconds
    assess,        ///< input and output files, counters -> outcome, doubts as warnings
    shrink,        ///< input file -> `count` files named by `destination` and a number
    describe,      ///< input file -> text
    export_input,  ///< input file -> files in the folder `destination`, spec, workload
    assess_text,   ///< input file, the spec that it was exported as, a text file -> outcome
    // `strand run` starts a run, and then asks for a piece and has its answer rendered in turn.
    // What goes wrong with one piece comes in reply to any later question.
    start_run,   ///< spec, the file `destination`, the folder `input` for large pieces
    next_piece,  ///< -> piece, workload, and with the last piece the warnings
    render,      ///< output file, which may be removed after the reply
    finish_run,  ///< -> outcome, once all is written
    drop_run,    ///< -> outcome and warnings, once all is read; nothing more is written
};

struct JudgeRequest {
    Question question = Question::generate;
    CaseSpec spec = {};
    std::string input = {};
    std::string output = {};
    std::string destination = {};
    Counters counters = {};
    std::vector<std::string> measurable = {};  ///< The counters of all runs of the check.

    static auto fields(auto& self) {
        return std::tie(self.question, self.spec, self.input, self.output, self.destination,
                        self.counters, self.measurable);
    }
};

enum class Outcome : std::uint8_t {
    fine,
    wrong_answer,
    rule_broken,
    bad_input,
    judge_failed,
    cannot_write,  ///< A run's destination. The text is the system's reason.
};

/// A piece of a run's input.
struct PieceOffer {
    std::uint64_t number = 0;  ///< From 0.
    bool is_last = false;
    std::optional<double> share_read = {};
    std::string input = {};
    std::string output = {};  ///< A file that its answer may be written over.

    static auto fields(auto& self) {
        return std::tie(self.number, self.is_last, self.share_read, self.input, self.output);
    }
};

struct JudgeReply {
    Outcome outcome = Outcome::fine;
    std::string text = {};
    std::vector<std::string> warnings = {};
    Workload workload = {};
    double seconds = 0;
    std::uint64_t count = 0;
    CaseSpec spec = {};
    PieceOffer piece = {};

    static auto fields(auto& self) {
        return std::tie(self.outcome, self.text, self.warnings, self.workload, self.seconds,
                        self.count, self.spec, self.piece);
    }
};

}  // namespace harness
}  // namespace strand
