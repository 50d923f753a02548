#include "grader/harness/piece_run.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <sstream>

#include "grader/harness/judge.hpp"
#include "grader/harness/text_writer.hpp"

namespace strand::harness {
namespace {

using ::testing::ElementsAre;

TEST(TextWriter, WritesWhatAStreamWould) {
    std::ostringstream expected;
    std::ostringstream got;
    const auto write_all_kinds = [](auto&& out) {
        for (std::int64_t power = 1; power < INT64_MAX / 10; power *= 10) {
            out << power - 1 << ' ' << power << "\t" << -power << '\n';
        }
        for (std::uint32_t number = 1, count = 0; count < 50'000; ++count) {
            number = number * 1'664'525 + 1'013'904'223;
            out << (number >> count % 32) << ' ';
        }
        out << UINT32_MAX << UINT64_MAX << INT64_MIN << std::string(600'000, 'x') << short{-7};
    };
    write_all_kinds(expected);
    write_all_kinds(TextWriter(got));
    EXPECT_TRUE(got.str() == expected.str());
}

/// Its input is a number. Its text is its answer, so often that some parts must wait for others.
class NumberPiece final : public Piece {
public:
    explicit NumberPiece(int number) : number_(number) { bytes = 1 << 20; }

    static std::string text_for(int answer) {
        return std::string(answer % 3 * 100'000, '.') + std::to_string(answer);
    }
    void send_input(int descriptor) const override { wire::send(descriptor, number_); }
    Complaint receive_answer(int descriptor) override {
        number_ = wire::receive<int>(descriptor);
        return number_ < 0 ? Complaint("negative") : std::nullopt;
    }
    void render(const Settings& /*settings*/, std::ostream& out) override {
        out << text_for(number_);
        out.put('\n');
    }

private:
    int number_;
};

class PieceRuns : public ::testing::Test {
protected:
    static constexpr int count = 300;

    /// Plays the grader, with a solution that doubles each number but `wrong`.
    JudgeReply play(int wrong = -1) {
        PieceRun run(
            [this](auto&, auto& warnings, auto& pieces) { return import(warnings, pieces); },
            {.input = folder.path(), .destination = destination});
        JudgeReply reply = run.answer({.question = Question::start_run});
        for (bool goes_on = true; goes_on && reply.outcome == Outcome::fine;) {
            reply = run.answer({.question = Question::next_piece});
            if (const PieceOffer piece = reply.piece; reply.outcome == Outcome::fine) {
                const int number = load<int>(piece.input);
                most_ahead = std::max(most_ahead, added - number);
                store(piece.output, number == wrong ? -1 : 2 * number);
                goes_on = !piece.is_last;
                heard = reply.warnings;
                reply = run.answer({.question = Question::render, .output = piece.output});
            }
        }
        if (reply.outcome == Outcome::fine) {
            return run.answer({.question = Question::finish_run});
        }
        heard = run.answer({.question = Question::drop_run}).warnings;
        return reply;
    }

    std::unique_ptr<Piece> import(std::vector<std::string>& warnings, AnyPieces& pieces) {
        for (; added < count - 1; ++added) {
            pieces.add(std::make_unique<NumberPiece>(added));
        }
        if (ends_badly) {
            throw InputError("bad end");
        }
        warnings.emplace_back("careful");
        return std::make_unique<NumberPiece>(added);
    }

    void SetUp() override { write_file(destination, ""); }

    TemporaryDirectory folder;
    fs::path destination = folder.path() / "text";
    bool ends_badly = false;
    std::atomic<int> added = 0;
    int most_ahead = 0;
    std::vector<std::string> heard;
};

TEST_F(PieceRuns, WriteInOrderAndReadOnlySoFarAhead) {
    EXPECT_EQ(play().outcome, Outcome::fine);
    std::string expected;
    for (int number = 0; number < count; ++number) {
        expected += NumberPiece::text_for(2 * number) + "\n";
    }
    EXPECT_TRUE(read_file(destination) == expected);
    EXPECT_THAT(heard, ElementsAre("careful"));
    EXPECT_LE(most_ahead, 192);
}

TEST_F(PieceRuns, NameThePieceOfAWrongAnswerAndStillReadToTheEnd) {
    const JudgeReply reply = play(7);
    EXPECT_EQ(reply.outcome, Outcome::wrong_answer);
    EXPECT_EQ(reply.text, "negative");
    EXPECT_EQ(reply.piece.number, 7);
    EXPECT_THAT(heard, ElementsAre("careful"));
}

TEST_F(PieceRuns, PutAFaultOfTheInputBeforeAnEarlierOneOfTheSolution) {
    ends_badly = true;
    EXPECT_THROW(play(0), InputError);
}

TEST_F(PieceRuns, StopWhenTheDiskIsFull) {
    destination = "/dev/full";
    EXPECT_THROW(play(), WriteFailure);
}

}  // namespace
}  // namespace strand::harness
