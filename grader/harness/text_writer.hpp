/// \file
/// For a render() that writes millions of numbers, at which a std::ostream is slow.
///
///     TextWriter text(out);
///     for (const std::uint32_t position : positions) {
///         text << position << '\n';
///     }
#pragma once

#include <bit>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <memory>
#include <ostream>
#include <string_view>
#include <utility>

namespace strand {

/// Collects text, and passes it on in large parts: the last when it is destroyed.
class TextWriter {
public:
    explicit TextWriter(std::ostream& out) : out_(out) {}
    TextWriter(const TextWriter&) = delete;
    TextWriter& operator=(const TextWriter&) = delete;
    ~TextWriter() { flush(); }

    TextWriter& operator<<(char character) {
        *next_++ = character;
        return written();
    }

    TextWriter& operator<<(std::string_view text) {
        while (!text.empty()) {
            const std::size_t count = text.copy(next_, full_ - next_);
            text.remove_prefix(count);
            next_ += count;
            written();
        }
        return *this;
    }

    /// In decimal.
    template <std::integral Number>
    TextWriter& operator<<(Number number) {
        const auto low_bits = static_cast<std::uint32_t>(number);
        next_ = std::cmp_equal(+number, low_bits)
                    ? put_digits(next_, low_bits)
                    : std::to_chars(next_, next_ + spare, +number).ptr;
        return written();
    }

private:
    static constexpr std::size_t part_bytes = 256 << 10;
    static constexpr std::size_t spare = 24;  // Room for any number, past a full part.

    /// The four digits of each number below 10,000, a byte each, the first in the lowest.
    static const std::uint32_t* table_of_digits();

    /// Has no branch on the number's length, which a processor could not foresee.
    char* put_digits(char* place, std::uint32_t number) const {
        static_assert(std::endian::native == std::endian::little);
        constexpr std::uint64_t zeros = 0x3030'3030'3030'3030;  // '0' in each byte.
        const std::uint32_t high = number / 100'000'000;
        const std::uint32_t low = number % 100'000'000;
        const int high_length = (high >= 1 ? 1 : 0) + (high >= 10 ? 1 : 0);
        const std::uint64_t high_text = (digits_[high] | zeros) >> (32 - 8 * high_length);
        std::memcpy(place, &high_text, sizeof high_text);
        place += high_length;

        const std::uint64_t digits = digits_[low / 10'000] | std::uint64_t{digits_[low % 10'000]}
                                                                 << 32;
        // The last digit always counts, and after a high part all do.
        const int leading_zeros = std::countr_zero(digits | std::uint64_t{1} << 56 | high) >> 3;
        const std::uint64_t text = (digits | zeros) >> (8 * leading_zeros);
        std::memcpy(place, &text, sizeof text);
        return place + sizeof text - leading_zeros;
    }

    TextWriter& written() {
        if (next_ >= full_) [[unlikely]] {
            flush();
        }
        return *this;
    }

    void flush() {
        out_.write(buffer_.get(), next_ - buffer_.get());
        next_ = buffer_.get();
    }

    std::ostream& out_;
    const std::uint32_t* digits_ = table_of_digits();
    std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(part_bytes + spare);
    char* next_ = buffer_.get();
    char* full_ = next_ + part_bytes;
};

}  // namespace strand
