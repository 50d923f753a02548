#include "grader/harness/piece_run.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <ostream>
#include <utility>

#include "grader/support/files.hpp"
#include "grader/support/resources.hpp"
#include "grader/support/text.hpp"

namespace strand::harness {
namespace {

// What may be held at a time, in pieces of the wanted size. The inputs allow reading to go on for
// as long as MPI or a GPU takes to start.
constexpr std::size_t held_inputs = 12;
constexpr std::size_t held_answers = 6;
constexpr std::size_t held_text_each = 2;
/// A file of more than this does not stay in memory.
constexpr std::size_t largest_in_memory = 64 << 20;

/// Each piece costs a start and a stop of all workers, but a small one stays in the cache.
std::size_t choose_piece_bytes() {
    const char* const setting = std::getenv(piece_bytes_variable);
    if (setting == nullptr) {
        return std::size_t{2 << 20} * std::clamp(usable_cores(), 2, 8);
    }
    const std::uint32_t bytes = parse_number<std::uint32_t>(setting).value_or(0);
    if (bytes == 0) {
        throw InputError(std::string(piece_bytes_variable) +
                         " must be a number of bytes, from 1 to 4294967295. Correct or unset it.");
    }
    return bytes;
}

/// The first touch of a page costs more than filling it, so later pieces get the earlier ones'.
void keep_memory_of_pieces() {
    // A refusal costs only time.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
}

Descriptor file_in_memory() {
    return Descriptor(
        checked(::memfd_create("strand-piece", MFD_CLOEXEC), "make a file in memory"));
}

Descriptor file_on_disk(const fs::path& path) {
    Descriptor file = open_file(path, O_RDWR | O_CREAT | O_EXCL);
    fs::remove(path);
    return file;
}

}  // namespace

PieceRun::PieceRun(Importer importer, JudgeRequest request)
    : importer_(std::move(importer)),
      request_(std::move(request)),
      piece_bytes_(choose_piece_bytes()),
      text_(request_.destination, held_text_each * piece_bytes_) {
    std::ranges::generate(input_files_, file_in_memory);
    std::ranges::generate(answer_files_, file_in_memory);
}

PieceRun::~PieceRun() {
    Lock lock(mutex_);
    is_closing_ = true;
    halt();
    lock.unlock();
    for (std::thread& thread : threads_) {
        thread.join();
    }
}

/// Throws Halted if the run is halted first.
void PieceRun::await(Lock& lock, const auto& condition) {
    while (!is_halted_ && !condition()) {
        changed_.wait(lock);
    }
    if (is_halted_) {
        throw Halted();
    }
}

void PieceRun::advance(Entry& entry, Step step) {
    entry.step = step;
    changed_.notify_all();
}

void PieceRun::halt() {
    is_halted_ = true;
    text_.halt();
    changed_.notify_all();
}

/// Whether the piece that comes `before` places before `number` has, if there is such a piece.
bool PieceRun::has_reached(std::size_t number, std::size_t before, Step step) const {
    if (number < written_count_ + before) {
        return true;
    }
    const std::size_t index = number - before - written_count_;
    return index < entries_.size() && entries_[index].step >= step;
}

const Descriptor& PieceRun::input_file(const Entry& entry) const {
    const Descriptor& own = entry.own_files.front();
    return own ? own : input_files_[entry.number % input_files_.size()];
}

const Descriptor& PieceRun::answer_file(const Entry& entry) const {
    const Descriptor& own = entry.own_files.back();
    return own ? own : answer_files_[entry.number % answer_files_.size()];
}

void PieceRun::import_all() {
    std::exception_ptr failure;
    try {
        enter(importer_(request_.spec, warnings_, *this), std::nullopt, true);
    } catch (...) {
        failure = std::current_exception();
    }
    const Lock lock(mutex_);
    has_imported_ = true;
    changed_.notify_all();
    if (failure) {
        failure_ = failure;
        halt();
    }
}

void PieceRun::add(std::unique_ptr<Piece> piece, std::optional<double> share_read) {
    keep_memory_of_pieces();
    enter(std::move(piece), share_read, false);
    // Only now, so that no further piece is read while a huge one is under way.
    Lock lock(mutex_);
    while (!is_halted_ && held_input_bytes_ >= held_inputs * piece_bytes_) {
        changed_.wait(lock);
    }
    if (is_closing_) {
        throw Halted();
    }
}

void PieceRun::enter(std::unique_ptr<Piece> piece, std::optional<double> share_read, bool is_last) {
    const Lock lock(mutex_);
    if (!is_halted_) {
        held_input_bytes_ += piece->bytes;
        entries_.push_back(
            {written_count_ + entries_.size(), std::move(piece), share_read, is_last});
        changed_.notify_all();
    }
}

void PieceRun::see_pieces_through() {
    try {
        while (true) {
            Lock lock(mutex_);
            await(lock, [&] { return has_reached(taken_count_, 0, Step::read); });
            Entry& entry = entries_[taken_count_++ - written_count_];
            await(lock,
                  [&] { return has_reached(entry.number, input_files_.size(), Step::answered); });
            lock.unlock();
            see_through(entry);
        }
    } catch (const Halted&) {
        return;
    } catch (...) {
        const Lock lock(mutex_);
        failure_ = failure_ ? failure_ : std::current_exception();
        halt();
    }
}

void PieceRun::see_through(Entry& entry) {
    if (entry.piece->bytes > largest_in_memory) {
        for (Descriptor& file : entry.own_files) {
            file = file_on_disk(fs::path(request_.input) / std::to_string(entry.number));
        }
    }
    checked(::lseek(input_file(entry).get(), 0, SEEK_SET), "rewind a piece's file");
    entry.piece->send_input(input_file(entry).get());

    Lock lock(mutex_);
    advance(entry, Step::stored);
    await(lock, [&] {
        return entry.step == Step::answered && has_reached(entry.number, 1, Step::loaded);
    });
    lock.unlock();

    entry.own_files = {};
    const std::optional<std::string> complaint = entry.piece->receive_answer(entry.answer.get());
    if (entry.answer_bytes > largest_in_memory) {
        checked(::ftruncate(entry.answer.get(), 0), "empty a piece's file");
    }
    entry.answer = {};

    lock.lock();
    if (complaint) {
        complaint_ = {Outcome::wrong_answer, *complaint};
        complaint_->piece = {.number = entry.number, .is_last = entry.is_last};
        halt();
        return;
    }
    advance(entry, Step::loaded);
    lock.unlock();

    OrderedText::Part part(text_, entry.number);
    std::ostream out(&part);
    entry.piece->render(request_.spec.settings, out);
    part.finish();
    const std::uint64_t input_bytes = std::exchange(entry.piece, nullptr)->bytes;

    lock.lock();
    held_input_bytes_ -= input_bytes;
    held_answer_bytes_ -= entry.answer_bytes;
    advance(entry, Step::written);
    for (; !entries_.empty() && entries_.front().step == Step::written; ++written_count_) {
        entries_.pop_front();
    }
}

JudgeReply PieceRun::answer(const JudgeRequest& request) {
    try {
        if (request.question == Question::start_run) {
            mallopt(M_ARENA_MAX, 1);  // One thread frees what another has allocated.
            threads_.emplace_back([this] { import_all(); });
            const std::size_t renderers = std::clamp(usable_cores() / 3, 1, 5);
            for (std::size_t count = input_files_.size() + renderers; count > 0; --count) {
                threads_.emplace_back([this] { see_pieces_through(); });
            }
        } else if (request.question == Question::next_piece) {
            return offer_next();
        } else if (request.question == Question::render) {
            accept_answer(request.output);
        } else if (request.question == Question::finish_run) {
            Lock lock(mutex_);
            await(lock, [&] { return has_imported_ && entries_.empty(); });
            text_.close();
        } else {
            return drop();
        }
        return {};
    } catch (const Halted&) {
        const Lock lock(mutex_);
        if (failure_ || !complaint_) {
            std::rethrow_exception(failure_ ? failure_ : std::current_exception());
        }
        return *complaint_;
    }
}

JudgeReply PieceRun::offer_next() {
    Lock lock(mutex_);
    await(lock, [&] {
        return has_reached(offered_count_, 0, Step::stored) &&
               has_reached(offered_count_, answer_files_.size(), Step::loaded) &&
               held_answer_bytes_ <= held_answers * piece_bytes_;
    });
    Entry& entry = entries_[offered_count_++ - written_count_];
    advance(entry, Step::offered);
    return {.warnings = entry.is_last ? std::move(warnings_) : std::vector<std::string>(),
            .workload = entry.piece->workload,
            .piece = {entry.number, entry.is_last, entry.share_read, path_of(input_file(entry)),
                      path_of(answer_file(entry))}};
}

void PieceRun::accept_answer(const std::string& path) {
    Lock lock(mutex_);
    await(lock, [] { return true; });
    Entry& entry = entries_.at(offered_count_ - 1 - written_count_);
    entry.answer = open_file(path, O_RDWR);
    checked(::pread(entry.answer.get(), &entry.answer_bytes, sizeof entry.answer_bytes, 0),
            "read a piece's answer");
    // The solution can claim any size.
    entry.answer_bytes = std::min<std::uint64_t>(entry.answer_bytes, fs::file_size(path));
    held_answer_bytes_ += entry.answer_bytes;
    advance(entry, Step::answered);
}

JudgeReply PieceRun::drop() {
    Lock lock(mutex_);
    halt();
    while (!has_imported_) {
        changed_.wait(lock);
    }
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    return {.warnings = std::move(warnings_)};
}

}  // namespace strand::harness
