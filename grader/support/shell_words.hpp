/// \file
/// Words for a shell: in a script, or in a command that a message tells its reader to type.
#pragma once

#include <filesystem>
#include <string>

namespace strand {

/// `word`, in quotes if a shell would change it.
std::string quoted_for_shell(const std::string& word);

/// A path, from the current folder where that is shorter.
std::string as_argument(const std::filesystem::path& path);

/// What starts this program from the current folder: `strand`, `./strand` or its path.
std::string strand_as_typed();

}  // namespace strand
