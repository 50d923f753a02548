/// \file
/// What this machine has.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace strand {

/// Of the compiler that builds submissions now, which may not be the one that built Strand.
std::string compiler_version();

std::string cpu_name();

/// What decides the meaning of -march=native.
std::string cpu_features();

/// The folder above a program's `bin`.
std::filesystem::path prefix_of(const std::filesystem::path& program);

/// The folders of the shared libraries that these programs or libraries load. Cluster modules
/// keep each in a prefix of its own, which a sandbox must let in.
std::vector<std::filesystem::path> library_folders(const std::vector<std::filesystem::path>& files);

/// All folders that the C++ compiler and its helpers need.
std::vector<std::filesystem::path> compiler_folders();

/// What a tool prints when it is asked `command`, such as its version. The answer is kept until
/// a file that it names or a search path changes. Throws MachineError if it fails.
std::string ask_tool(const std::vector<std::string>& command);

}  // namespace strand
