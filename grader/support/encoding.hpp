/// \file
/// Text that comes from other people's computers.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace strand {

/// The contents of a text file, in UTF-8 if its byte order mark says UTF-16. Throws InputError as
/// read_file() does, and for UTF-16 that is damaged.
std::string read_text_file(const std::filesystem::path& path, std::size_t limit);

/// A name or a remark, fit for a terminal or a cell. Each control character becomes a space, and
/// each byte that is not UTF-8 becomes U+FFFD.
std::string one_line(std::string_view bytes);

}  // namespace strand
