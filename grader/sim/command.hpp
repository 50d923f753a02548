/// \file
/// `strand sim`: compile a CUDA program, run it in the simulator, and say what was found.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "grader/support/symbolizer.hpp"

namespace strand::sim {

/// A program's time on a GPU, as a model has estimated it.
struct Forecast {
    struct Part {
        std::string name;
        std::string place;
        std::string bound;
        double seconds = 0;
    };

    std::string text;
    std::string device;
    double seconds = 0;
    std::vector<Part> parts = {};
};

/// Runs the program under the profiler, and not under the checks.
struct Profiling {
    std::vector<std::string> variables;  ///< NAME=VALUE.
    std::function<Forecast(std::string_view log, const Symbolizer&)> estimate;
};

struct Options {
    std::vector<std::filesystem::path> sources;
    std::optional<std::filesystem::path> json = {};
    std::vector<std::string> arguments = {};         ///< For the program.
    std::optional<std::filesystem::path> nvcc = {};  ///< Asked about code that does not compile.
    std::vector<std::string> include_folders = {};
    std::vector<std::string> macros = {};  ///< NAME or NAME=VALUE.
    bool gdb = false;
    bool unchecked = false;
    std::optional<Profiling> profiling = {};
};

/// Whether a file's name is that of CUDA, C++ or C to be compiled.
bool is_source_name(const std::filesystem::path& file);

/// gdb's options for a simulated program. With them it says at each stop which thread is running.
std::vector<std::string> gdb_options();

/// The variable that gives each of so many unchecked programs its part of the usable cores, unless
/// the user has set it.
std::vector<std::string> share_of_cores(int processes);

/// Returns the exit status: 0 if all is well; 1 for a finding, a compile error or a program that
/// fails; 3 for CUDA that the simulator lacks. Throws InputError and MachineError.
int run_command(const Options& options);

}  // namespace strand::sim
