// `strand doctor`: tries each thing that a check needs, and says how to get what is missing.
#include <fmt/format.h>

#include "grader/apps/cli/commands.hpp"
#include "grader/apps/cli/options.hpp"
#include "grader/core/toolchain/configured.hpp"
#include "grader/core/toolchain/machine.hpp"
#include "grader/support/progress.hpp"

namespace strand::cli {
namespace {

/// Builds and starts a driver with no solution in it. Returns what went wrong, if anything.
std::optional<std::string> try_to_start(const Uses& uses, Flavour flavour) {
    Assignment assignment;
    assignment.uses = uses;
    try {
        const Workspace workspace(tool_folders(uses.cuda), {});
        const Builder builder(assignment, workspace);
        require_working_harness(workspace, builder, flavour, {.ranks = uses.mpi ? 3 : 0});
        return std::nullopt;
    } catch (const MachineError& error) {
        return error.what();
    }
}

class Findings {
public:
    void add(const std::string& what, bool present, const std::string& detail) {
        table_.push_back({what, present ? "yes" : "no", detail});
    }

    void try_out(const std::string& what, const Uses& uses, Flavour flavour,
                 const std::string& purpose, const std::string& remedy) {
        progress("trying " + what);
        const std::optional<std::string> problem = try_to_start(uses, flavour);
        add(what, !problem, problem ? remedy : purpose);
        problems_ += problem ? fmt::format("\n{}: {}\n", what, *problem) : "";
    }

    [[nodiscard]] int print() const {
        const Terminal terminal(STDOUT_FILENO);
        terminal.print(fmt::format("Strand {}, with {}, on {} with {}\n", configured::version,
                                   compiler_version(), cpu_name(),
                                   counted(available_cores(), "core")));
        terminal.print(table_);
        terminal.print(problems_);
        return problems_.empty() ? 0 : 3;
    }

private:
    Table table_ = {{"what", "works", ""}};
    std::string problems_;
};

int doctor_command() {
    const std::string reinstall = "run `make` to install what is missing; see docs/installing.md";
    Findings findings;
    findings.try_out("threads", {.threads = true}, Flavour::fast, "the threads assignments run",
                     reinstall);
    findings.try_out("ThreadSanitizer", {.threads = true}, Flavour::thread, "finds data races",
                     "races go unseen; in a container, allow the personality call");
    findings.try_out("AddressSanitizer", {}, Flavour::address, "finds bad accesses", reinstall);
    findings.try_out("MPI", {.mpi = true}, Flavour::fast,
                     "the MPI assignments run, with any number of ranks", reinstall);
    findings.try_out("CUDA simulator", {.cuda = true}, Flavour::sim,
                     "the CUDA assignments can be checked without a GPU", reinstall);

    const auto nvcc = find_nvcc();
    findings.add(
        "nvcc", nvcc.has_value(),
        nvcc ? nvcc->string() : "optional: install NVIDIA's CUDA Toolkit and put its bin in PATH");
    if (const auto& gpu = find_gpu(); gpu && nvcc) {
        findings.try_out("GPU", {.cuda = true}, Flavour::gpu,
                         gpu->name + ": the CUDA assignments can be timed",
                         gpu->name + ": see that the driver is at least as new as the toolkit");
    } else {
        findings.add("GPU", false,
                     gpu ? gpu->name + " needs nvcc"
                         : "optional: only CUDA's speed marks need an NVIDIA card and its driver");
    }
    findings.add("CPU timing", available_cores() > 1, "needs at least two cores");
    const Protection protection = Sandbox(tool_folders(false), {}).protection();
    findings.add(
        "isolation", protection.any(),
        protection.name() + (protection.bubblewrap
                                 ? ""
                                 : "; for more, install bubblewrap and allow user namespaces"));
    findings.add("gdb", find_program("gdb").has_value(),
                 "optional: for `strand check --replay FILE --gdb`");
    return findings.print();
}

}  // namespace

void add_doctor(CommandLine& line) {
    line.add("doctor", doctor_command, "Say what this machine can run, and how to get the rest",
             "");
}

}  // namespace strand::cli
