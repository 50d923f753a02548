#include "grader/core/toolchain/editor.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "grader/core/toolchain/commands.hpp"

namespace strand {
namespace {

/// Three keys do not justify the seconds that a JSON library adds to the first build.
std::string json_string(const std::string& text) {
    std::string quoted = "\"";
    for (const unsigned char byte : text) {
        quoted += byte < ' ' || byte == '"' || byte == '\\'
                      ? fmt::format("\\u{:04x}", byte)
                      : std::string(1, static_cast<char>(byte));
    }
    return quoted + '"';
}

Arguments editor_flags(const Assignment& assignment, const Plan& plan) {
    // A technology's own headers come first, as another's folder may hold some of the same name.
    // g++ has no warning of unused members, and a skeleton's are unused until its TODOs are done.
    return host_build(Role::debug).compiler + plan.editor_flags() + plan.flags + plan.host_flags +
           Arguments{"-I", assignment.folder(), "-I", assignment.folder().parent_path(),
                     "-Wno-unused-private-field"};
}

}  // namespace

std::string compile_commands(const Assignment& assignment, const Plan& plan) {
    const std::set<fs::path> extensions = {".cpp", ".cu", ".cuh", ".h", ".hpp"};
    const fs::path folder = assignment.skeleton().parent_path();
    std::set<fs::path> files = {assignment.skeleton()};
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (extensions.contains(entry.path().extension())) {
            files.insert(entry.path());
        }
    }
    std::string flags;
    for (const std::string& flag : editor_flags(assignment, plan)) {
        flags += json_string(flag) + ", ";
    }
    std::vector<std::string> entries;
    entries.reserve(files.size());
    for (const fs::path& file : files) {
        entries.push_back(
            fmt::format(R"({{"directory": {0}, "file": {1}, "arguments": [{2}"-c", {1}]}})",
                        json_string(folder), json_string(file), flags));
    }
    return fmt::format("[\n{}\n]\n", fmt::join(entries, ",\n"));
}

}  // namespace strand
