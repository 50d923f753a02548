#include "grader/core/run/cluster.hpp"

#include <fmt/format.h>

#include "grader/core/toolchain/configured.hpp"

namespace strand {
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

}  // namespace

Cluster make_cluster(const std::string& launcher, const fs::path& hostfile) {
    const std::string hosts = hostfile.empty() ? "" : plain_hostfile(hostfile);
    if (::access(".", W_OK) != 0) {
        throw InputError(
            "the other nodes read the program from the current folder, which is not writable. "
            "Change to one of yours that all nodes share.");
    }
    Cluster cluster = {.launcher = {"sh", "-c", "exec " + launcher + R"( "$@")", "launcher"},
                       .shared_folder = std::make_shared<TemporaryDirectory>(fs::current_path())};
    if (launcher.empty()) {
        cluster.launcher = {std::string(configured::mpi_launcher), "--allow-run-as-root",
                            "--bind-to", "none"};
    }
    if (!hosts.empty()) {
        const fs::path copy = cluster.shared_folder->path() / "hostfile";
        write_file(copy, hosts);
        cluster.launcher = cluster.launcher + Arguments{"--hostfile", copy};
    }
    return cluster;
}

Command spread_over(const Cluster& cluster, int ranks, const Program& program,
                    const Command& rank) {
    // The copy keeps its name, by which the C library's messages are recognised.
    const fs::path copy = cluster.shared_folder->path() / program.folder->path().filename() /
                          program.executable.filename();
    fs::create_directories(copy.parent_path());
    fs::copy_file(program.executable, copy, fs::copy_options::skip_existing);
    // Launchers differ in which variables they pass on, so these travel on the command line.
    return {cluster.launcher + Arguments{"-n", std::to_string(ranks), "env"} + rank.variables +
            Arguments{"sh", "-c", rank_script, "rank", rank.directory, copy}};
}

}  // namespace strand
