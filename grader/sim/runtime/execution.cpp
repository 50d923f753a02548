#include "grader/sim/runtime/execution.hpp"

namespace strand::sim {
namespace {

std::string coordinates(std::uint64_t number, dim3 extent) {
    const auto [x, y, z] = place_in(extent, number);
    if (extent.z > 1) {
        return text("(%u,%u,%u)", x, y, z);
    }
    return extent.y > 1 ? text("(%u,%u)", x, y) : text("%u", x);
}

}  // namespace

std::string describe_thread(unsigned rank, std::uint64_t block) {
    const LaunchShape& shape = runtime.launch.shape;
    return "thread " + coordinates(rank, shape.block) + " of block " +
           coordinates(block, shape.grid);
}

std::string describe_running(const Thread& thread) {
    const std::string& name = runtime.launch.name;
    if (runtime.launch.kernel.serial) {
        return "`" + name + "`";
    }
    return "in kernel `" + name + "`, " + describe_thread(thread.rank, now.block->number);
}

bool on_device() {
    return mode == Mode::kernel ||
           (mode == Mode::unchecked && local_memory.holds(address_of(__builtin_frame_address(0))));
}

Unchecked::Unchecked() : previous_mode_(static_cast<int>(mode)) {
    mode = Mode::unchecked;
}

Unchecked::~Unchecked() {
    mode = static_cast<Mode>(previous_mode_);
}

}  // namespace strand::sim
