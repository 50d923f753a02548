#include "grader/technologies/mpi/cluster.hpp"

#include <fmt/format.h>

#include "grader/technologies/mpi/configured.hpp"

namespace strand::mpi {
namespace {

/// Each rank starts as this script, with the grader's folder and the program as its arguments.
/// Only rank 0 enters the folder: the board there is a mapped file, which nodes cannot share.
constexpr const char* rank_script = R"sh(
rank=${OMPI_COMM_WORLD_RANK:-${PMIX_RANK:-${PMI_RANK:-${SLURM_PROCID:-0}}}}
if [ ! -x "$2" ]; then
    echo "$(uname -n) cannot run $2. Start strand in a folder that all nodes share." >&2
    exit 1
fi
if [ "$rank" = 0 ] && ! cd "$1" 2>/dev/null; then
    echo "Rank 0 started on $(uname -n). Start strand on that node, or list its own first." >&2
    exit 1
fi
exec "$2"
)sh";

/// Without the marks that Windows editors add, which mpirun takes for parts of a name.
std::string plain_hostfile(const fs::path& hostfile) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    std::string hosts = read_file(hostfile);
    hosts.erase(0, hosts.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    std::erase(hosts, '\r');
    if (trim(hosts).empty() || hosts.find('\0') != std::string::npos) {
        throw InputError(
            fmt::format("{} is empty, or not UTF-8 text. Write a line for each node, such as "
                        "`node1 slots=16`.",
                        hostfile.string()));
    }
    return hosts + "\n";
}

class Cluster final : public Launcher {
public:
    Cluster(const std::string& command, const std::string& hosts)
        : launcher_(
              command.empty()
                  ? Arguments{configured::launcher, "--allow-run-as-root", "--bind-to", "none"}
                  : Arguments{"sh", "-c", "exec " + command + R"( "$@")", "launcher"}) {
        if (!hosts.empty()) {
            write_file(shared_folder_.path() / "hostfile", hosts);
            launcher_ += {"--hostfile", shared_folder_.path() / "hostfile"};
        }
    }

    [[nodiscard]] Command command(const Program& program, const Command& each, int count,
                                  const Arguments& /*debugger*/) const override {
        // The copy keeps its name, by which the C library's messages are recognised.
        const fs::path copy = shared_folder_.path() / program.folder->path().filename() /
                              program.executable.filename();
        fs::create_directories(copy.parent_path());
        fs::copy_file(program.executable, copy, fs::copy_options::skip_existing);
        // Launchers differ in which variables they pass on, so these travel on the command line.
        return {launcher_ + Arguments{"-n", std::to_string(count), "env"} + each.variables +
                Arguments{"sh", "-c", rank_script, "rank", each.directory, copy}};
    }

    [[nodiscard]] bool is_confined() const override { return false; }

private:
    Arguments launcher_;  ///< Starts ranks when `-n RANKS PROGRAM...` is added to it.
    TemporaryDirectory shared_folder_{fs::current_path()};  ///< The other nodes read programs here.
};

}  // namespace

std::shared_ptr<const Launcher> make_cluster(const std::string& command, const fs::path& hostfile) {
    const std::string hosts = hostfile.empty() ? "" : plain_hostfile(hostfile);
    if (::access(".", W_OK) != 0) {
        throw InputError(
            "the other nodes read the program from the current folder, which is not writable. "
            "Change to one of yours that all nodes share.");
    }
    return std::make_shared<Cluster>(command, hosts);
}

}  // namespace strand::mpi
