// `strand sim`.
#include "grader/apps/cli/commands.hpp"
#include "grader/sim/command.hpp"
#include "grader/technologies/cuda/nvcc.hpp"

namespace strand::cli {
namespace {

struct SimRequest {
    std::string file;
    std::vector<std::string> program_arguments;
    std::string json;
};

int sim_command(const SimRequest& request) {
    sim::Options options = {request.file, std::nullopt, request.program_arguments,
                            cuda::find_nvcc()};
    if (!request.json.empty()) {
        options.json = request.json;
    }
    return sim::run_command(options);
}

}  // namespace

void add_sim(CommandLine& line) {
    auto [sim, request] =
        line.add("sim", sim_command, "Run any CUDA program in the simulator", "saxpy.cu -- 1000");
    sim.add_option("FILE", request.file, "A single-file CUDA program")->required();
    sim.add_option("ARGS", request.program_arguments, "Its arguments, after --");
    sim.add_option("--json", request.json, "Write findings and counts as JSON")->type_name("FILE");
}

}  // namespace strand::cli
