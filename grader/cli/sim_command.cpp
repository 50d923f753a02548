// `strand sim`.
#include "grader/cli/request.hpp"
#include "grader/sim/command.hpp"
#include "grader/toolchain/machine.hpp"

namespace strand::cli {

int sim_command(const Request& request) {
    sim::Options options = {request.solution, std::nullopt, request.program_arguments, find_nvcc()};
    if (!request.json.empty()) {
        options.json = request.json;
    }
    return sim::run_command(options);
}

}  // namespace strand::cli
