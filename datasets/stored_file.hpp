#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string_view>

#include "grader/support/descriptor.hpp"

namespace strand::datasets {

/// Why a file's bytes cannot be had. LineReader adds the file's name and the line.
class StreamError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The bytes of a file or pipe as they are stored. Failures are StreamError.
class StoredFile {
public:
    static constexpr std::size_t most_peeked = 1 << 20;

    explicit StoredFile(const std::filesystem::path& path);

    /// Nothing for a pipe.
    std::optional<std::uint64_t> size() const { return size_; }
    /// How many bytes have been consumed or read.
    std::uint64_t position() const { return position_; }

    /// The next bytes, which stay unread: at least `count`, unless the file ends first.
    std::string_view peek(std::size_t count);
    /// Moves past that many of the peeked bytes.
    void consume(std::size_t count);
    /// Fills `buffer`, unless the file ends first. Returns the count.
    std::size_t read(std::span<char> buffer);
    /// The same at any place, and from any thread. Not for a pipe.
    std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const;

    /// From any thread: a wait for a silent pipe ends as if that had closed.
    void abandon() { is_abandoned_ = true; }

private:
    std::size_t read_some(std::span<char> buffer);

    Descriptor file_;
    std::optional<std::uint64_t> size_;
    std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(most_peeked);
    std::string_view unread_ = {buffer_.get(), 0};
    std::uint64_t position_ = 0;
    bool has_ended_ = false;
    std::atomic<bool> is_abandoned_ = false;
};

}  // namespace strand::datasets
