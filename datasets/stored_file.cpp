#include "datasets/stored_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <cstring>

namespace strand::datasets {
namespace {

[[noreturn]] void fail_to_read() {
    throw StreamError("cannot read the file (" + error_text() + ")");
}

}  // namespace

StoredFile::StoredFile(const std::filesystem::path& path)
    : file_(::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    struct stat status = {};
    if (!file_ || ::fstat(file_.get(), &status) != 0) {
        throw StreamError("cannot open the file (" + error_text() + "); check the path");
    }
    if (S_ISDIR(status.st_mode)) {
        throw StreamError("this is a folder; name a file inside it");
    }
    if (S_ISREG(status.st_mode)) {
        size_ = status.st_size;
    } else if (S_ISFIFO(status.st_mode)) {
        // Only a hint: with a small pipe, its two ends wake each other more often.
        static_cast<void>(::fcntl(file_.get(), F_SETPIPE_SZ, static_cast<int>(most_peeked)));
    }
}

std::string_view StoredFile::peek(std::size_t count) {
    if (unread_.size() < count && !has_ended_) {
        const std::span buffer(buffer_.get(), most_peeked);
        std::memmove(buffer.data(), unread_.data(), unread_.size());
        unread_ = {buffer.data(), unread_.size()};
        while (unread_.size() < count && !has_ended_) {
            unread_ = {buffer.data(), unread_.size() + read_some(buffer.subspan(unread_.size()))};
        }
    }
    return unread_;
}

void StoredFile::consume(std::size_t count) {
    unread_.remove_prefix(count);
    position_ += count;
}

std::size_t StoredFile::read(std::span<char> buffer) {
    std::size_t filled = unread_.copy(buffer.data(), buffer.size());
    unread_.remove_prefix(filled);
    while (filled < buffer.size() && !has_ended_) {
        filled += read_some(buffer.subspan(filled));
    }
    position_ += filled;
    return filled;
}

std::size_t StoredFile::read_at(std::uint64_t offset, std::span<char> buffer) const {
    std::size_t filled = 0;
    for (ssize_t count = -1; filled < buffer.size() && count != 0;) {
        count = ::pread(file_.get(), &buffer[filled], buffer.size() - filled,
                        static_cast<off_t>(offset + filled));
        if (count < 0 && errno != EINTR) {
            fail_to_read();
        }
        filled += count > 0 ? count : 0;
    }
    return filled;
}

std::size_t StoredFile::read_some(std::span<char> buffer) {
    constexpr int milliseconds_between_looks = 50;
    while (!is_abandoned_) {
        pollfd wanted = {file_.get(), POLLIN, 0};
        const int ready = size_ ? 1 : ::poll(&wanted, 1, milliseconds_between_looks);
        if (ready == 0) {
            continue;
        }
        const ssize_t count = ready < 0 ? ready : ::read(file_.get(), buffer.data(), buffer.size());
        if (count >= 0) {
            has_ended_ = count == 0;
            return count;
        }
        if (errno != EINTR) {
            fail_to_read();
        }
    }
    has_ended_ = true;
    return 0;
}

}  // namespace strand::datasets
