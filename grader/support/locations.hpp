/// \file
/// Where Strand finds its own parts.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace strand {

/// The value of an environment variable. One that is empty counts as not set.
std::optional<std::string> environment_variable(const char* name);

/// The folder of helper programs (`bin`), libraries (`lib`) and headers (`include`) that
/// submissions are built with. It lies beside the `strand` program, or holds the running helper.
std::filesystem::path runtime_directory();

/// The folder that `make` was run in, if this program runs where it was built.
inline std::filesystem::path source_of_build() {
    return runtime_directory().parent_path().parent_path();
}

/// A program in the runtime's `bin`. Throws MachineError if it has not been built.
std::filesystem::path helper_program(const std::string& name);

/// Where an installation keeps its course and Strand's sources, from its prefix.
inline constexpr const char* installed_data = "share/strand";

/// That folder of this program's own installation. Nothing if it runs where it was built.
std::optional<std::filesystem::path> installed_course();

/// Where built drivers, judges, references and precompiled headers are kept: `STRAND_CACHE` if
/// set, else `cache` in the build folder if that is writable, else the user's cache folder.
std::filesystem::path cache_directory();

/// The C++ compiler that built Strand, and so can link with its libraries.
std::filesystem::path host_compiler();

/// If `compiler` is in a conda environment, adds that environment's programs to the end of `PATH`.
/// Nobody activates the one that the set-up makes. Call this before a second thread starts.
void reach_conda_programs(const std::filesystem::path& compiler = host_compiler());

}  // namespace strand
