#include "grader/harness/judge.hpp"

#include <fstream>
#include <sstream>

#include "grader/harness/piece_run.hpp"
#include "grader/support/text.hpp"

namespace strand::harness {
namespace {

Complaint compare_line(const std::string& expected, const std::string& got) {
    std::istringstream expected_words(expected);
    std::istringstream got_words(got);
    const auto next = [](std::istream& words) {
        std::string word;
        return words >> word ? "'" + word + "'" : "nothing";
    };
    for (std::uint64_t place = 1; expected_words || got_words; ++place) {
        const std::string right = next(expected_words);
        if (const std::string found = next(got_words); found != right) {
            return "word " + with_commas(place) + ": expected " + excerpt(right, 30) + ", got " +
                   excerpt(found, 30) + ".";
        }
    }
    return std::nullopt;
}

}  // namespace

int answer_questions(const std::function<JudgeReply(const JudgeRequest&)>& answer,
                     const Importer& importer) {
    std::optional<PieceRun> run;
    while (const auto request = wire::try_receive<JudgeRequest>(STDIN_FILENO)) {
        JudgeReply reply;
        try {
            if (request->question == Question::start_run) {
                run.emplace(importer, *request);
            }
            reply = run && request->question >= Question::start_run ? run->answer(*request)
                                                                    : answer(*request);
        } catch (const WriteFailure& error) {
            reply = {Outcome::cannot_write, error.what()};
        } catch (const InputError& error) {
            reply = {Outcome::bad_input, error.what()};
        } catch (const std::exception& error) {
            reply = {Outcome::judge_failed, error.what()};
        }
        wire::send(STDIN_FILENO, reply);
    }
    return 0;
}

void write_text(const std::string& path, const std::function<void(std::ostream&)>& write) {
    std::ofstream out(path, std::ios::binary);
    write(out);
    out.close();
    if (!out) {
        throw MachineError("cannot write " + path + ": " + error_text());
    }
}

Complaint compare_words(const std::function<void(std::ostream&)>& write_expected,
                        const std::string& answer) {
    std::stringstream expected_text;
    write_expected(expected_text);
    std::ifstream text(answer, std::ios::binary);
    if (!text) {
        throw MachineError("cannot read " + answer + ": " + error_text());
    }
    std::string expected;
    std::string got;
    for (std::uint64_t line = 1; expected_text || text; ++line) {
        expected.clear();
        got.clear();
        std::getline(expected_text, expected);
        std::getline(text, got);
        if (const Complaint fault = got == expected ? Complaint() : compare_line(expected, got)) {
            return "Line " + with_commas(line) + ", " + *fault;
        }
    }
    return std::nullopt;
}

}  // namespace strand::harness
