#pragma once

/// \file
/// The members of a gzip file (RFC 1952). For InputStream's own use.

#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "datasets/stored_file.hpp"

namespace strand::datasets {

inline constexpr std::string_view gzip_magic = "\x1f\x8b";

/// Enough of a file to hold any real header, or a member of bgzip and the next one's header.
inline constexpr std::size_t gzip_look_ahead = 128 << 10;

/// Damage other than a cut.
class CorruptGzip : public StreamError {
public:
    explicit CorruptGzip(const std::string& sign);
};

/// Unpacks one member after another, with ISA-L. Damage is a StreamError. Of corrupt data it
/// may withhold the last 64 KiB that are sound.
class Inflater {
public:
    bool is_inside_member() const { return is_inside_member_; }

    /// Uses up the fronts of `input` and `output`, until either or the member ends. Between
    /// members, `input` must hold gzip_look_ahead bytes, or all that is left. Inside one, it is
    /// empty only if nothing is left. `output` is never empty.
    void inflate(std::string_view& input, std::span<char>& output);

private:
    inflate_state state_ = {};
    bool is_inside_member_ = false;
};

/// Unpacks a file again with zlib, which takes three times as long, but delivers every sound byte
/// and says just what is wrong after it. Its gzread() would take a damaged second member for
/// trailing garbage, and silently drop the rest of the file.
class DamageFinder {
public:
    /// Not for a pipe.
    explicit DamageFinder(const StoredFile& file);
    ~DamageFinder();
    DamageFinder(const DamageFinder&) = delete;
    DamageFinder& operator=(const DamageFinder&) = delete;

    /// Uses up `output`, unless the file ends first.
    void inflate(std::span<char>& output);

private:
    bool has_input();

    const StoredFile& file_;
    std::uint64_t position_ = 0;
    std::string input_ = std::string(gzip_look_ahead, '\0');
    z_stream stream_ = {};
    bool is_inside_member_ = false;
};

/// The sizes of a member that bgzip wrote. They let a reader pass it by without unpacking it.
struct BgzipMember {
    std::size_t packed_bytes;
    std::size_t text_bytes;
};

/// The member at the front of `input`, if it is bgzip's, and another such starts where it says
/// that it ends. No checksum covers that claim.
std::optional<BgzipMember> bgzip_member(std::string_view input);

}  // namespace strand::datasets
