// Keeps CUDA's start-up out of the measurements, waits for the device, and counts what it did.
#include "grader/harness/device.cuh"
#include "grader/harness/probe.hpp"
#include "grader/technologies/cuda/counters.hpp"

#ifdef STRAND_SIMULATOR
#include <strand_sim/control.hpp>
#else
#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "grader/technologies/cuda/driver/tracer.cuh"
#endif

namespace strand::harness {
namespace {

class DeviceProbe : public Probe {
public:
    void start() override { check_cuda(cudaFree(nullptr)); }

    void synchronize() override {
        check_launch();
        check_cuda(cudaDeviceSynchronize());
    }
};

#ifdef STRAND_SIMULATOR

class SimulatorProbe : public DeviceProbe {
public:
    void begin_case(const CaseHeader& /*header*/) override { sim::begin_case(); }

    void begin_interval() override {
        before_ = sim::counters();
        sim::begin_interval();
    }

    void end_interval(Counters& counters) override {
        sim::end_interval();
        const sim::Counters now = sim::counters();
        const auto add_growth = [&](Counter name, std::uint64_t sim::Counters::* counter) {
            counters.add(name, static_cast<double>(now.*counter - before_.*counter));
        };
        add_growth(cuda_counter::launches, &sim::Counters::kernel_launches);
        add_growth(cuda_counter::threads, &sim::Counters::threads_launched);
        add_growth(cuda_counter::bytes_read, &sim::Counters::kernel_bytes_read);
        add_growth(cuda_counter::bytes_written, &sim::Counters::kernel_bytes_written);
        add_growth(cuda_counter::bytes_to_device, &sim::Counters::bytes_to_device);
        add_growth(cuda_counter::bytes_to_host, &sim::Counters::bytes_to_host);
        counters.add(cuda_counter::largest_launch, static_cast<double>(now.largest_launch_threads));
        counters.add(cuda_counter::peak_bytes, static_cast<double>(now.peak_device_bytes));
        counters.add(cuda_counter::devices, static_cast<double>(now.devices_used));
    }

    void end_case() override { sim::end_case(); }

private:
    sim::Counters before_;
};

Registered<SimulatorProbe> probe;

#else

class GpuProbe : public DeviceProbe {
public:
    void begin_case(const CaseHeader& /*header*/) override {
        const std::scoped_lock lock(mutex_);
        peak_bytes_ = live_bytes_;
    }

    void end_interval(Counters& counters) override {
        const std::scoped_lock lock(mutex_);
        counters.add(cuda_counter::peak_bytes, static_cast<double>(peak_bytes_));
    }

    cudaError_t note_allocation(cudaError_t status, void* const* pointer, std::size_t bytes) {
        if (status == cudaSuccess) {
            const std::scoped_lock lock(mutex_);
            sizes_[*pointer] = bytes;
            live_bytes_ += bytes;
            peak_bytes_ = std::max(peak_bytes_, live_bytes_);
        }
        return status;
    }

    void note_release(void* pointer) {
        const std::scoped_lock lock(mutex_);
        if (const auto entry = sizes_.extract(pointer)) {
            live_bytes_ -= entry.mapped();
        }
    }

private:
    std::mutex mutex_;
    std::unordered_map<void*, std::size_t> sizes_;
    std::size_t live_bytes_ = 0;
    std::size_t peak_bytes_ = 0;
};

// Built before and destroyed after a solution's static buffers.
[[gnu::init_priority(101)]] Registered<GpuProbe> probe;
[[gnu::init_priority(101)]] Registered<Tracer> tracer;

#endif

}  // namespace

#ifndef STRAND_SIMULATOR
// The linker's --wrap sends every call of these here.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names.
extern "C" {
cudaError_t __real_cudaMalloc(void**, std::size_t);
cudaError_t __real_cudaMallocAsync(void**, std::size_t, cudaStream_t);
cudaError_t __real_cudaFree(void*);
cudaError_t __real_cudaFreeAsync(void*, cudaStream_t);
cudaError_t __real_cudaMemcpy(void*, const void*, std::size_t, cudaMemcpyKind);
cudaError_t __real_cudaMemcpyAsync(void*, const void*, std::size_t, cudaMemcpyKind, cudaStream_t);
cudaError_t __real_cudaLaunchKernel(const void*, dim3, dim3, void**, std::size_t, cudaStream_t);
cudaError_t __real_cudaLaunchKernelExC(const cudaLaunchConfig_t*, const void*, void**);
// What <<<...>>> calls in CUDA 13. Older toolkits lack it.
[[gnu::weak]] cudaError_t __real___cudaLaunchKernel(void*, dim3, dim3, void**, std::size_t,
                                                    cudaStream_t);

cudaError_t __wrap_cudaMalloc(void** pointer, std::size_t bytes) {
    return probe.note_allocation(__real_cudaMalloc(pointer, bytes), pointer, bytes);
}

cudaError_t __wrap_cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t stream) {
    return probe.note_allocation(__real_cudaMallocAsync(pointer, bytes, stream), pointer, bytes);
}

cudaError_t __wrap_cudaFree(void* pointer) {
    probe.note_release(pointer);
    return __real_cudaFree(pointer);
}

cudaError_t __wrap_cudaFreeAsync(void* pointer, cudaStream_t stream) {
    probe.note_release(pointer);
    return __real_cudaFreeAsync(pointer, stream);
}

cudaError_t __wrap_cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
    return tracer.watch(Tracer::lane_of(kind), bytes, nullptr,
                        [&] { return __real_cudaMemcpy(to, from, bytes, kind); });
}

cudaError_t __wrap_cudaMemcpyAsync(void* to, const void* from, std::size_t bytes,
                                   cudaMemcpyKind kind, cudaStream_t stream) {
    return tracer.watch(Tracer::lane_of(kind), bytes, stream,
                        [&] { return __real_cudaMemcpyAsync(to, from, bytes, kind, stream); });
}

cudaError_t __wrap_cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                    std::size_t shared_bytes, cudaStream_t stream) {
    return tracer.watch("kernels", 0, stream, [&] {
        return __real_cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
    });
}

cudaError_t __wrap_cudaLaunchKernelExC(const cudaLaunchConfig_t* launch, const void* kernel,
                                       void** arguments) {
    return tracer.watch("kernels", 0, launch->stream,
                        [&] { return __real_cudaLaunchKernelExC(launch, kernel, arguments); });
}

cudaError_t __wrap___cudaLaunchKernel(void* kernel, dim3 grid, dim3 block, void** arguments,
                                      std::size_t shared_bytes, cudaStream_t stream) {
    return tracer.watch("kernels", 0, stream, [&] {
        return __real___cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
    });
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
#endif

}  // namespace strand::harness
