/// \file
/// A judge's side of `strand run`. While the solution works on one piece, the next are being read,
/// and the earlier ones rendered and written.
///
///     one thread        import ---> piece, piece, ...
///     each of a few     store the input -> [the grader runs it] -> load the answer -> render
///
/// Inputs and answers pass through files that have no name, and those of a usual size lie in
/// memory. The grader opens them through /proc. An input is never read back, since the solution has
/// had it.
#pragma once

#include <array>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>

#include "grader/harness/ordered_text.hpp"
#include "grader/harness/pieces.hpp"

namespace strand::harness {

/// Names a number of bytes that replaces Pieces::wanted_bytes().
inline constexpr const char* piece_bytes_variable = "STRAND_PIECE_BYTES";

class PieceRun final : private AnyPieces {
public:
    /// `request` is the question `start_run`.
    PieceRun(Importer importer, JudgeRequest request);
    ~PieceRun() override;

    /// Answers that question and the run's further ones. Throws what any of its threads has met.
    JudgeReply answer(const JudgeRequest& request);

private:
    /// How far a piece has come.
    enum class Step { read, stored, offered, answered, loaded, written };

    struct Entry {
        std::size_t number = 0;
        std::unique_ptr<Piece> piece;
        std::optional<double> share_read;
        bool is_last = false;
        Step step = Step::read;
        std::array<Descriptor, 2> own_files = {};  ///< For the input and answer of a large piece.
        Descriptor answer = {};
        std::uint64_t answer_bytes = 0;
    };

    using Lock = std::unique_lock<std::mutex>;

    [[nodiscard]] std::size_t wanted_bytes() const override { return piece_bytes_; }
    void add(std::unique_ptr<Piece> piece, std::optional<double> share_read) override;
    void enter(std::unique_ptr<Piece> piece, std::optional<double> share_read, bool is_last);
    void import_all();
    void see_pieces_through();
    void see_through(Entry& entry);

    JudgeReply offer_next();
    void accept_answer(const std::string& path);
    JudgeReply drop();

    void await(Lock& lock, const auto& condition);
    void advance(Entry& entry, Step step);
    void halt();
    [[nodiscard]] bool has_reached(std::size_t number, std::size_t before, Step step) const;
    [[nodiscard]] const Descriptor& input_file(const Entry& entry) const;
    [[nodiscard]] const Descriptor& answer_file(const Entry& entry) const;

    Importer importer_;
    JudgeRequest request_;
    std::size_t piece_bytes_;
    OrderedText text_;
    // Pieces take turns at these, whose pages are then allocated only once.
    std::array<Descriptor, 3> input_files_;
    std::array<Descriptor, 2> answer_files_;
    std::vector<std::thread> threads_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Entry> entries_;  ///< From the first that is not yet written.
    std::size_t written_count_ = 0;
    std::size_t taken_count_ = 0;
    std::size_t offered_count_ = 0;
    std::uint64_t held_input_bytes_ = 0;
    std::uint64_t held_answer_bytes_ = 0;
    std::vector<std::string> warnings_;  ///< The importer's own, until it has ended.
    bool has_imported_ = false;
    bool is_halted_ = false;  ///< Further pieces are dropped.
    bool is_closing_ = false;
    std::exception_ptr failure_;
    std::optional<JudgeReply> complaint_;
};

}  // namespace strand::harness
