// `uses = ["cuda"]` or `["thrust"]`: on a GPU where that works, and otherwise in the simulator.
#include <fmt/format.h>

#include <algorithm>

#include "grader/core/toolchain/machine.hpp"
#include "grader/sim/command.hpp"
#include "grader/sim/compiler/refusal.hpp"
#include "grader/support/shell_words.hpp"
#include "grader/technologies/cuda/card.hpp"
#include "grader/technologies/cuda/compute_sanitizer.hpp"
#include "grader/technologies/cuda/nvcc.hpp"
#include "grader/technologies/cuda/simulator.hpp"

namespace strand::cuda {
namespace {

/// A program for this card runs on every later one too.
constexpr int oldest_architecture = 75;

/// Compiles with nvcc for the card that marks.
struct MarkingCompiler {
    int architecture;
    bool briefly = false;  ///< Only the device's code, and without optimising it.

    Program operator()(const Builder& builder, const Submission& submission) const {
        const Toolkit toolkit = find_toolkit(builder.assignment(), architecture, Proof::compiles);
        if (!toolkit.build) {
            return {.build = {},
                    .verdict = Verdict::skipped,
                    .remark = toolkit.description +
                              ", so this solution has not been compiled as it will be for marking. "
                              "The simulator catches the common differences, but not all."};
        }
        Build build = *toolkit.build;
        build.compile_option = briefly ? "-cubin" : "-c";
        if (briefly && mentions(ask_tool({build.compiler.front(), "--help"}), "--Ofast-compile")) {
            build.compiler.emplace_back("--Ofast-compile=max");
        }
        return builder.compile(submission, build);
    }
};

/// What nvcc accepts for the card that marks is no compile error, whoever refuses it here. Without
/// nvcc, neither is what may be a gap of the simulator's.
auto second_opinion(int architecture, const std::string& if_accepted) {
    return [=](const Builder& builder, const Submission& submission, Program& refused) {
        const Verdict verdict = MarkingCompiler{architecture}(builder, submission).verdict;
        if (verdict == Verdict::pass) {
            refused.verdict = Verdict::unsupported;
            refused.remark = if_accepted;
        } else if (verdict == Verdict::skipped && mentions(refused.log, sim::gap_mark)) {
            refused.verdict = Verdict::unsupported;
            refused.remark = sim::nvcc_is_missing;
        }
    };
}

/// nvcc for this machine's card, or nothing if the simulator is to be used.
std::optional<Toolkit> choose_toolkit(Plan& plan, const Demands& demands) {
    if (demands.backend == "sim") {
        return std::nullopt;
    }
    const std::optional<Card>& card = find_card();
    Toolkit toolkit = {std::nullopt, "this machine has no NVIDIA GPU"};
    if (!demands.runs_here) {
        toolkit = find_toolkit(demands.assignment, card ? card->architecture : oldest_architecture,
                               Proof::compiles);
    } else if (card) {
        toolkit = find_toolkit(demands.assignment, card->architecture, Proof::runs);
    }
    if (toolkit.build) {
        return toolkit;
    }
    if (!demands.runs_here) {
        throw MachineError(toolkit.description);
    }
    if (demands.backend == "gpu") {
        throw MachineError(fmt::format("{}. Use --backend sim, or see `{} doctor`.",
                                       toolkit.description, strand_as_typed()));
    }
    if (card) {
        plan.notes.push_back(fmt::format("The simulator is used and not the {}, since {}.",
                                         card->name, toolkit.description));
    }
    return std::nullopt;
}

void plan_for_gpu(Plan& plan, const Toolkit& toolkit, Build simulator, int marking) {
    const Card card = find_card().value_or(Card());
    Build gpu = toolkit.build.value_or(Build());
    // The device's pass is that of the card that marks, as the simulator's is.
    const Arguments host_pass = gpu.compiler + Arguments{"-Xcompiler", "-U__CUDA_ARCH__"};
    gpu.passes = {host_pass,
                  host_pass + Arguments{"-Xcompiler", fmt::format("-D__CUDA_ARCH__={}0", marking)}};
    if (card.architecture < marking) {
        gpu.second_opinion = second_opinion(
            marking,
            fmt::format("This compiles for the course's card (sm_{}), but not for this machine's "
                        "(sm_{}). Check it with --backend sim.\n",
                        marking, card.architecture));
    } else if (card.architecture > marking) {
        gpu.compiler.push_back(fmt::format("-gencode=arch=compute_{0},code=compute_{0}", marking));
    }
    simulator.role = Role::closer_look;
    plan.backend = "gpu";
    plan.builds = {gpu, simulator, under_compute_sanitizer(gpu)};
    plan.obstacle_to_timing.reset();
    plan.timed_device = card.id;
    plan.most_bytes_per_second = 3 * card.bytes_per_second;  // A small input lies in the cache.
    plan.tools.push_back(toolkit.description);
    plan.hardware.push_back(card.name);
}

void plan_for_simulator(Plan& plan, Build simulator, int marking) {
    // g++'s errors cannot tell a slip from something that the simulator lacks.
    simulator.second_opinion = second_opinion(marking, sim::nvcc_accepts);
    plan.backend = "sim";
    plan.builds = {std::move(simulator)};
    plan.obstacle_to_timing = "the simulator is no GPU";
    plan.compile_as_marked = [marking](const Builder& builder, const Submission& submission,
                                       bool briefly) {
        // The simulator's build covers the host's side.
        return MarkingCompiler{marking, briefly}(builder, submission);
    };
}

class Cuda final : public Technology {
public:
    [[nodiscard]] std::vector<std::string> names() const override { return {"cuda", "thrust"}; }
    [[nodiscard]] std::string extension() const override { return ".cu"; }

    void shape(Plan& plan, const Demands& demands) const override {
        demands.settings.allow_only({"architecture", "card"});
        const auto marking = static_cast<int>(
            demands.settings.integer("architecture", sim::default_architecture, 50, 999));
        const bool with_thrust = std::ranges::count(demands.assignment.uses, "thrust") > 0;
        Build simulator = simulator_build(marking, with_thrust);
        if (const std::optional<Toolkit> toolkit = choose_toolkit(plan, demands)) {
            plan_for_gpu(plan, *toolkit, simulator, marking);
        } else {
            plan_for_simulator(plan, simulator, marking);
            plan.builds.push_back(without_checks(plan.main()));
        }
        simulator.role = Role::debug;
        simulator.compiler.emplace_back("--debug");
        simulator.precompiled = [] { return std::optional<Precompiled>(); };
        simulator.gdb_options = sim::gdb_options();
        plan.builds.push_back(std::move(simulator));

        plan.known_good.emplace_back(known_good_kernel);
        if (with_thrust) {
            plan.known_good.emplace_back("grader/technologies/cuda/driver/known_good_thrust.cuh");
        }
        for (const char* prefix :
             {"STRAND_SIM", "__NVCC__", "strand::sim::begin_case", "strand::sim::end_case"}) {
            plan.off_limits.push_back(
                {prefix, "can show the simulator's checks other code than the GPU runs"});
        }
        plan.off_limits.push_back({"__real_cuda", "hides device memory from the rules"});
        plan.editor_flags = editor_flags;
        plan.usual_workers = 1;
        admit_toolkit(plan.admitted);
    }
};

}  // namespace

const Technology& technology() {
    static const Cuda only;
    return only;
}

}  // namespace strand::cuda
