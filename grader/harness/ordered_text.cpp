#include "grader/harness/ordered_text.hpp"

#include <fcntl.h>

#include <csignal>

namespace strand::harness {
namespace {

constexpr std::size_t area_bytes = 128 << 10;

}  // namespace

OrderedText::OrderedText(const std::string& path, std::size_t most_held_bytes)
    : file_(::open(path.c_str(), O_WRONLY | O_CLOEXEC)), most_held_bytes_(most_held_bytes) {
    // Past `ulimit -f`, a write then fails with a reason instead of ending the process.
    if (!file_ || std::signal(SIGXFSZ, SIG_IGN) == SIG_ERR) {
        throw WriteFailure(error_text());
    }
}

void OrderedText::halt() {
    const std::scoped_lock lock(mutex_);
    is_halted_ = true;
    turned_.notify_all();
}

void OrderedText::close() {
    // A network file system may not say before this that the disk is full.
    if (::close(file_.release()) != 0) {
        throw WriteFailure(error_text());
    }
}

bool OrderedText::has_turn(std::size_t number, bool waits) {
    std::unique_lock lock(mutex_);
    turned_.wait(lock, [&] { return !waits || turn_ == number || is_halted_; });
    if (is_halted_) {
        throw Halted();
    }
    return turn_ == number;
}

void OrderedText::write(std::string_view text) {
    while (!text.empty()) {
        if (const ssize_t count = ::write(file_.get(), text.data(), text.size()); count >= 0) {
            text.remove_prefix(count);
        } else if (errno != EINTR) {
            throw WriteFailure(error_text());
        }
    }
}

OrderedText::Part::Part(OrderedText& whole, std::size_t number)
    : whole_(whole), number_(number), area_(std::make_unique_for_overwrite<char[]>(area_bytes)) {
    setp(area_.get(), area_.get() + area_bytes);
}

void OrderedText::Part::finish() {
    if (!put({}, false)) {
        std::rethrow_exception(failure_);
    }
    const std::scoped_lock lock(whole_.mutex_);
    ++whole_.turn_;
    whole_.turned_.notify_all();
}

OrderedText::Part::int_type OrderedText::Part::overflow(int_type character) {
    if (!put({}, true)) {
        return traits_type::eof();
    }
    return character == traits_type::eof() ? 0 : sputc(traits_type::to_char_type(character));
}

std::streamsize OrderedText::Part::xsputn(const char* text, std::streamsize size) {
    if (size <= epptr() - pptr()) {
        return std::streambuf::xsputn(text, size);
    }
    return put({text, static_cast<std::size_t>(size)}, true) ? size : 0;
}

/// Disposes of what is in the put area, and then of `text`. A stream would swallow an exception.
bool OrderedText::Part::put(std::string_view text, bool may_hold) {
    if (failure_) {
        return false;
    }
    try {
        const std::string_view collected(pbase(), pptr());
        held_bytes_ += collected.size() + text.size();
        if (whole_.has_turn(number_, !may_hold || held_bytes_ > whole_.most_held_bytes_)) {
            for (const std::string& earlier : held_) {
                whole_.write(earlier);
            }
            held_.clear();
            whole_.write(collected);
            whole_.write(text);
        } else {
            held_.emplace_back(collected);
            held_.emplace_back(text);
        }
        setp(pbase(), epptr());
    } catch (const std::exception&) {
        failure_ = std::current_exception();
    }
    return !failure_;
}

}  // namespace strand::harness
