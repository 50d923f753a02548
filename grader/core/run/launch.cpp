#include "grader/core/run/launch.hpp"

#include <fmt/format.h>

#include "grader/core/toolchain/configured.hpp"
#include "grader/core/toolchain/machine.hpp"

namespace strand {
namespace {

/// Settings go in variables, since Open MPI 4 and 5 each ignore those that they do not know.
Arguments mpi_variables(const fs::path& folder) {
    return {
        // Shared memory alone: probing for networks would double the start-up.
        "OMPI_MCA_pml=ob1",
        "OMPI_MCA_btl=self,vader",
        "OMPI_MCA_osc=^ucx",
        "HWLOC_COMPONENTS=-gl,-opencl,-pci",
        // Containers forbid the single copy, and the sandbox has no /dev/shm and no ssh.
        "OMPI_MCA_btl_vader_single_copy_mechanism=none",
        "OMPI_MCA_smsc=^cma",
        "OMPI_MCA_btl_vader_backing_directory=" + folder.string(),
        "OMPI_MCA_osc_sm_backing_directory=" + folder.string(),
        "OMPI_MCA_osc_rdma_backing_directory=" + folder.string(),
        "OMPI_MCA_plm_rsh_agent=false",
        "PRTE_MCA_plm_ssh_agent=false",
        // A waiting rank must let the others run when ranks outnumber cores.
        "OMPI_MCA_mpi_yield_when_idle=1",
        "OMPI_MCA_odls_base_sigkill_timeout=0",
    };
}

Arguments tool_variables(Flavour flavour, const Launch& launch, const fs::path& folder) {
    switch (flavour) {
        case Flavour::address:
            // MPI and the C++ library keep memory until the end, so host leaks are not reported.
            return {
                "ASAN_OPTIONS=detect_leaks=0:detect_stack_use_after_return=1:quarantine_size_mb=16",
                "UBSAN_OPTIONS=print_stacktrace=1"};
        case Flavour::thread:
            return {
                "TSAN_OPTIONS=halt_on_error=1:detect_deadlocks=0:report_thread_leaks=0:"
                "atexit_sleep_ms=0"};
        case Flavour::sim:
            return {"STRAND_SIM_LOG=" + folder.string(),
                    fmt::format("STRAND_SIM_DEVICES={}", launch.devices)};
        case Flavour::gpu:
            return {"CUDA_MODULE_LOADING=EAGER"};
        default:
            return {};
    }
}

}  // namespace

Command launch_command(const Program& program, const Launch& launch, const fs::path& folder,
                       const std::vector<std::string>& debugger) {
    Arguments rank = {program.executable};
    if (launch.compute_sanitizer) {
        const fs::path beside_nvcc = find_nvcc().value_or("").parent_path() / "compute-sanitizer";
        rank = Arguments{find_program("compute-sanitizer").value_or(beside_nvcc),
                         "--destroy-on-device-error", "context", "--show-backtrace", "no"} +
               rank;
    }
    Command command = {debugger + rank, folder, tool_variables(program.flavour, launch, folder)};
    if (launch.ranks == 0) {
        return command;
    }
    if (launch.cluster) {
        return spread_over(*launch.cluster, launch.ranks, program, command);
    }
    command.variables = command.variables + mpi_variables(folder);
    command.arguments = Arguments{std::string(configured::mpi_launcher),
                                  "--allow-run-as-root",
                                  "--oversubscribe",
                                  "--bind-to",
                                  "none",
                                  "-n",
                                  debugger.empty() ? std::to_string(launch.ranks) : "1"} +
                        command.arguments;
    if (!debugger.empty() && launch.ranks > 1) {
        command.arguments =
            command.arguments + Arguments{":", "-n", std::to_string(launch.ranks - 1)} + rank;
    }
    return command;
}

}  // namespace strand
