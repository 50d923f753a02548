#include "grader/core/toolchain/editor.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "grader/core/toolchain/commands.hpp"
#include "grader/support/files.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/text.hpp"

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

Arguments editor_flags(const Assignment& assignment) {
    Arguments flags = submission_compiler(Flavour::debug, assignment.uses) +
                      Arguments{"-I", assignment.folder(), "-I", assignment.folder().parent_path()};
    // g++ has no such warning, and a skeleton's members are unused until its TODOs are done.
    flags.emplace_back("-Wno-unused-private-field");
    if (!assignment.uses.cuda) {
        return flags + Arguments{"-xc++"};
    }
    // This comes first, as MPI's folder may hold a Thrust that would hide the simulator's headers.
    flags.insert(flags.begin() + 1,
                 "-isystem" + (runtime_directory() / "include" / "cuda_sim").string());
    const std::string cuda_flags = read_file(runtime_directory() / "lib" / "sim_lint_flags.txt");
    for (const std::string_view flag : split(cuda_flags, '\n')) {
        flags.emplace_back(flag);
    }
    return flags;
}

}  // namespace

std::string compile_commands(const Assignment& assignment) {
    const std::set<fs::path> extensions = {".cpp", ".cu", ".cuh", ".h", ".hpp"};
    const fs::path folder = assignment.skeleton().parent_path();
    std::set<fs::path> files = {assignment.skeleton()};
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (extensions.contains(entry.path().extension())) {
            files.insert(entry.path());
        }
    }
    std::string flags;
    for (const std::string& flag : editor_flags(assignment)) {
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
