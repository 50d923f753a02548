#include "datasets/line_reader.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "datasets/input_stream.hpp"
#include "grader/support/errors.hpp"
#include "grader/support/text.hpp"

namespace strand::datasets {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t refill_bytes = 128 << 10;  // Small enough to be parsed from the cache.
constexpr std::size_t damage_search_bytes = 64 << 20;
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

/// Bytes that mark a file which people mistake for one that we read.
struct Signature {
    std::size_t offset;
    std::string_view bytes;
    std::string_view cause;
};

constexpr std::string_view utf16_cause = "the file is UTF-16 text; save it as UTF-8";

constexpr std::array signatures{
    Signature{0, "\xff\xfe", utf16_cause},
    Signature{0, "\xfe\xff", utf16_cause},
    Signature{4, "1AY&SY", "the file is compressed with bzip2; unpack it with bunzip2"},
    Signature{0, "\xfd\x37zXZ", "the file is compressed with xz; unpack it with unxz"},
    Signature{0, "\x28\xb5\x2f\xfd", "the file is compressed with zstd; unpack it with unzstd"},
    Signature{0, "\x1f\x8b", "the file is compressed with gzip twice; unpack it once with gunzip"},
    Signature{0, "PK\x03\x04",
              "the file is a zip archive or a spreadsheet; unpack it, or save it as text"},
    Signature{257, "ustar\0"sv, "the file is a tar archive; unpack it and name a file inside"},
    Signature{257, "ustar  \0"sv, "the file is a tar archive; unpack it and name a file inside"},
    Signature{0, "BAM\x01", "the file is BAM; convert it with `samtools fastq`"},
    Signature{0, "CRAM\x03", "the file is CRAM; convert it with `samtools fastq`"},
};

/// Says why a file that starts with `head` is not text, if it is not.
std::optional<std::string_view> why_not_text(std::string_view head) {
    for (const auto& [offset, bytes, cause] : signatures) {
        if (offset < head.size() && head.substr(offset).starts_with(bytes)) {
            return cause;
        }
    }
    const std::size_t first_zero = head.find('\0');
    if (first_zero == std::string_view::npos || first_zero > head.find_first_of("\r\n")) {
        return std::nullopt;
    }
    // Without its byte-order mark, UTF-16 shows as a zero in every other byte.
    const bool alternates = head.size() >= 4 && (head[0] == 0) != (head[1] == 0) &&
                            head[first_zero % 2 + 2] == 0 && head[3 - first_zero % 2] != 0;
    return alternates ? utf16_cause : "the file holds binary data; give a text file, plain or gzip";
}

std::string too_large(std::uint64_t limit) {
    return fmt::format("the file is larger than the limit of {} GB; split it",
                       limit / 1'000'000'000);
}

}  // namespace

LineReader::LineReader(std::filesystem::path path, std::size_t max_line_bytes)
    : LineReader(std::move(path), max_line_bytes, max_file_bytes, InputStream::usual_block_bytes) {}

LineReader::LineReader(std::filesystem::path path, std::size_t max_line_bytes,
                       std::uint64_t file_limit, std::size_t block_bytes)
    : path_(std::move(path)), max_line_bytes_(max_line_bytes), file_limit_(file_limit) {
    try {
        stream_ = std::make_unique<InputStream>(path_, block_bytes);
    } catch (const StreamError& error) {
        throw InputError(fmt::format("{}: {}", path_.string(), error.what()));
    }
    if (stream_->stored_size().value_or(0) > file_limit_) {
        throw InputError(fmt::format("{}: {}", path_.string(), too_large(file_limit_)));
    }
    refill();
    if (const auto cause = why_not_text(buffer_)) {
        throw_error(1, *cause);
    }
}

LineReader::~LineReader() = default;

std::optional<std::string_view> LineReader::next_line() {
    const std::optional<Piece> piece = next_piece();
    if (!piece) {
        return std::nullopt;
    }
    if (!piece->ends_line) {
        fail(fmt::format("the line is longer than the limit of {}",
                         counted(max_line_bytes_, "byte")));
    }
    return piece->text;
}

std::optional<LineReader::Piece> LineReader::next_piece() {
    if (std::exchange(after_cr_, false) && (begin_ < buffer_.size() || refill()) &&
        buffer_[begin_] == '\n') {
        ++begin_;
    }
    do {
        const std::size_t end = find_line_end();
        if (end - begin_ > max_line_bytes_) {
            return take(begin_ + max_line_bytes_, false);
        }
        if (end < buffer_.size()) {
            const Piece piece = take(end, true);
            after_cr_ = buffer_[begin_++] == '\r';
            return piece;
        }
    } while (refill());
    if (begin_ == buffer_.size()) {
        return std::nullopt;
    }
    return take(buffer_.size(), true);
}

void LineReader::skip_lines(std::uint64_t count, std::uint64_t place) {
    stream_->seek(place);
    bytes_read_ = place;
    line_number_ += count - 1;
    buffer_.clear();
    begin_ = next_lf_ = next_cr_ = 0;
    after_cr_ = false;
}

void LineReader::fail(std::string_view cause) {
    fail_at(line_number_, cause);
}

void LineReader::fail_at(std::uint64_t line, std::string_view cause) {
    // Damaged gzip decodes to nonsense long before the checksum at its end shows the true cause.
    if (const auto damage = stream_->look_for_damage(damage_search_bytes)) {
        throw_error(line, fmt::format("{}. Also, {}", cause, *damage));
    }
    throw_error(line, cause);
}

/// Drops what was delivered and reads more. False at the end of the file.
bool LineReader::refill() {
    buffer_.erase(0, begin_);
    next_lf_ -= std::min(next_lf_, begin_);
    next_cr_ -= std::min(next_cr_, begin_);
    begin_ = 0;

    const std::size_t kept = buffer_.size();
    buffer_.resize(kept + refill_bytes);
    try {
        buffer_.resize(kept + stream_->read(std::span(buffer_).subspan(kept)));
    } catch (const StreamError& error) {
        throw_error(upcoming_line(), error.what());
    }
    bytes_read_ += buffer_.size() - kept;
    if (bytes_read_ > file_limit_) {
        throw_error(upcoming_line(), too_large(file_limit_));
    }
    return buffer_.size() > kept;
}

std::size_t LineReader::find(char wanted, std::size_t from) const {
    return std::min(std::string_view(buffer_).find(wanted, std::max(from, begin_)), buffer_.size());
}

/// Where the current line ends, or the buffer's size if it goes on.
std::size_t LineReader::find_line_end() {
    next_lf_ = find('\n', next_lf_);
    next_cr_ = find('\r', next_cr_);
    return std::min(next_lf_, next_cr_);
}

LineReader::Piece LineReader::take(std::size_t end, bool ends_line) {
    std::string_view text = std::string_view(buffer_).substr(begin_, end - begin_);
    // On any line, because files joined with `cat` keep their marks.
    if (!inside_line_ && text.starts_with(byte_order_mark)) {
        text.remove_prefix(byte_order_mark.size());
    }
    line_start_ = inside_line_ ? line_start_ : bytes_read_ - buffer_.size() + begin_;
    line_number_ = upcoming_line();
    inside_line_ = !ends_line;
    begin_ = end;
    return {text, ends_line};
}

void LineReader::throw_error(std::uint64_t line, std::string_view cause) const {
    throw InputError(fmt::format("{}:{}: {}", path_.string(), line, cause));
}

}  // namespace strand::datasets
