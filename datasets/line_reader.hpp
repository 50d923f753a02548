#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace strand::datasets {

class InputStream;

/// Streams the lines of a text file or pipe, plain or gzip, whatever its name.
///
///     LineReader lines(path);
///     while (const auto line = lines.next_line()) {
///         if (line->starts_with('#')) {
///             lines.fail("comments are not allowed; delete this line");
///         }
///     }
///
/// A line ends at LF, CRLF, a lone CR or the end of the file. Neither that ending nor a UTF-8
/// byte-order mark is part of it. Blank lines are delivered, and nothing is trimmed.
/// Whatever is wrong with the file is thrown as an InputError: "FILE:LINE: cause".
class LineReader {
public:
    /// The default limit on a line that is read whole.
    static constexpr std::size_t default_max_line_bytes = std::size_t{16} << 20;
    /// The limit on a file's text, after decompression.
    static constexpr std::uint64_t max_file_bytes = 32'000'000'000;

    /// A whole line, or part of one that is longer than the limit.
    struct Piece {
        std::string_view text;
        bool ends_line = true;
    };

    /// Opens the file, and refuses it if it is not text (an archive, BAM, UTF-16, ...).
    explicit LineReader(std::filesystem::path path,
                        std::size_t max_line_bytes = default_max_line_bytes);
    /// The same with another limit on the file, and a size for the stream's blocks.
    LineReader(std::filesystem::path path, std::size_t max_line_bytes, std::uint64_t file_limit,
               std::size_t block_bytes);
    ~LineReader();

    /// The next line, valid until the next read; nothing at the end of the file.
    /// A line longer than the limit is an error.
    std::optional<std::string_view> next_line();

    /// Like next_line(), but a line longer than the limit comes in pieces, so that a chromosome
    /// on one line needs no buffer of its size. A line's last piece always has `ends_line`.
    std::optional<Piece> next_piece();

    /// The number, from 1, of the line last delivered.
    std::uint64_t line_number() const { return line_number_; }
    const std::filesystem::path& path() const { return path_; }

    /// For a reader that has the stream's blocks surveyed.
    InputStream& stream() { return *stream_; }
    /// Where the line last delivered starts in the text.
    std::uint64_t line_start() const { return line_start_; }
    /// Passes over `count` lines, from that one on. They end at `place` in the stream's block.
    void skip_lines(std::uint64_t count, std::uint64_t place);

    /// Throws an InputError that blames the line last delivered.
    [[noreturn]] void fail(std::string_view cause);
    /// Throws an InputError that blames an earlier line.
    [[noreturn]] void fail_at(std::uint64_t line, std::string_view cause);

private:
    bool refill();
    std::size_t find(char wanted, std::size_t from) const;
    std::size_t find_line_end();
    Piece take(std::size_t end, bool ends_line);
    std::uint64_t upcoming_line() const { return line_number_ + (inside_line_ ? 0 : 1); }
    [[noreturn]] void throw_error(std::uint64_t line, std::string_view cause) const;

    std::filesystem::path path_;
    std::size_t max_line_bytes_;
    std::uint64_t file_limit_;
    std::unique_ptr<InputStream> stream_;

    std::string buffer_;
    std::size_t begin_ = 0;  // The first byte not yet delivered.
    // No LF, and no CR, lies between begin_ and these; so each byte is searched once for each.
    std::size_t next_lf_ = 0;
    std::size_t next_cr_ = 0;

    std::uint64_t bytes_read_ = 0;
    std::uint64_t line_number_ = 0;
    std::uint64_t line_start_ = 0;
    bool inside_line_ = false;
    bool after_cr_ = false;
};

}  // namespace strand::datasets
