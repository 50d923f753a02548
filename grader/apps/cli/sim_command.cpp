// `strand sim`.
#include "grader/apps/cli/commands.hpp"
#include "grader/sim/command.hpp"
#include "grader/technologies/cuda/nvcc.hpp"

namespace strand::cli {
namespace {

int sim_command(const sim::Options& options) {
    const std::optional<FileLock> turn = take_checking_turn();
    return sim::run_command({options.source, options.json, options.arguments, cuda::find_nvcc()});
}

}  // namespace

void add_sim(CommandLine& line) {
    auto [sim, request] =
        line.add("sim", sim_command, "Run any CUDA program in the simulator", "saxpy.cu -- 1000");
    sim.add_option("FILE", request.source, "A single-file CUDA program")->required();
    sim.add_option("ARGS", request.arguments, "Its arguments, after --");
    add_value(sim, "--json FILE", request.json, "Write findings and counts as JSON");
}

}  // namespace strand::cli
