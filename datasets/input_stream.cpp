#include "datasets/input_stream.hpp"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "datasets/gzip.hpp"
#include "grader/support/resources.hpp"

namespace strand::datasets {

struct InputStream::Block {
    std::unique_ptr<char[]> buffer = {};
    std::string_view text = {};
    std::exception_ptr failure = {};  // It comes after the text.
    bool is_last = false;
    std::uint64_t stored_end = 0;
    std::any notes = {};

    std::string packed = {};  // Members of bgzip that are yet to be unpacked.
    bool is_ready = false;
};

/// Makes a block in two steps. The first takes the blocks in order, and the second in any.
class InputStream::Source {
public:
    Source(StoredFile& file, std::size_t block_bytes)
        : file_(file),
          block_bytes_(block_bytes),
          is_gzip_(file.peek(gzip_magic.size()).starts_with(gzip_magic)) {}

    bool is_gzip() const { return is_gzip_; }

    void begin(Block& block) {
        block.text = {};
        block.packed.clear();
        if (is_read_anywhere()) {
            block.stored_end = planned_bytes_ += block_bytes_;
            return;
        }
        fill(block, [&](std::span<char>& room) {
            if (is_gzip_) {
                take_members(block, room);
            } else {
                room = room.subspan(file_.read(room));
                block.is_last = !room.empty();
            }
        });
        block.stored_end = file_.position();
    }

    void complete(Block& block, Inflater& inflater) const {
        if (is_read_anywhere()) {
            fill(block, [&](std::span<char>& room) {
                room = room.subspan(file_.read_at(block.stored_end - block_bytes_, room));
                block.is_last = !room.empty();
                block.stored_end -= room.size();
            });
        } else if (!block.packed.empty()) {
            fill(block, [&](std::span<char>& room) { unpack(block.packed, room, inflater); });
        }
    }

    /// Both steps in one.
    void make_with(DamageFinder& finder, Block& block) const {
        fill(block, [&](std::span<char>& room) {
            finder.inflate(room);
            block.is_last = !room.empty();
        });
    }

private:
    bool is_read_anywhere() const { return !is_gzip_ && file_.size(); }

    /// `write` uses up the front of the room that it is given.
    void fill(Block& block, const auto& write) const {
        std::span<char> room;
        try {
            if (!block.buffer) {
                block.buffer = std::make_unique_for_overwrite<char[]>(block_bytes_);
            }
            room = {block.buffer.get(), block_bytes_};
            write(room);
        } catch (...) {
            block.failure = std::current_exception();
            block.is_last = true;
        }
        block.text = {block.buffer.get(), block.buffer ? block_bytes_ - room.size() : 0};
    }

    /// Unpacks into `room`, or else sets a run of bgzip's members aside.
    void take_members(Block& block, std::span<char>& room) {
        while (!room.empty()) {
            const bool is_between = !inflater_.is_inside_member();
            if (is_between && !skip_padding()) {
                block.is_last = true;
                return;
            }
            if (is_between && fits(bgzip_member(file_.peek(gzip_look_ahead)), 0)) {
                if (room.size() == block_bytes_) {
                    set_aside(block);
                }
                return;
            }
            std::string_view input = file_.peek(1);
            const std::size_t offered = input.size();
            inflater_.inflate(input, room);
            file_.consume(offered - input.size());
        }
    }

    /// Moves past the zeros with which some tools pad a member. False at the end of the file.
    bool skip_padding() {
        while (file_.peek(1).starts_with('\0')) {
            file_.consume(std::min(file_.peek(1).find_first_not_of('\0'), file_.peek(1).size()));
        }
        return !file_.peek(1).empty();
    }

    /// With room to spare, so that a full block shows a member that is larger than it says.
    bool fits(std::optional<BgzipMember> member, std::size_t taken) const {
        return member && taken + std::max(member->text_bytes, member->packed_bytes) < block_bytes_;
    }

    void set_aside(Block& block) {
        for (std::size_t taken = 0;;) {
            const std::string_view input = file_.peek(gzip_look_ahead);
            const std::optional<BgzipMember> member = bgzip_member(input);
            if (!member || !fits(member, taken)) {
                return;
            }
            block.packed += input.substr(0, member->packed_bytes);
            file_.consume(member->packed_bytes);
            taken += std::max(member->text_bytes, member->packed_bytes);
        }
    }

    static void unpack(std::string_view members, std::span<char>& room, Inflater& inflater) {
        for (bool goes_on = true; goes_on;) {
            if (room.empty()) {
                throw CorruptGzip("incorrect length check");
            }
            inflater.inflate(members, room);
            if (inflater.is_inside_member() && !room.empty()) {
                throw CorruptGzip("a member runs on into the next");
            }
            goes_on = !members.empty() || inflater.is_inside_member();
        }
    }

    StoredFile& file_;
    std::size_t block_bytes_;
    bool is_gzip_;
    Inflater inflater_;
    std::uint64_t planned_bytes_ = 0;
};

/// A ring of blocks, and the threads that keep it full.
class InputStream::ReadAhead {
public:
    ReadAhead(Source& source, const Survey& survey)
        : source_(source),
          survey_(survey),
          inflaters_(std::min(usable_cores(), most_threads)),
          ring_(2 * inflaters_.size() + 4) {}

    ~ReadAhead() {
        update([&] { is_stopped_ = true; });
        freed_.notify_all();
        begun_.notify_all();
        for (std::thread& thread : threads_) {
            thread.join();
        }
    }

    void start() {
        threads_.emplace_back([this] { begin_blocks(); });
        for (Inflater& inflater : inflaters_) {
            threads_.emplace_back([this, &inflater] { complete_blocks(inflater); });
        }
    }

    /// Waits for the next block, and takes back the one before it.
    Block& next() {
        std::unique_lock lock(mutex_);
        freed_count_ = handed_count_;
        freed_.notify_one();
        Block& block = ring_[handed_count_++ % ring_.size()];
        completed_.wait(lock, [&] { return block.is_ready; });
        block.is_ready = false;
        return block;
    }

private:
    static constexpr int most_threads = 16;

    void update(const auto& change) {
        const std::scoped_lock lock(mutex_);
        change();
    }

    void begin_blocks() {
        for (bool goes_on = true; goes_on;) {
            std::unique_lock lock(mutex_);
            freed_.wait(lock,
                        [&] { return is_stopped_ || begun_count_ < freed_count_ + ring_.size(); });
            if (is_stopped_) {
                return;
            }
            Block& block = ring_[begun_count_ % ring_.size()];
            lock.unlock();
            source_.begin(block);
            goes_on = !block.is_last;
            update([&] { ++begun_count_; });
            begun_.notify_one();
        }
    }

    void complete_blocks(Inflater& inflater) {
        // After damage an inflater is of no use, and no later block is.
        for (bool goes_on = true; goes_on;) {
            std::unique_lock lock(mutex_);
            begun_.wait(lock, [&] { return is_stopped_ || claimed_count_ < begun_count_; });
            if (is_stopped_) {
                return;
            }
            Block& block = ring_[claimed_count_++ % ring_.size()];
            lock.unlock();
            source_.complete(block, inflater);
            survey(block);
            goes_on = !block.is_last;
            update([&] { block.is_ready = true; });
            completed_.notify_one();
        }
    }

    void survey(Block& block) const {
        try {
            if (survey_) {
                survey_(block.text, block.notes);
            }
        } catch (const std::bad_alloc&) {
            block.notes.reset();
        }
    }

    Source& source_;
    const Survey& survey_;
    std::vector<Inflater> inflaters_;
    std::vector<Block> ring_;
    std::vector<std::thread> threads_;

    std::mutex mutex_;
    std::condition_variable freed_;
    std::condition_variable begun_;
    std::condition_variable completed_;
    std::size_t begun_count_ = 0;
    std::size_t claimed_count_ = 0;
    std::size_t handed_count_ = 0;
    std::size_t freed_count_ = 0;
    bool is_stopped_ = false;
};

InputStream::InputStream(const std::filesystem::path& path, std::size_t block_bytes)
    : file_(path),
      source_(std::make_unique<Source>(file_, block_bytes)),
      first_(std::make_unique<Block>()),
      block_(first_.get()) {
    Inflater inflater;
    source_->begin(*first_);
    source_->complete(*first_, inflater);
}

InputStream::~InputStream() {
    file_.abandon();
}

std::size_t InputStream::read(std::span<char> buffer) {
    while (block_used_ == block_->text.size()) {
        if (!next_block()) {
            return 0;
        }
    }
    const std::size_t count = block_->text.copy(buffer.data(), buffer.size(), block_used_);
    block_used_ += count;
    return count;
}

bool InputStream::next_block() {
    if (block_->failure) {
        try {
            std::rethrow_exception(block_->failure);
        } catch (const CorruptGzip&) {
            if (finder_ || !stored_size()) {
                throw;
            }
        }
        find_damage();
        return true;
    }
    if (block_->is_last) {
        return false;
    }
    block_start_ += std::exchange(block_used_, 0);
    if (finder_) {
        source_->make_with(*finder_, *first_);
        return true;
    }
    if (!ahead_) {
        ahead_ = std::make_unique<ReadAhead>(*source_, survey_);
        ahead_->start();
    }
    block_ = &ahead_->next();
    return true;
}

/// Starts again from the top, and goes on until it has the block that the reader has come to.
void InputStream::find_damage() {
    const std::uint64_t place = block_start_ + block_used_;
    *first_ = {.stored_end = block_->stored_end};
    block_ = first_.get();
    finder_ = std::make_unique<DamageFinder>(file_);
    for (block_start_ = 0; !block_->is_last && block_start_ + block_->text.size() <= place;) {
        block_start_ += block_->text.size();
        source_->make_with(*finder_, *block_);
    }
    block_used_ = std::min<std::uint64_t>(place - block_start_, block_->text.size());
}

std::uint64_t InputStream::stored_bytes_read() const {
    return block_->stored_end;
}

std::optional<std::string> InputStream::look_for_damage(std::size_t bytes) {
    if (!source_->is_gzip() || !stored_size()) {  // A pipe could keep us waiting.
        return std::nullopt;
    }
    try {
        const std::uint64_t end = block_start_ + block_used_ + bytes;
        do {
            block_used_ = block_->text.size();
        } while (block_start_ + block_used_ < end && next_block());
    } catch (const StreamError& error) {
        return error.what();
    }
    return std::nullopt;
}

void InputStream::survey_with(Survey survey) {
    if (!ahead_) {
        survey_ = std::move(survey);
    }
}

std::any& InputStream::notes() {
    return block_->notes;
}

}  // namespace strand::datasets
