#include "grader/core/toolchain/machine.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "grader/core/toolchain/cache.hpp"
#include "grader/support/files.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/process.hpp"

namespace strand {
namespace {

std::string cpu_property(std::string_view name) {
    static const std::string properties = read_file("/proc/cpuinfo");
    for (const std::string_view line : split(properties, '\n')) {
        if (line.starts_with(name)) {
            return std::string(trim(line.substr(line.find(':') + 1)));
        }
    }
    return "";
}

Completed run_tool(const std::vector<std::string>& command) {
    return run({command, "", {"LC_ALL=C"}}, {.seconds = 60});
}

}  // namespace

std::string ask_tool(const std::vector<std::string>& command) {
    std::string recipe = stamp("/etc/ld.so.cache");
    for (const char* name : {"PATH", "LD_LIBRARY_PATH"}) {
        recipe += environment_variable(name).value_or("") + "\n";
    }
    for (const std::string& argument : command) {
        recipe += stamp(argument);
    }
    const auto ask = [&](const fs::path& folder) {
        const Completed result = run_tool(command);
        if (!result.succeeded()) {
            throw MachineError(fmt::format(
                "`{}` fails on this machine, with status {}.\n{}{}", fmt::join(command, " "),
                result.status, excerpt(result.output), was_killed(result.status) ? "Killed" : ""));
        }
        write_file(folder / "output", trim(result.output));
    };
    return read_file(cached("tool-answers", recipe, ask) / "output");
}

std::string compiler_version() {
    return "g++ " + ask_tool({host_compiler(), "-dumpfullversion"});
}

std::string cpu_name() {
    const std::string name = cpu_property("model name");
    return name.empty() ? "unnamed CPU" : name;
}

std::string cpu_features() {
    return cpu_name() + cpu_property("flags") + cpu_property("Features");
}

fs::path prefix_of(const fs::path& program) {
    return fs::weakly_canonical(program).parent_path().parent_path();
}

std::vector<fs::path> library_folders(const std::vector<fs::path>& files) {
    std::vector<std::string> command = {"ldd"};
    command.insert(command.end(), files.begin(), files.end());
    std::string listing;
    try {
        listing = ask_tool(command);
    } catch (const MachineError&) {
        // ldd has one status for a script among the files and for a mishap, which must not be kept.
        listing = run_tool(command).output;
    }
    std::set<fs::path> folders;
    // As in "libhwloc.so.15 => /opt/hwloc/lib/libhwloc.so.15 (0x7f00)".
    for (std::string_view line : split(listing, '\n')) {
        if (const std::size_t arrow = line.find("=> /"); arrow != std::string_view::npos) {
            line = line.substr(0, line.rfind(" (")).substr(arrow + 3);
            folders.insert(fs::path(line).parent_path().lexically_normal());
            folders.insert(fs::weakly_canonical(line).parent_path());
        }
    }
    return {folders.begin(), folders.end()};
}

std::vector<fs::path> compiler_folders() {
    std::vector<fs::path> folders = {prefix_of(host_compiler())};
    if (const auto environment = environment_variable("CONDA_PREFIX")) {
        folders.emplace_back(*environment);
    }
    std::vector<fs::path> programs = {host_compiler(),
                                      ask_tool({host_compiler(), "-print-prog-name=cc1plus"})};
    for (const char* name : {"as", "ld", "addr2line"}) {
        if (const auto program = find_program(name)) {
            programs.push_back(*program);
            folders.insert(folders.end(), {*program, fs::weakly_canonical(*program)});
        }
    }
    std::ranges::copy(library_folders(programs), std::back_inserter(folders));
    return folders;
}

}  // namespace strand
