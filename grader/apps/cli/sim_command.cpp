// `strand sim`.
#include "grader/apps/cli/request.hpp"
#include "grader/core/toolchain/machine.hpp"
#include "grader/sim/command.hpp"

namespace strand::cli {

int sim_command(const Request& request) {
    sim::Options options = {request.solution, std::nullopt, request.program_arguments, find_nvcc()};
    if (!request.json.empty()) {
        options.json = request.json;
    }
    return sim::run_command(options);
}

}  // namespace strand::cli
