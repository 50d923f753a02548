// `uses = ["mpi"]`: a rank for each worker, under Open MPI on this node.
#include "grader/core/toolchain/commands.hpp"
#include "grader/core/toolchain/machine.hpp"
#include "grader/support/locations.hpp"
#include "grader/technologies/mpi/board_monitor.hpp"
#include "grader/technologies/mpi/configured.hpp"
#include "grader/technologies/mpi/counters.hpp"

namespace strand::mpi {
namespace {

constexpr const char* typed_header_folder = "include/grader/technologies/mpi/include";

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
        // The other store wants one address in every process, which a sanitizer may have taken.
        "PMIX_MCA_gds=hash",
        // A waiting rank must let the others run when ranks outnumber cores.
        "OMPI_MCA_mpi_yield_when_idle=1",
        "OMPI_MCA_odls_base_sigkill_timeout=0",
    };
}

class LocalRanks final : public Launcher {
public:
    [[nodiscard]] Command command(const Program& /*program*/, const Command& each, int count,
                                  const Arguments& debugger) const override {
        Arguments arguments = {configured::launcher, "--allow-run-as-root", "--oversubscribe",
                               "--bind-to", "none"};
        if (!debugger.empty()) {
            arguments += Arguments{"-n", "1"} + debugger + each.arguments;
            arguments += --count > 0 ? Arguments{":"} : Arguments{};
        }
        if (count > 0) {
            arguments += Arguments{"-n", std::to_string(count)} + each.arguments;
        }
        return {arguments, each.directory, each.variables + mpi_variables(each.directory)};
    }
};

/// Open MPI's own folders, and those of what it loads: hwloc, libevent, PMIx and PRRTE.
std::vector<fs::path> folders_of_mpi() {
    std::vector<fs::path> folders = {"/etc/openmpi", prefix_of(configured::launcher)};
    std::vector<fs::path> loaders = {configured::launcher};
    if (const auto runtime = find_program("prterun")) {
        loaders.push_back(*runtime);
        folders.push_back(prefix_of(*runtime));
    }
    for (const fs::path folder : each_of(configured::library_folders)) {
        loaders.push_back(folder / "libmpi.so");
        std::error_code absent;
        for (const fs::directory_entry& plugin :
             fs::directory_iterator(folder / "openmpi", absent)) {
            if (plugin.path().filename().string().starts_with("mca_pmix_")) {
                loaders.push_back(plugin);
            }
        }
    }
    std::ranges::copy(library_folders(loaders), std::back_inserter(folders));
    return folders;
}

class Mpi final : public Technology {
public:
    [[nodiscard]] std::vector<std::string> names() const override { return {"mpi"}; }
    [[nodiscard]] bool sends_messages() const override { return true; }

    void shape(Plan& plan, const Demands& demands) const override {
        demands.settings.allow_only({});
        plan.flags.emplace_back("-DOMPI_SKIP_MPICXX");
        for (const std::string& folder : each_of(configured::include_folders)) {
            plan.flags += {"-isystem", folder};
        }
        for (Build& build : plan.builds) {
            build.libraries += Arguments{runtime_library("mpi_probe")} +
                               each_of(configured::library_folders, "-L") + Arguments{"-lmpi"};
            build.linker_options +=
                Arguments{"--undefined=MPI_Init"} + each_of(configured::library_folders, "-rpath=");
            build.counters.insert(build.counters.end(),
                                  {mpi_counter::bytes, mpi_counter::work_seconds});
            // Timed code stays as it is, and so do the compiler's messages about it.
            if (build.role == Role::closer_look || build.is_slow) {
                build.compiler += {"-isystem", runtime_directory() / typed_header_folder};
            }
            build.monitors.emplace_back([](const fs::path& folder, const Launch& launch) {
                return std::make_unique<BoardMonitor>(folder, launch.processes);
            });
        }
        plan.known_good.emplace_back("grader/technologies/mpi/driver/known_good.hpp");
        plan.launcher = std::make_shared<LocalRanks>();
        for (const char* prefix :
             {"PMPI_", "strand::harness::mpi::count_", "strand::harness::mpi::WorkPause"}) {
            plan.off_limits.push_back(
                {prefix, "goes around the counting and checking of messages"});
        }
        plan.message_bytes = mpi_counter::bytes;
        if (demands.runs_here) {
            std::ranges::copy(folders_of_mpi(), std::back_inserter(plan.admitted.paths));
            // As in "mpiexec (OpenRTE) 4.1.4".
            const std::string version = ask_tool({configured::launcher, "--version"});
            plan.tools.push_back(printable(version.substr(0, version.find('\n'))));
        }
    }
};

}  // namespace

const Technology& technology() {
    static const Mpi only;
    return only;
}

}  // namespace strand::mpi
