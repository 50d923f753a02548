#include "grader/core/toolchain/trusted.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <semaphore>

#include "grader/core/toolchain/cache.hpp"
#include "grader/core/toolchain/commands.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/parallel.hpp"
#include "grader/support/progress.hpp"
#include "grader/support/resources.hpp"
#include "grader/support/shell_words.hpp"

namespace strand {
namespace {

std::counting_semaphore<>& free_slots() {
    constexpr std::size_t usual_bytes = std::size_t{768} << 20;
    static std::counting_semaphore<> slots(static_cast<std::ptrdiff_t>(
        std::clamp<std::size_t>(usable_memory_bytes() / usual_bytes, 1, usable_cores() + 1)));
    return slots;
}

}  // namespace

CompilerSlot::CompilerSlot() {
    free_slots().acquire();
}

CompilerSlot::~CompilerSlot() {
    free_slots().release();
}

void run_trusted(const Arguments& command, const std::string& what) {
    const CompilerSlot slot;
    progress(fmt::format("building {} (once)", what));
    if (const Completed result = run({command, "", {"LC_ALL=C"}}); !result.succeeded()) {
        const char* const hint =
            mentions(result.output, "undefined reference")
                ? " If you are writing the assignment, name each library that it calls in "
                  "`libraries` under [build] in assignment.toml."
                : "";
        throw MachineError(
            fmt::format("cannot build {}. The fault lies with the course or this "
                        "machine, not with the solution: run `make`, then `{} doctor`.{}\n{}{}",
                        what, strand_as_typed(), hint, excerpt(result.output, 4000),
                        was_killed(result.status) ? "Killed" : ""));
    }
}

std::vector<fs::path> include_path(const Assignment& assignment) {
    std::vector<fs::path> folders = grading_include_path(assignment);
    folders.push_back(runtime_directory() / "include");
    return folders;
}

std::string sources_fingerprint(const Assignment& assignment, const fs::path& source) {
    // Without the course's own path, so that a copy of it can use the same cache.
    FileSet files;
    for (auto& [path, contents] : with_includes(source, include_path(assignment))) {
        const bool is_assignments = is_within(path, assignment.folder().parent_path());
        files[is_assignments ? path.lexically_relative(assignment.course_root) : path] =
            std::move(contents);
    }
    return fingerprint(files);
}

std::string trusted_object(const Assignment& assignment, const fs::path& source,
                           const Arguments& compiler, const std::vector<fs::path>& stamped) {
    const auto compile = [&](const fs::path& folder) {
        Arguments command = compiler;
        for (const fs::path& headers : grading_include_path(assignment)) {
            command += {"-I", headers};
        }
        run_trusted(command + Arguments{"-c", source, "-o", folder / "own.o"},
                    (source.parent_path().filename() / source.filename()).string());
        make_readable(folder);
    };
    // The include path is left out, so that a source shared by assignments is compiled once.
    const std::string recipe =
        toolchain_stamp(compiler, stamped) + sources_fingerprint(assignment, source);
    return cached("objects", recipe, compile) / "own.o";
}

fs::path trusted_program(const Assignment& assignment, const std::vector<fs::path>& sources,
                         const Arguments& libraries, const std::string& what) {
    // Only where headers and libraries are: a judge's arithmetic must not follow a solution's
    // flags.
    Arguments paths = assignment.flags;
    std::erase_if(paths, [](const std::string& flag) {
        return !flag.starts_with("-I/") && !flag.starts_with("-L/") && !flag.starts_with("-Wl,");
    });
    Arguments objects(sources.size());
    for_each_index(sources.size(), sources.size(), [&](std::size_t i) {
        objects[i] = trusted_object(assignment, sources[i], judge_compiler() + paths);
    });
    Arguments command = link_judge(objects) + paths;
    for (const std::string& library : libraries) {
        command.push_back("-l" + library);
    }
    const auto link = [&](const fs::path& folder) {
        run_trusted(command + Arguments{"-o", folder / "judge"}, what);
    };
    return cached("judges", toolchain_stamp(command), link) / "judge";
}

}  // namespace strand
