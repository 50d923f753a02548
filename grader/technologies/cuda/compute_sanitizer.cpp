#include "grader/technologies/cuda/compute_sanitizer.hpp"

#include <fmt/format.h>

#include "grader/core/run/monitor.hpp"
#include "grader/core/run/sanitizer_report.hpp"

namespace strand::cuda {
namespace {

class AccessMonitor final : public Monitor {
public:
    Findings examine(const Aftermath& aftermath) override {
        return {aftermath.ended_early ? diagnose_device_access(aftermath.output) : std::nullopt};
    }

    [[nodiscard]] std::string_view own_output(const Aftermath& aftermath) const override {
        return lines_before(aftermath.output, "========= ");
    }
};

}  // namespace

Build under_compute_sanitizer(Build on_gpu) {
    const fs::path beside_nvcc =
        fs::path(on_gpu.compiler.front()).replace_filename("compute-sanitizer");
    on_gpu.role = Role::stand_in;
    on_gpu.name = "compute-sanitizer";
    on_gpu.purpose = "bad accesses in a solution that the simulator cannot run";
    on_gpu.remedy = "install it with the CUDA Toolkit";
    on_gpu.caveat =
        "The simulator cannot run this solution, so compute-sanitizer checked it instead. That "
        "finds bad accesses but no races in global memory, and counts nothing for the handout's "
        "rules. `--backend sim` says what is missing.";
    on_gpu.wrapper = {find_program("compute-sanitizer").value_or(beside_nvcc),
                      "--destroy-on-device-error", "context", "--show-backtrace", "no"};
    on_gpu.is_slow = true;
    on_gpu.monitors.emplace_back(
        [](const fs::path&, const Launch&) { return std::make_unique<AccessMonitor>(); });
    return on_gpu;
}

std::optional<Diagnosis> diagnose_device_access(std::string_view output) {
    const std::size_t start = output.find("========= Invalid ");
    if (start == std::string_view::npos) {
        return std::nullopt;
    }
    const std::string_view report = output.substr(start);
    // As in "at kernel(int *)+0x70 in solution.cu:6". Older versions give the file's whole path.
    const std::string_view frame = between(report, "  at ", "\n");
    return Diagnosis{
        Verdict::memory_error,
        excerpt(fmt::format(
            "{}: invalid {} by {}, found by compute-sanitizer. {}",
            fs::path(between(frame, " in ", "\n")).filename().string(),
            between(report, "Invalid ", "\n"), between(report, "  by ", "\n"),
            mentions(between(report, " is ", "\n"), "misaligned")
                ? "The address is not a multiple of that size: check the casts of pointers there."
                : "Check the indices there."))};
}

}  // namespace strand::cuda
