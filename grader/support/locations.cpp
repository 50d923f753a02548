#include "grader/support/locations.hpp"

#include <unistd.h>

#include <cstdlib>

#include "grader/support/errors.hpp"

namespace strand {
namespace {

namespace fs = std::filesystem;

fs::path choose_cache() {
    if (const auto chosen = environment_variable("STRAND_CACHE")) {
        return fs::absolute(*chosen);
    }
    // Under root, solutions are linked as another user, who cannot enter root's home.
    if (installed_course() && ::access("/var/cache", W_OK) == 0) {
        return "/var/cache/strand";
    }
    const fs::path build = runtime_directory().parent_path();
    if (!installed_course() && ::access(build.c_str(), W_OK) == 0) {
        return build / "cache";
    }
    if (const auto caches = environment_variable("XDG_CACHE_HOME");
        caches && caches->starts_with('/')) {
        return fs::path(*caches) / "strand";
    }
    if (const auto home = environment_variable("HOME")) {
        return fs::path(*home) / ".cache" / "strand";
    }
    throw MachineError("there is no folder to build in. Set STRAND_CACHE to one.");
}

}  // namespace

std::optional<std::string> environment_variable(const char* name) {
    const char* const value = std::getenv(name);
    return value == nullptr || *value == '\0' ? std::nullopt : std::optional<std::string>(value);
}

fs::path runtime_directory() {
    const fs::path program = fs::read_symlink("/proc/self/exe");
    for (fs::path folder = program.parent_path(); folder.has_relative_path();
         folder = folder.parent_path()) {
        if (fs::is_directory(folder / "runtime" / "include")) {
            return folder / "runtime";
        }
    }
    throw MachineError("there is no runtime folder beside " + program.string() +
                       ". Run `make`, and move the program only with its whole folder.");
}

fs::path helper_program(const std::string& name) {
    fs::path program = runtime_directory() / "bin" / name;
    if (!fs::exists(program)) {
        throw MachineError(installed_course()
                               ? program.string() + " is missing. Install Strand again."
                               : name + " is not built yet. Run `make` in " +
                                     source_of_build().string() + ".");
    }
    return program;
}

std::optional<fs::path> installed_course() {
    const fs::path runtime = runtime_directory();
    const fs::path prefix = runtime.parent_path().parent_path().parent_path();
    if (runtime == prefix / "lib" / "strand" / "runtime" &&
        fs::is_directory(prefix / installed_data)) {
        return prefix / installed_data;
    }
    return std::nullopt;
}

fs::path cache_directory() {
    const fs::path cache = choose_cache();
    std::error_code error;
    fs::create_directories(cache, error);
    if (error) {
        throw MachineError("cannot create " + cache.string() + ": " + error.message() +
                           ". Set STRAND_CACHE to a folder that you can write to.");
    }
    return fs::canonical(cache);
}

fs::path host_compiler() {
    return STRAND_HOST_COMPILER;
}

void reach_conda_programs(const fs::path& compiler) {
    const fs::path programs = compiler.parent_path();
    if (::access((programs.parent_path() / "conda-meta").c_str(), F_OK) == 0) {
        const std::string path =
            environment_variable("PATH").value_or("/usr/bin:/bin") + ":" + programs.string();
        checked(::setenv("PATH", path.c_str(), 1), "extend PATH");
    }
}

}  // namespace strand
