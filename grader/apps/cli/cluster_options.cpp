#include "grader/apps/cli/cluster_options.hpp"

#include "grader/apps/cli/common.hpp"

namespace strand::cli {

void apply_cluster_options(const Request& request, Workshop& workshop) {
    if (request.hostfile.empty() && request.launcher.empty()) {
        return;
    }
    if (!workshop.assignment().uses.mpi || request.serial) {
        throw InputError(
            "this run has no MPI ranks to spread. Leave out --hostfile and --launcher.");
    }
    if (workshop.backend() == Backend::sim) {
        throw InputError(
            "the simulator runs on one node. Leave out --hostfile and --launcher, or start on a "
            "node with a GPU and nvcc.");
    }
    workshop.use_cluster(make_cluster(request.launcher, request.hostfile));
    print_warnings(
        std::vector<std::string>{"with --hostfile or --launcher the solution runs outside the "
                                 "sandbox, with all your rights, and a deadlock is not detected."});
}

}  // namespace strand::cli
