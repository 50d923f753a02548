#pragma once

/// \file
/// Input files for the readers' tests.

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

#include <zlib.h>

#include "grader/support/errors.hpp"
#include "grader/support/files.hpp"

namespace strand::testing {

/// A temporary file called "input".
class InputFile {
public:
    explicit InputFile(std::string_view contents) { write_file(path(), contents); }

    std::filesystem::path path() const { return folder_.path() / "input"; }

private:
    TemporaryDirectory folder_;
};

/// `text` as one gzip member. Level 0 stores it unchanged between the header and the checksum.
inline std::string gzip(std::string_view text, int level = 1) {
    const InputFile scratch("");
    gzFile file = gzopen(scratch.path().c_str(), ("wb" + std::to_string(level)).c_str());
    const std::size_t written = gzfwrite(text.data(), 1, text.size(), file);
    if (gzclose(file) != Z_OK || written != text.size()) {
        throw std::runtime_error("cannot write a gzip file");
    }
    return read_file(scratch.path());
}

/// `text` as bgzip writes it: members of `member_bytes` each that give their size, and an empty
/// one.
inline std::string bgzip(std::string_view text, std::size_t member_bytes) {
    using namespace std::string_literals;
    constexpr std::size_t plain_header_bytes = 10;
    std::string members;
    for (bool goes_on = true; goes_on; text.remove_prefix(std::min(member_bytes, text.size()))) {
        goes_on = !text.empty();
        const std::string body = gzip(text.substr(0, member_bytes)).substr(plain_header_bytes);
        const std::size_t last = 17 + body.size();
        members += "\x1f\x8b\x08\x04\0\0\0\0\0\xff\6\0BC\2\0"s + static_cast<char>(last) +
                   static_cast<char>(last >> 8) + body;
    }
    return members;
}

/// The message of the InputError that `read(path)` throws, with the path's folder left out.
template <typename Reader>
std::string refusal(const std::filesystem::path& path, Reader read) {
    try {
        read(path);
    } catch (const InputError& error) {
        const std::string folder = path.parent_path().string() + "/";
        const std::string message = error.what();
        return message.starts_with(folder) ? message.substr(folder.size()) : message;
    }
    return "(accepted)";
}

}  // namespace strand::testing
