// `uses = ["openmp"]`, alone or with MPI.
//
// Solutions run and are timed on g++'s own runtime. ThreadSanitizer cannot see how that one orders
// its threads, and accuses right programs. So that build links LLVM's runtime, which takes the same
// calls, and loads Archer, which tells the sanitizer of every barrier, lock and task.
#include <algorithm>

#include "grader/core/toolchain/commands.hpp"
#include "grader/core/toolchain/machine.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/resources.hpp"
#include "grader/technologies/openmp/counters.hpp"
#include "grader/technologies/openmp/driver/runtime.hpp"
#include "grader/technologies/threads/race_detector.hpp"

namespace strand::openmp {
namespace {

/// Beside the compiler as conda has it, in a module's folder, or in Debian's newest LLVM.
std::vector<fs::path> usual_folders() {
    constexpr int newest_llvm = 30;
    constexpr int oldest_with_archer = 11;
    std::vector<fs::path> folders = {prefix_of(host_compiler()) / "lib"};
    const std::string path = environment_variable("LD_LIBRARY_PATH").value_or("");
    for (const std::string_view folder : split(path, ':')) {
        folders.push_back(fs::absolute(fs::path(folder) / ""));
    }
    for (int version = newest_llvm; version >= oldest_with_archer; --version) {
        folders.emplace_back("/usr/lib/llvm-" + std::to_string(version) + "/lib");
    }
    return folders;
}

/// If there is none, the build fails with known-good code too, and is reported as unchecked.
fs::path find_archer(const std::vector<fs::path>& folders) {
    for (const fs::path& folder : folders) {
        // conda-forge renames it, so that it is not loaded unasked.
        for (const char* name : {"libarcher.so", "libarcher.so.bak"}) {
            if (fs::exists(folder / name) && fs::exists(folder / "libomp.so")) {
                return folder / name;
            }
        }
    }
    return folders.front() / "libarcher.so";
}

void link_with_archer(Build& build, const fs::path& archer) {
    const fs::path runtime = archer.parent_path() / "libomp.so";
    build.remedy =
        "install libomp-dev, or name the folder of LLVM's libomp.so and libarcher.so as `llvm` "
        "under [openmp] in course.toml; " +
        build.remedy;
    build.libraries.push_back(runtime);
    build.linker_options.push_back("-rpath=" + archer.parent_path().string());
    for (const std::string bits : {"8", "32", "64"}) {
        build.linker_options += each_of("load;store;exchange", "--wrap=__tsan_atomic" + bits + "_");
    }
    build.stamped.push_back(runtime);
    build.variables += {"OMP_TOOL_LIBRARIES=" + archer.string(), "OMP_WAIT_POLICY=passive"};
    // The main build took the solution, so this one can only lack one of g++'s newer calls.
    build.statuses = {{1, Verdict::unsupported}};
}

class OpenMp final : public Technology {
public:
    [[nodiscard]] std::vector<std::string> names() const override { return {"openmp"}; }

    void shape(Plan& plan, const Demands& demands) const override {
        using namespace openmp_counter;
        demands.settings.allow_only({"llvm"});
        Build* const race_detector = threads::add_race_detector(
            plan,
            "Declare each thread's variables inside the region, sum with a reduction, and guard "
            "other shared writes with atomic or critical. Where one access is atomic, all must "
            "be.");
        if (race_detector == nullptr) {
            throw InputError(demands.assignment.name +
                             "'s `uses` has openmp beside a technology with a compiler of its own. "
                             "OpenMP goes alone, or with threads and mpi.");
        }
        // The setting travels to students, whose machines have no such folder.
        const fs::path named = demands.settings.text("llvm", "");
        const fs::path archer =
            find_archer(fs::exists(named) ? std::vector{named} : usual_folders());
        for (Build& build : plan.builds) {
            build.libraries.push_back(runtime_library("openmp_probe"));
            build.linker_options += {"--undefined=GOMP_parallel", "--wrap=pthread_mutex_lock"};
            build.counters.insert(build.counters.end(), {regions, offered, largest_team, tasks,
                                                         locks, cpu_seconds, work_seconds});
            if (std::ranges::any_of(demands.assignment.technologies, &Technology::sends_messages)) {
                build.variables.push_back(cores_variable + ("=" + std::to_string(usable_cores())));
            }
            if (&build == race_detector) {
                link_with_archer(build, archer);
            } else {
                build.libraries.emplace_back("-lgomp");
            }
        }
        plan.host_flags.emplace_back("-fopenmp");
        if (fs::exists(archer)) {
            plan.admitted.paths.push_back(archer.parent_path());
        }
        plan.known_good.emplace_back("grader/technologies/openmp/driver/known_good.hpp");
        plan.worker_seconds = cpu_seconds;
    }
};

}  // namespace

const Technology& technology() {
    static const OpenMp only;
    return only;
}

}  // namespace strand::openmp
