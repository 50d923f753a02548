// From the chevrons to the scheduler: checking a launch, and setting the stage for it.

#include <unwind.h>

#include <algorithm>
#include <cstring>
#include <strand_sim/rewritten.hpp>
#include <string_view>

#include "grader/sim/runtime/access.hpp"
#include "grader/sim/runtime/api.hpp"
#include "grader/sim/runtime/deferred.hpp"
#include "grader/sim/runtime/scheduler.hpp"
#include "grader/sim/runtime/shared_memory.hpp"
#include "grader/sim/runtime/streams.hpp"
#include "grader/sim/runtime/trials.hpp"

namespace strand::sim {
namespace {

/// A stack, since a kernel's argument may itself make a launch. It needs no destructor, which
/// would run before those of a program's globals.
thread_local std::array<LaunchShape, 16> configurations;
thread_local std::size_t configuration_count = 0;
thread_local cudaError_t last_launch_error = cudaSuccess;

std::string describe(dim3 extent) {
    return extent.y == 1 && extent.z == 1 ? text("%u", extent.x)
                                          : text("%u x %u x %u", extent.x, extent.y, extent.z);
}

/// "scan<Plus, 4>" from "void scan(int*) [with Op = Plus; int N = 4]".
std::string with_template_arguments(std::string name, std::string_view signature) {
    const std::size_t with = signature.find(" [with ");
    if (with == std::string_view::npos) {
        return name;
    }
    const std::string_view declared = signature.substr(0, with);
    std::string arguments;
    for (std::string_view rest = signature.substr(with + 7); !rest.empty();) {
        const std::size_t end = std::min(rest.find("; "), rest.size() - 1);
        const std::string_view binding = rest.substr(0, end);
        rest.remove_prefix(std::min(end + 2, rest.size()));
        const std::size_t equals = binding.find(" = ");
        const std::string_view parameter = binding.substr(0, equals);
        // g++ also lists the typedefs among the kernel's parameters.
        const bool is_typedef =
            declared.find(parameter) != std::string_view::npos &&
            (parameter.ends_with("_t") || parameter.find("::") != std::string_view::npos);
        if (equals != std::string_view::npos && !is_typedef) {
            arguments.append(arguments.empty() ? "" : ", ").append(binding.substr(equals + 3));
        }
    }
    return arguments.empty() ? name : name + '<' + arguments + '>';
}

/// The codes are those of CUDA 13, which says "invalid argument" where earlier versions said
/// "invalid configuration argument".
void check_shape(const Launch& launch) {
    constexpr const char* more_blocks =
        "Use a smaller block, such as 256 or 16 x 16, and more blocks.";
    const auto& [grid, block, shared_bytes, stream, is_cooperative] = launch.shape;
    const auto refuse_launch = [&](const std::string& why, const char* cure,
                                   cudaError_t error = cudaErrorInvalidValue) {
        refuse({Kind::launch,
                "kernel `" + launch.name + "` does not run: it is launched with " +
                    describe(launch.shape.grid) + " blocks of " + describe(launch.shape.block) +
                    " threads, but " + why,
                cure, launch.origin},
               error);
    };
    if (volume(grid) == 0 || volume(block) == 0) {
        refuse_launch(
            "that is no thread at all",
            "Skip the launch when there is nothing to do, and round the number of blocks up: "
            "(n + threads - 1) / threads.");
    }
    if (block.x > 1024 || block.y > 1024 || block.z > 64 || volume(block) > 1024) {
        refuse_launch("a block can have 1,024 threads, and 64 along z", more_blocks);
    }
    if (volume(block) > launch.kernel.max_threads) {
        refuse_launch(text("its __launch_bounds__ allow %u threads", launch.kernel.max_threads),
                      more_blocks);
    }
    if (grid.x > INT32_MAX || grid.y > 65535 || grid.z > 65535) {
        refuse_launch("a grid can have 2^31 - 1 blocks along x, and 65,535 along y and z",
                      "Put the long dimension in x, or let each block loop over several tiles.");
    }
    if (shared_bytes > launch.shared_limit) {
        refuse_launch(text("it asks for %zu bytes of shared memory where a block can have %zu",
                           shared_bytes, launch.shared_limit),
                      "Use smaller tiles, or raise the limit with cudaFuncSetAttribute(kernel, "
                      "cudaFuncAttributeMaxDynamicSharedMemorySize, bytes).");
    }
    if (find_stream(stream) == nullptr) {
        refuse_launch("its stream does not exist",
                      "Create the stream before the launch, and destroy it afterwards.",
                      cudaErrorInvalidResourceHandle);
    }
    if (find_stream(stream)->device != launch.device) {
        refuse_launch("its stream belongs to another device",
                      "Call cudaSetDevice() for the stream's device first.",
                      cudaErrorInvalidResourceHandle);
    }
    if (is_cooperative &&
        volume(grid) * std::max<std::uint64_t>(volume(block), 32) > most_resident_threads) {
        refuse_launch(
            "not all its blocks fit on the device at once",
            "Take the number of blocks from cudaOccupancyMaxActiveBlocksPerMultiprocessor().",
            cudaErrorCooperativeLaunchTooLarge);
    }
}

void count_launch(const Launch& launch) {
    const std::uint64_t threads = launch.kernel.serial
                                      ? launch.kernel.serial_items
                                      : volume(launch.shape.grid) * volume(launch.shape.block);
    Counters& counters = runtime.counters;
    ++counters.kernel_launches;
    counters.threads_launched += threads;
    counters.largest_launch_threads = std::max(counters.largest_launch_threads, threads);
    counters.devices_used |= std::uint64_t{1} << launch.device;
}

void run(Launch& launch) {
    if (launch.kernel.body_bytes > most_argument_bytes) {
        unsupported("a kernel with more than 64 KB of arguments");
    }
    launch.number = ++runtime.launches;
    launch.kernel.body =
        std::memcpy(argument_buffer(), launch.kernel.body, launch.kernel.body_bytes);
    count_launch(launch);
    catch_device_crashes();
    select_variables();
    find_host_addresses_among_arguments();
    now.tracks_races = runtime.checks && !launch.kernel.serial;
    runtime.gauge.show_launch(launch.name, launch.number, volume(launch.shape.grid));

    Stream& stream = *find_stream(launch.shape.stream);
    begin_work(stream);
    begin_launch_time();
    begin_shared_memory();
    runtime.idioms.exchanges.clear();
    if (observer != nullptr) {
        observer->begin_launch();
    }
    run_grid();
    if (observer != nullptr) {
        observer->end_launch();
    }
    if (is_in_trial()) {
        finish_trial();
    }
    runtime.gauge.show_host();
    end_shared_memory();
    end_work(stream, launch.name, launch.origin);
    end_launch_costs(launch.name);
    submit_deferred();
}

void launch_now(const LaunchShape& shape, const BoundKernel& kernel, std::string name,
                Address caller) {
    Device& device = current_device();
    Launch& launch = runtime.launch;
    launch = {std::move(name),     shape, kernel, stack_here(caller), current_device_number,
              default_shared_limit};
    if (!device.shared_limits.empty()) {
        const auto raised =
            device.shared_limits.find(address_of(_Unwind_FindEnclosingFunction(bytes_at(caller))));
        launch.shared_limit =
            raised == device.shared_limits.end() ? default_shared_limit : raised->second;
    }
    check_shape(launch);
    if (device.fault == cudaSuccess) {
        run(launch);
        // That error means too much shared memory, which a GPU knows before it starts.
        require(launch.error != cudaErrorInvalidValue);
        device.fault = launch.error;
    }
}

}  // namespace

void configure(dim3 grid, dim3 block, std::size_t shared_bytes, cudaStream_t stream) {
    if (on_device()) {
        unsupported("dynamic parallelism (a launch from device code)");
    }
    // An argument that throws leaves its configuration behind, so the oldest may be overwritten.
    configurations[configuration_count++ % configurations.size()] = {grid, block, shared_bytes,
                                                                     stream};
}

void make_cooperative() {
    configurations[(configuration_count - 1) % configurations.size()].is_cooperative = true;
}

cudaError_t launch_error() {
    return last_launch_error;
}

void launch_configured(const BoundKernel& kernel, const char* signature) {
    const Address caller = STRAND_SIM_CALLER;
    last_launch_error = api_call([&] {
        if (configuration_count == 0) {
            refuse({Kind::launch, text("kernel `%s` is called like a function", kernel.name),
                    "Launch it: kernel<<<blocks, threads>>>(arguments).", stack_here(caller)},
                   cudaErrorMissingConfiguration);
        }
        launch_now(configurations[--configuration_count % configurations.size()], kernel,
                   with_template_arguments(kernel.name, signature), caller);
    });
}

void launch_bound(const LaunchShape& shape, const BoundKernel& kernel) {
    api_call([&] { launch_now(shape, kernel, kernel.name, 0); });
}

}  // namespace strand::sim

using namespace strand::sim;

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
    return api_call([&] {
        if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
            require(static_cast<std::size_t>(value) <= highest_shared_limit());
            current_device().shared_limits[address_of(kernel)] = value;
        }
    });
}

cudaError_t cudaFuncSetCacheConfig(const void* /*kernel*/, cudaFuncCache /*preference*/) {
    return succeed();
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* /*kernel*/,
                                                          int block_size, size_t shared_bytes) {
    return api_call([&] {
        require(block_size > 0);
        const int by_threads = block_size > 1024 ? 0 : 64 / ((block_size + 31) / 32);
        const int by_shared =
            static_cast<int>((highest_shared_limit() + 1024) / (shared_bytes + 1024));
        answer(blocks, std::min({by_threads, by_shared, 32}));
    });
}
