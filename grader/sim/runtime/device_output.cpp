// What device code prints. As on a GPU, it appears when the host next waits for the device.

#include <algorithm>
#undef NDEBUG  // Or `__assert_fail` is not declared.
#include <cassert>
#include <cstdarg>
#include <cstdio>
#include <string>

#include "grader/sim/runtime/scheduler.hpp"
#include "grader/sim/runtime/trials.hpp"

namespace strand::sim {
namespace {

/// A GPU would drop the oldest output. Here it is only shown early.
constexpr std::size_t most_bytes_held = std::size_t{8} << 20;

/// Device code's printf returns the number of its arguments, not of characters.
int count_conversions(std::string_view format) {
    int count = 0;
    for (auto at = format.find('%'); at != std::string_view::npos; at = format.find('%', at + 2)) {
        count += format.substr(at).starts_with("%%") ? 0 : 1;
    }
    return count;
}

void hold(const char* format, std::va_list arguments) {
    std::va_list again;
    va_copy(again, arguments);
    const int length = std::max(std::vsnprintf(nullptr, 0, format, again), 0);
    va_end(again);
    std::string line(length, '\0');
    std::vsnprintf(line.data(), line.size() + 1, format, arguments);
    if (is_in_trial()) {
        note_trial_output(line);
        return;
    }
    const RuntimeLock lock;
    DeviceOutput& held = runtime.device_output;
    // Blocks that run side by side print in the order in which a checked run takes them.
    held.text[{runtime.launch.number, runtime.checks ? 0 : now.block->number}] += line;
    held.bytes += line.size();
    if (held.bytes > most_bytes_held) {
        flush_device_output();
    }
}

}  // namespace

void flush_device_output() {
    const RuntimeLock lock;
    for (const auto& [place, text] : std::exchange(runtime.device_output, {}).text) {
        if (!is_in_trial()) {
            std::fwrite(text.data(), 1, text.size(), stdout);
        }
    }
}

extern "C" int strand_sim_printf(const char* format, ...) {
    if (mode == Mode::kernel) {
        // A warp prints one call for all its lanes before it goes on to the next.
        wait_for_convergence(STRAND_SIM_CALLER, STRAND_SIM_CALLER);
    }
    std::va_list arguments;
    va_start(arguments, format);
    int result = 0;
    if (on_device()) {
        hold(format, arguments);
        result = count_conversions(format);
    } else {
        result = std::vprintf(format, arguments);
    }
    va_end(arguments);
    return result;
}

extern "C" [[noreturn]] void strand_sim_assert_fail(const char* condition, const char* file,
                                                    unsigned line, const char* function) {
    if (!on_device()) {
        __assert_fail(condition, file, line, function);
    }
    submit(
        report_on_running(Kind::launch, text(" fails the assertion `%s`", condition),
                          "That ends the kernel, and every later call returns cudaErrorAssert."));
    const uint3 block = now.block->index;
    const uint3 thread = now.thread->index;
    std::fprintf(
        stderr, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", file,
        line, function, block.x, block.y, block.z, thread.x, thread.y, thread.z, condition);
    abort_kernel(cudaErrorAssert);
}

}  // namespace strand::sim
