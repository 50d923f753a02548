#include "grader/core/check/workshop.hpp"

#include <fmt/format.h>

#include <array>

#include "grader/core/toolchain/configured.hpp"
#include "grader/core/toolchain/machine.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/shell_words.hpp"

namespace strand {
namespace {

constexpr std::size_t printed_limit = std::size_t{1} << 20;
constexpr std::size_t task_limit = 1024;
/// Limits grow by this many bytes for each byte of input.
constexpr std::size_t room_per_input_byte = 32;

std::vector<fs::path> with_course(std::vector<fs::path> hidden, const Assignment& assignment) {
    hidden.insert(hidden.end(), {assignment.course_root, cache_directory()});
    if (const auto home = environment_variable("HOME"); home && *home != "/") {
        hidden.emplace_back(*home);
    }
    return hidden;
}

}  // namespace

Backend choose_backend(const Assignment& assignment, const std::string& choice) {
    if (!assignment.uses.cuda) {
        return Backend::cpu;
    }
    if (choice != "sim" && find_nvcc() && find_gpu()) {
        return Backend::gpu;
    }
    if (choice == "gpu") {
        throw MachineError(
            fmt::format("this machine has no {}. Use --backend sim, or see `{} doctor`.",
                        find_gpu() ? "nvcc" : "NVIDIA GPU", strand_as_typed()));
    }
    return Backend::sim;
}

Workshop::Workshop(Assignment assignment, Backend backend, std::vector<fs::path> hidden)
    : assignment_(std::move(assignment)),
      backend_(backend),
      workspace_(tool_folders(assignment_.uses.cuda), with_course(std::move(hidden), assignment_)),
      builder_(assignment_, workspace_),
      judge_([this] { return builder_.judge(); }) {}

Flavour Workshop::main_flavour() const {
    if (backend_ == Backend::cpu) {
        return Flavour::fast;
    }
    return backend_ == Backend::gpu ? Flavour::gpu : Flavour::sim;
}

Launch Workshop::launch_for(int workers, int devices) const {
    return {.ranks = assignment_.uses.mpi ? workers : 0, .devices = devices, .cluster = cluster_};
}

Session Workshop::open_session(const Program& program, const Launch& launch) const {
    return {workspace_, builder_, program, launch};
}

RunOrder Workshop::order_for(const PreparedInput& input, Patience patience) const {
    const CaseLimits& limits = assignment_.limits;
    const std::size_t room = room_per_input_byte * fs::file_size(input.file);
    RunOrder order = {.input = input.file,
                      .workers = input.workers,
                      .limits = {.seconds = limits.seconds * static_cast<int>(patience),
                                 .memory_bytes = (limits.memory_mib << 20) + room,
                                 .output_bytes = printed_limit,
                                 .tasks = task_limit + 8 * static_cast<std::size_t>(input.workers)},
                      .answer_bytes = (limits.output_mib << 20) + room};
    if (patience == Patience::unmarked) {
        order.limits.memory_bytes = ::sysconf(_SC_PHYS_PAGES) / 10 * 9 * ::sysconf(_SC_PAGESIZE);
    }
    return order;
}

PreparedInput Workshop::prepare(harness::Question question, const CaseSpec& spec) {
    const auto folder = workspace_.private_folder();
    const fs::path file = folder->path() / "input";
    harness::JudgeReply reply = judge_.ask({.question = question, .spec = spec, .input = file});
    return {folder, file, spec.workers, reply.workload, std::move(reply.warnings)};
}

Attempt Workshop::attempt(Session& session, const RunOrder& order) {
    Attempt attempt = session.run(order);
    if (attempt.verdict != Verdict::pass) {
        return attempt;
    }
    try {
        const harness::JudgeReply reply = judge_.ask({.question = harness::Question::assess,
                                                      .input = order.input,
                                                      .output = attempt.output,
                                                      .counters = attempt.measurements.counters});
        if (reply.outcome != harness::Outcome::fine) {
            attempt.verdict = reply.outcome == harness::Outcome::rule_broken
                                  ? Verdict::rule_broken
                                  : Verdict::wrong_answer;
            attempt.message = excerpt(reply.text);
        }
    } catch (const MachineError& error) {
        attempt.verdict = Verdict::grader_error;
        attempt.message = error.what();
    }
    return attempt;
}

Report Workshop::blank_report(const Submission& submission) const {
    Report report;
    report.assignment = assignment_.name;
    report.title = assignment_.title;
    report.backend = std::array{"cpu", "gpu", "sim"}.at(static_cast<std::size_t>(backend_));
    report.target = assignment_.speed.target;
    report.speed_band = {assignment_.speed.full_at, assignment_.speed.zero_at};
    report.provenance = {
        .solution = printable(submission.label),
        .sha256 = submission.sha256(),
        .seed = "",
        .strand = std::string(configured::version),
        .compiler = compiler_version(),
        .machine = fmt::format("{}, {}", cpu_name(), counted(available_cores(), "core")),
        .isolation = cluster_ ? "none" : workspace_.sandbox().protection().name()};
    if (backend_ == Backend::gpu) {
        report.provenance.machine += ", " + find_gpu().value_or(Gpu()).name;
        report.provenance.compiler += ", nvcc " + nvcc_version();
    }
    return report;
}

Candidate::Candidate(const Workshop& workshop, const std::string& rung, Program program)
    : Candidate(workshop, {rung, {}, {}, true}) {
    std::promise<Program> built;
    programs_[program.flavour] = built.get_future();
    built.set_value(std::move(program));
}

std::shared_future<Program> Candidate::start(Flavour flavour) {
    const std::scoped_lock lock(mutex_);
    if (!programs_.contains(flavour)) {
        programs_[flavour] = std::async(std::launch::async, [this, flavour] {
            return workshop_.builder().build(submission_, flavour);
        });
    }
    return programs_[flavour];
}

CaseResult build_failure(const Program& program) {
    constexpr std::size_t bytes_shown = 2500;
    std::string message = excerpt(shorten_paths(program.log), bytes_shown);
    if (!program.remark.empty()) {
        message = fmt::format("{}\n{}", trim(message), program.remark);
    }
    return {.name = program.flavour == Flavour::gpu ? "nvcc" : "compile",
            .stage = build_stage,
            .verdict = program.verdict,
            .message = std::move(message)};
}

CaseSpec spec_for(const Recipe& recipe, std::uint64_t seed) {
    return {recipe.name, recipe.settings, recipe.files, seed, recipe.workers};
}

}  // namespace strand
