#include "datasets/gzip.hpp"

#include <isa-l/crc.h>

#include <algorithm>
#include <cstdint>
#include <new>

namespace strand::datasets {
namespace {

[[noreturn]] void refuse_truncated() {
    throw StreamError("the gzip data is truncated; copy or download the file again");
}

std::size_t little_endian(std::string_view bytes) {
    std::size_t number = 0;
    for (std::size_t index = 0; index < bytes.size(); ++index) {
        number |= std::size_t{static_cast<unsigned char>(bytes[index])} << (8 * index);
    }
    return number;
}

/// Checks a member's header, and returns what follows it. ISA-L 2.30 can do this too, but loses its
/// place in a header that comes in parts, and takes a few stray bytes for the start of one.
std::string_view after_header(std::string_view input) {
    enum Flag { checksum = 2, extra = 4, name = 8, comment = 16, reserved = 0xe0 };
    constexpr char deflate_method = 8;
    std::string_view rest = input;
    const auto take = [&](std::size_t count) {
        if (count > rest.size() && input.size() >= gzip_look_ahead) {
            throw CorruptGzip("endless header");
        }
        if (count > rest.size()) {
            refuse_truncated();
        }
        rest.remove_prefix(count);
        return input.substr(input.size() - rest.size() - count, count);
    };
    if (take(2) != gzip_magic) {
        throw CorruptGzip("incorrect header check");
    }
    const std::string_view method_and_flags = take(2);
    const std::size_t flags = little_endian(method_and_flags.substr(1));
    if (method_and_flags.front() != deflate_method) {
        throw CorruptGzip("unknown compression method");
    }
    if ((flags & reserved) != 0) {
        throw CorruptGzip("unknown header flags set");
    }
    take(6);  // When and where it was made.
    take((flags & extra) != 0 ? little_endian(take(2)) : 0);
    for (const Flag text : {name, comment}) {
        take((flags & text) != 0 ? std::min(rest.find('\0'), rest.size()) + 1 : 0);
    }
    if ((flags & checksum) != 0) {
        const auto sum = static_cast<std::uint16_t>(crc32_gzip_refl(
            0, reinterpret_cast<const unsigned char*>(input.data()), input.size() - rest.size()));
        if (little_endian(take(2)) != sum) {
            throw CorruptGzip("header crc mismatch");
        }
    }
    return rest;
}

constexpr std::size_t bgzip_header_bytes = 18;

/// Deflated, with one extra field, which is "BC" and two bytes.
bool starts_with_bgzip_header(std::string_view input) {
    using namespace std::string_view_literals;
    return input.size() >= bgzip_header_bytes && input.starts_with("\x1f\x8b\x08\x04") &&
           input.substr(10).starts_with("\6\0BC\2\0"sv);
}

}  // namespace

CorruptGzip::CorruptGzip(const std::string& sign)
    : StreamError("the gzip data is corrupt (" + sign + "); copy or download the file again") {}

void Inflater::inflate(std::string_view& input, std::span<char>& output) {
    const bool input_has_ended = input.empty();
    if (!is_inside_member_) {
        input = after_header(input);
        isal_inflate_init(&state_);
        state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
    }
    // ISA-L only reads its input, but does not say so.
    state_.next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(input.data()));
    state_.avail_in = input.size();
    state_.next_out = reinterpret_cast<std::uint8_t*>(output.data());
    state_.avail_out = output.size();
    const int status = isal_inflate(&state_);
    input.remove_prefix(input.size() - state_.avail_in);
    output = output.last(state_.avail_out);
    if (status != ISAL_DECOMP_OK) {
        throw CorruptGzip(status == ISAL_INCORRECT_CHECKSUM ? "incorrect data check"
                                                            : "invalid code");
    }
    is_inside_member_ = state_.block_state != ISAL_BLOCK_FINISH;
    if (is_inside_member_ && input_has_ended && !output.empty()) {
        refuse_truncated();
    }
}

DamageFinder::DamageFinder(const StoredFile& file) : file_(file) {
    constexpr int gzip_window_bits = 16 + MAX_WBITS;  // The 16 selects the gzip wrapper.
    if (inflateInit2(&stream_, gzip_window_bits) != Z_OK) {
        throw std::bad_alloc();
    }
}

DamageFinder::~DamageFinder() {
    inflateEnd(&stream_);
}

bool DamageFinder::has_input() {
    if (stream_.avail_in == 0) {
        stream_.next_in = reinterpret_cast<Bytef*>(input_.data());
        stream_.avail_in = file_.read_at(position_, input_);
        position_ += stream_.avail_in;
    }
    return stream_.avail_in > 0;
}

void DamageFinder::inflate(std::span<char>& output) {
    while (!output.empty() && (has_input() || is_inside_member_)) {
        if (!is_inside_member_ && *stream_.next_in == 0) {  // Padding.
            ++stream_.next_in;
            --stream_.avail_in;
            continue;
        }
        stream_.next_out = reinterpret_cast<Bytef*>(output.data());
        stream_.avail_out = output.size();
        int status = ::inflate(&stream_, Z_NO_FLUSH);
        output = output.last(stream_.avail_out);
        is_inside_member_ = status != Z_STREAM_END;
        status = is_inside_member_ ? status : inflateReset(&stream_);
        if (status == Z_MEM_ERROR) {
            throw std::bad_alloc();
        }
        if (status == Z_BUF_ERROR) {
            refuse_truncated();
        }
        if (status != Z_OK) {
            throw CorruptGzip(stream_.msg != nullptr ? stream_.msg : zError(status));
        }
    }
}

std::optional<BgzipMember> bgzip_member(std::string_view input) {
    constexpr std::size_t most_text_bytes = 64 << 10;
    if (!starts_with_bgzip_header(input)) {
        return std::nullopt;
    }
    const std::size_t packed = little_endian(input.substr(bgzip_header_bytes - 2, 2)) + 1;
    if (packed <= bgzip_header_bytes || packed > input.size() ||
        !starts_with_bgzip_header(input.substr(packed))) {
        return std::nullopt;
    }
    const std::size_t text = little_endian(input.substr(packed - 4, 4));
    return text <= most_text_bytes ? std::optional(BgzipMember{packed, text}) : std::nullopt;
}

}  // namespace strand::datasets
