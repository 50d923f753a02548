/// \file
/// One text file whose numbered parts are written by several threads at once.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <memory>
#include <mutex>
#include <streambuf>
#include <string>
#include <vector>

#include "grader/support/descriptor.hpp"

namespace strand::harness {

/// The file did not take the text. what() is the system's reason.
class WriteFailure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Thrown at a thread whose work is no longer wanted.
struct Halted : std::exception {};

class OrderedText {
public:
    /// A part holds about `most_held_bytes` at most, and then waits for those before it.
    OrderedText(const std::string& path, std::size_t most_held_bytes);

    /// Parts that wait, or come to wait, throw Halted.
    void halt();
    /// After the last part. Throws WriteFailure.
    void close();

    /// The buffer of a stream that writes part `number`, from 0. While it is that part's turn, the
    /// text goes straight to the file.
    class Part final : public std::streambuf {
    public:
        Part(OrderedText& whole, std::size_t number);

        /// Writes the rest, and passes the turn on. Throws what made the stream fail, if it did.
        void finish();

    private:
        int_type overflow(int_type character) override;
        std::streamsize xsputn(const char* text, std::streamsize size) override;
        bool put(std::string_view text, bool may_hold);

        OrderedText& whole_;
        std::size_t number_;
        std::unique_ptr<char[]> area_;
        std::vector<std::string> held_;
        std::size_t held_bytes_ = 0;
        std::exception_ptr failure_;
    };

private:
    bool has_turn(std::size_t number, bool waits);
    void write(std::string_view text);

    Descriptor file_;
    std::size_t most_held_bytes_;
    std::mutex mutex_;
    std::condition_variable turned_;
    std::size_t turn_ = 0;
    bool is_halted_ = false;
};

}  // namespace strand::harness
