// cudaMalloc() and its kin.

#include <span>

#include "grader/sim/runtime/access.hpp"
#include "grader/sim/runtime/api.hpp"
#include "grader/sim/runtime/streams.hpp"

namespace strand::sim {
namespace {

constexpr std::size_t pitch_alignment = 512;

std::size_t device_bytes(const Region& region) {
    return region.space == Space::pinned ? 0 : region.size;
}

void allocate(void** pointer, std::size_t bytes, Space space) {
    answer<void*>(pointer, nullptr);
    if (bytes == 0) {
        return;
    }
    Device& device = current_device();
    const std::size_t room = space == Space::pinned
                                 ? allocations.size / 1024
                                 : device_memory_bytes() - device.allocated_bytes;
    const Region* region =
        bytes > room ? nullptr : allocate_region(bytes, space, current_device_number);
    require(region != nullptr, cudaErrorMemoryAllocation);
    catch_device_crashes();
    note_chore(Chore::allocation, bytes);
    device.allocated_bytes += device_bytes(*region);
    runtime.devices.allocated_bytes += device_bytes(*region);
    runtime.counters.peak_device_bytes =
        std::max(runtime.counters.peak_device_bytes, runtime.devices.allocated_bytes);
    *pointer = bytes_at(region->begin);
}

void release(Region& region) {
    device_numbered(region.device).allocated_bytes -= device_bytes(region);
    runtime.devices.allocated_bytes -= device_bytes(region);
    release_region(region);
}

[[noreturn]] void refuse_to_free(const Region* region, Address address, bool expects_pinned) {
    Report report{Kind::wrong_memory, "this call frees memory that CUDA did not allocate",
                  "Pass the very pointer that the allocation returned, once: to cudaFree() for "
                  "device memory, and to cudaFreeHost() for pinned memory."};
    if (region != nullptr && region->owner == Owner::runtime) {
        report = report_on(region, report);
        report.message = "this call frees " + region->describe();
        if (region->freed) {
            report.message += ", which was already freed at {other}";
        } else if (address != region->begin) {
            report.message += " by a pointer that is not to its start";
        } else {
            report.message += expects_pinned ? " with cudaFreeHost()" : " with cudaFree()";
        }
    }
    refuse(report);
}

/// Memory is freed even after a fault, so that the next test case finds the device empty.
cudaError_t free_allocation(void* pointer, bool expects_pinned, bool waits) {
    refuse_in_device_code();
    const RuntimeLock lock;
    const cudaError_t error = attempt([&] {
        if (Region* region = find_region(address_of(pointer));
            region != nullptr && region->owner == Owner::runtime && !region->freed &&
            region->begin == address_of(pointer) &&
            (region->space == Space::pinned) == expects_pinned) {
            if (waits) {
                finish_device(region->device);
            }
            release(*region);
        } else if (pointer != nullptr) {
            refuse_to_free(region, address_of(pointer), expects_pinned);
        }
    });
    return api_call([&] { require(error == cudaSuccess, error); });
}

Region* region_holding(const void* pointer) {
    Region* region = find_region(address_of(pointer));
    return region != nullptr && !region->freed && region->holds(address_of(pointer), 1) ? region
                                                                                        : nullptr;
}

}  // namespace

void free_all(int device) {
    for (Region* region : live_regions()) {
        if (region->owner == Owner::runtime && region->device == device) {
            release(*region);
        }
    }
}

Space space_of(const void* pointer) {
    if (local_memory.holds(address_of(pointer))) {
        return Space::local;
    }
    const RuntimeLock lock;
    const Region* region = find_region(address_of(pointer));
    return region == nullptr ? Space::host : region->space;
}

}  // namespace strand::sim

using namespace strand::sim;

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
    return api_call([&] { allocate(pointer, bytes, Space::global); });
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
    return api_call([&] {
        stream_for(stream);
        allocate(pointer, bytes, Space::global);
    });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned /*flags*/) {
    return api_call([&] { allocate(pointer, bytes, Space::managed); });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
    return api_call([&] {
        const std::size_t padded = round_up(width, pitch_alignment);
        std::size_t bytes = 0;
        require(padded >= width && !__builtin_mul_overflow(padded, height, &bytes),
                cudaErrorMemoryAllocation);
        answer(pitch, padded);
        allocate(pointer, bytes, Space::global);
    });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
    pointer->xsize = extent.width;
    pointer->ysize = extent.height;
    return cudaMallocPitch(&pointer->ptr, &pointer->pitch, extent.width,
                           extent.height * extent.depth);
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
    return api_call([&] { allocate(pointer, bytes, Space::pinned); });
}

cudaError_t cudaFree(void* pointer) {
    return free_allocation(pointer, false, true);
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t /*stream*/) {
    return free_allocation(pointer, false, false);
}

cudaError_t cudaFreeHost(void* pointer) {
    return free_allocation(pointer, true, true);
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned /*flags*/) {
    return api_call([&] {
        require(pointer != nullptr && bytes != 0);
        if (const Region* region = region_holding(pointer)) {
            throw Failure{region->owner == Owner::registration
                              ? cudaErrorHostMemoryAlreadyRegistered
                              : cudaErrorInvalidValue};
        }
        Region& region =
            adopt_region(address_of(pointer), bytes, Space::pinned, Owner::registration);
        region.origin = stack_here();
        runtime.memory.around_host_regions.extend(region.begin, bytes);
    });
}

cudaError_t cudaHostUnregister(void* pointer) {
    return api_call([&] {
        Region* region = region_holding(pointer);
        require(region != nullptr && region->owner == Owner::registration,
                cudaErrorHostMemoryNotRegistered);
        release_region(*region);
    });
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* host_pointer, unsigned flags) {
    return api_call([&] {
        const Region* region = region_holding(host_pointer);
        require(region != nullptr && !region->is_device_only() && flags == 0);
        answer(device_pointer, host_pointer);
    });
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
    return api_call([&] {
        offer(free_bytes, device_memory_bytes() - current_device().allocated_bytes);
        offer(total_bytes, device_memory_bytes());
    });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
    return api_call([&] {
        void* const address = const_cast<void*>(pointer);
        const Region* region = region_holding(pointer);
        if (region == nullptr) {
            answer(attributes, {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, address});
        } else if (region->is_device_only()) {
            answer(attributes, {cudaMemoryTypeDevice, region->device, address, nullptr});
        } else {
            const auto type =
                region->space == Space::pinned ? cudaMemoryTypeHost : cudaMemoryTypeManaged;
            answer(attributes, {type, region->device, address, address});
        }
    });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise /*advice*/,
                          cudaMemLocation /*location*/) {
    return api_call([&] {
        const Region* region = region_holding(pointer);
        require(region != nullptr && region->space == Space::managed &&
                region->holds(address_of(pointer), bytes));
    });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
    return api_call([&] {
        require_device(device);
        answer(pool, reinterpret_cast<cudaMemPool_t>(&device_numbered(device)));
    });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr /*attribute*/,
                                    void* value) {
    return api_call([&] { require(pool != nullptr && value != nullptr); });
}

/// The simulator does not keep pools apart, so this opens all of the device's memory.
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* list, size_t count) {
    return api_call([&] {
        const auto owner = reinterpret_cast<Device*>(pool) - &device_numbered(0);
        require(owner >= 0 && owner < device_count() && list != nullptr);
        for (const auto& [location, flags] : std::span(list, count)) {
            require_device(location.id);
            std::uint64_t& peers = device_numbered(location.id).peers;
            const std::uint64_t bit = std::uint64_t{1} << owner;
            peers = flags == cudaMemAccessFlagsProtNone ? peers & ~bit : peers | bit;
        }
    });
}
