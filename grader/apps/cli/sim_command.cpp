// `strand sim`.
#include "grader/apps/cli/commands.hpp"
#include "grader/sim/command.hpp"
#include "grader/technologies/cuda/nvcc.hpp"

namespace strand::cli {
namespace {

int estimate_program(const sim::Options& options) {
    Arguments words = {"json=" + options.json.value_or("").string()};
    const auto add = [&](const std::string& key, const auto& values) {
        for (const auto& value : values) {
            words.push_back(key + std::string(value));
        }
    };
    add("source=", options.sources);
    add("include=", options.include_folders);
    add("macro=", options.macros);
    add("argument=", options.arguments);
    return run_in_foreground(
        {estimator_for("program", Course::find(technologies()).root()) + words});
}

/// On entry `options.arguments` has all words, of which the last `after_dashes` are the program's.
int sim_command(sim::Options options, std::size_t after_dashes, bool estimates) {
    const Arguments words = std::exchange(options.arguments, {});
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (i == 0 || (i + after_dashes < words.size() && sim::is_source_name(words[i]))) {
            options.sources.emplace_back(words[i]);
        } else {
            options.arguments.push_back(words[i]);
        }
    }
    options.nvcc = cuda::find_nvcc();
    // Nobody's timing should wait for a debugger.
    const std::optional<FileLock> turn = options.gdb ? std::nullopt : take_checking_turn();
    return estimates ? estimate_program(options) : sim::run_command(options);
}

}  // namespace

void add_sim(CommandLine& line) {
    const auto request = std::make_shared<sim::Options>();
    const auto estimates = std::make_shared<bool>();
    CLI::App& sim = line.add(
        "sim",
        [&line, request, estimates] {
            return sim_command(*request, line.words_after_dashes, *estimates);
        },
        "Run any CUDA program in the simulator", "saxpy.cu main.cpp -I include -- 1000");
    sim.add_option("FILE", request->arguments, "The program's .cu and .cpp files")->required();
    // FILE takes every word. While this one is still empty, CLI11 lets it go on after `--`.
    sim.add_option("ARGS", "Its arguments: any other word, and all after --");
    add_value(sim, "-I DIR", request->include_folders, "Also look for headers there");
    add_value(sim, "-D NAME[=VALUE]", request->macros, "Define a macro");
    add_value(sim, "--json FILE", request->json, "Write findings and counts as JSON");
    sim.add_flag("--gdb", request->gdb, "Run it under gdb");
    sim.add_flag("--unchecked", request->unchecked,
                 "Run it fast, on all cores, with no checks or counts")
        ->excludes("--gdb");
    sim.add_flag("--estimate", *estimates, "Estimate its time on a GPU, in the place of the checks")
        ->excludes("--gdb", "--unchecked");
}

}  // namespace strand::cli
