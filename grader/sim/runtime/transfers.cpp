// Copies and memsets.

#include <cstring>

#include "grader/sim/runtime/access.hpp"
#include "grader/sim/runtime/api.hpp"
#include "grader/sim/runtime/deferred.hpp"
#include "grader/sim/runtime/streams.hpp"

namespace strand::sim {
namespace {

/// When a call returns: with its work done, or with it only queued.
enum class Wait { until_done, not_at_all };

struct Shape {
    std::size_t width;
    std::size_t height = 1;
};

/// The source or the destination.
struct Side {
    Side(const void* pointer, std::size_t row_pitch)
        : address(address_of(pointer)), pitch(row_pitch) {
        region = find_region(address);
        if (region != nullptr && !allocations.holds(address) && !region->holds(address, 1)) {
            region = nullptr;
        }
    }

    [[nodiscard]] bool is_on_device() const {
        return region != nullptr && region->space != Space::pinned;
    }
    [[nodiscard]] Address row(std::size_t number) const { return address + number * pitch; }

    Address address;
    std::size_t pitch;
    Region* region;
};

void check_side(const Side& side, Shape shape, const char* role, bool must_be_on_device) {
    const Region* region = side.region;
    const auto refuse_side = [&](Kind kind, const std::string& what, const char* cure) {
        refuse(report_on(region, {kind, text("the %s of this call is ", role) + what, cure}));
    };
    if (side.address == 0) {
        refuse_side(Kind::wrong_memory, "a null pointer",
                    "Allocate it first, and check that the allocation succeeded.");
    } else if (region == nullptr) {
        if (must_be_on_device || allocations.holds(side.address)) {
            refuse_side(Kind::wrong_memory, "not device memory",
                        "The destination comes first and the source second, and the direction "
                        "must agree. Pass the pointer itself, not its address.");
        }
    } else if (region->freed) {
        refuse_side(Kind::wrong_memory, region->describe() + ", which was freed at {other}",
                    "Free memory only after its last use.");
    } else if (region->owner == Owner::variable && region->is_device_only() &&
               !region->address_given) {
        refuse_side(Kind::wrong_memory, "the host's address for " + region->describe(),
                    "Use cudaMemcpyToSymbol(), cudaMemcpyFromSymbol() or cudaGetSymbolAddress().");
    } else if (const std::size_t bytes = side.pitch * (shape.height - 1) + shape.width;
               !region->holds(side.address, bytes)) {
        refuse_side(Kind::out_of_bounds,
                    text("%zu bytes from ", bytes) + region->describe_byte(side.address),
                    "Give both the allocation and the call their sizes in bytes: the count times "
                    "sizeof the element.");
    }
}

void track_side(const Side& side, Shape shape, bool is_write, Wait wait) {
    if (side.region == nullptr) {
        return;
    }
    if (is_write) {
        side.region->transfer_end = side.row(shape.height - 1) + shape.width;
    }
    // Only another stream or the host could get at the memory too early.
    const bool remember =
        wait == Wait::not_at_all && (has_several_streams() || !side.region->is_device_only());
    for (std::size_t row = 0; row < shape.height; ++row) {
        track_transfer(*side.region, side.row(row), shape.width, is_write, remember);
    }
}

void copy_row(const Side& to, const Side& from, std::size_t row, std::size_t bytes) {
    if (to.is_on_device() && from.is_on_device()) {
        copy_marks(*to.region, to.row(row), *from.region, from.row(row), bytes);
    } else if (to.is_on_device()) {
        to.region->mark_written(to.row(row), bytes);
        runtime.counters.bytes_to_device += bytes;
    } else if (from.is_on_device()) {
        check_copy_to_host(*from.region, from.row(row), bytes);
        watch_unwritten_copy(to.row(row), *from.region, from.row(row), bytes);
        runtime.counters.bytes_to_host += bytes;
    }
    std::memmove(bytes_at(to.row(row)), bytes_at(from.row(row)), bytes);
}

/// Does `work` as the next thing in a stream, unless a kernel has failed before it.
void in_stream(cudaStream_t handle, const char* name, bool host_waits, auto work) {
    Stream& stream = stream_for(handle);
    if (current_device().fault == cudaSuccess) {
        select_variables();
        begin_work(stream);
        work();
        end_work(stream, name, host_waits ? Stack() : stack_here());
        submit_deferred();
    }
    if (host_waits) {
        finish(progress_of(stream));
    }
}

Chore chore_of(const Side& to, const Side& from) {
    if (to.is_on_device() == from.is_on_device()) {
        return Chore::device_copy;
    }
    if (to.region != nullptr && from.region != nullptr) {
        return Chore::pinned_copy;
    }
    return to.is_on_device() ? Chore::pageable_upload : Chore::pageable_download;
}

void copy_checked(const Side& to, const Side& from, Shape shape, cudaStream_t stream, Wait wait) {
    // A copy into pageable memory is done when the call returns, whatever the call is named.
    wait = to.region == nullptr ? Wait::until_done : wait;
    for (const Side* side : {&to, &from}) {
        // CUDA does not say which device such a copy waits for, so it gets the benefit of the
        // doubt.
        if (wait == Wait::until_done && side->region != nullptr &&
            side->region->owner == Owner::runtime && side->is_on_device() &&
            side->region->device != current_device_number) {
            finish_device(side->region->device);
        }
    }
    note_chore(chore_of(to, from), shape.width * shape.height);
    in_stream(stream, "cudaMemcpyAsync", wait == Wait::until_done, [&] {
        track_side(from, shape, false, wait);
        track_side(to, shape, true, wait);
        for (std::size_t row = 0; row < shape.height; ++row) {
            copy_row(to, from, row, shape.width);
        }
    });
}

cudaError_t copy(void* to_pointer, std::size_t to_pitch, const void* from_pointer,
                 std::size_t from_pitch, Shape shape, cudaMemcpyKind kind, cudaStream_t stream,
                 Wait wait) {
    return api_call([&] {
        require(static_cast<unsigned>(kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
        if (shape.width == 0 || shape.height == 0) {
            return;
        }
        require(shape.width <= to_pitch && shape.width <= from_pitch, cudaErrorInvalidPitchValue);
        const Side to(to_pointer, to_pitch);
        const Side from(from_pointer, from_pitch);
        const bool within_device = kind == cudaMemcpyDeviceToDevice;
        check_side(to, shape, "destination", within_device || kind == cudaMemcpyHostToDevice);
        check_side(from, shape, "source", within_device || kind == cudaMemcpyDeviceToHost);
        copy_checked(to, from, shape, stream, wait);
    });
}

cudaError_t fill(void* pointer, std::size_t pitch, int value, Shape shape, cudaStream_t stream,
                 Wait wait) {
    return api_call([&] {
        if (shape.width == 0 || shape.height == 0) {
            return;
        }
        require(shape.width <= pitch);
        const Side to(pointer, pitch);
        check_side(to, shape, "destination", true);
        // cudaMemset() makes the host wait only if the memory is the host's to read.
        const bool host_waits = wait == Wait::until_done && !to.region->is_device_only();
        note_chore(Chore::fill, shape.width * shape.height);
        in_stream(stream, "cudaMemsetAsync", host_waits, [&] {
            track_side(to, shape, true, wait);
            for (std::size_t row = 0; row < shape.height; ++row) {
                to.region->mark_written(to.row(row), shape.width);
                std::memset(bytes_at(to.row(row)), value, shape.width);
            }
        });
    });
}

Region& variable_at(const void* symbol) {
    Region* region = find_region(address_of(symbol));
    if (region != nullptr && region->owner == Owner::variable &&
        region->begin == address_of(symbol) && region->space != Space::shared) {
        return *region;
    }
    refuse({Kind::wrong_memory, "this call's symbol is no __device__ or __constant__ variable",
            "Pass the variable itself: not its address, its name in quotes, or a pointer."},
           cudaErrorInvalidSymbol);
}

cudaError_t copy_symbol(const void* symbol, std::size_t offset, const void* other_pointer,
                        std::size_t bytes, bool to_symbol, cudaMemcpyKind kind, cudaStream_t stream,
                        Wait wait) {
    return api_call([&] {
        const Region& variable = variable_at(symbol);
        require(kind == cudaMemcpyDefault || kind == cudaMemcpyDeviceToDevice ||
                    kind == (to_symbol ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost),
                cudaErrorInvalidMemcpyDirection);
        if (bytes == 0) {
            return;
        }
        if (!variable.holds(variable.begin + offset, bytes)) {
            refuse({Kind::out_of_bounds,
                    text("this call copies %zu bytes at byte %zu of ", bytes, offset) +
                        variable.describe(),
                    "Copy no more than sizeof the variable."});
        }
        const Side device(bytes_at(variable.begin + offset), bytes);
        const Side other(other_pointer, bytes);
        check_side(other, {bytes}, to_symbol ? "source" : "destination",
                   kind == cudaMemcpyDeviceToDevice);
        copy_checked(to_symbol ? device : other, to_symbol ? other : device, {bytes}, stream, wait);
    });
}

unsigned char* corner(const cudaPitchedPtr& box, cudaPos position, std::size_t slice) {
    return static_cast<unsigned char*>(box.ptr) +
           ((position.z + slice) * box.ysize + position.y) * box.pitch + position.x;
}

}  // namespace
}  // namespace strand::sim

using namespace strand::sim;

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
    return copy(to, to_pitch, from, from_pitch, {width, height}, kind, nullptr, Wait::until_done);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
    return copy(to, to_pitch, from, from_pitch, {width, height}, kind, stream, Wait::not_at_all);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) {
    cudaError_t error = cudaSuccess;
    for (size_t slice = 0; slice < copy->extent.depth && error == cudaSuccess; ++slice) {
        error = cudaMemcpy2D(corner(copy->dstPtr, copy->dstPos, slice), copy->dstPtr.pitch,
                             corner(copy->srcPtr, copy->srcPos, slice), copy->srcPtr.pitch,
                             copy->extent.width, copy->extent.height, copy->kind);
    }
    return error;
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t bytes) {
    const cudaError_t error = api_call([&] {
        require_device(to_device);
        require_device(from_device);
        finish_device(to_device);
        finish_device(from_device);
    });
    return error != cudaSuccess ? error : cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice);
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
    return fill(to, pitch, value, {width, height}, nullptr, Wait::until_done);
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
    return fill(to, pitch, value, {width, height}, stream, Wait::not_at_all);
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
    cudaError_t error = cudaSuccess;
    for (size_t slice = 0; slice < extent.depth && error == cudaSuccess; ++slice) {
        error = cudaMemset2D(corner(to, {}, slice), to.pitch, value, extent.width, extent.height);
    }
    return error;
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
    return copy_symbol(symbol, offset, from, bytes, true, kind, nullptr, Wait::until_done);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
    return copy_symbol(symbol, offset, to, bytes, false, kind, nullptr, Wait::until_done);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_symbol(symbol, offset, from, bytes, true, kind, stream, Wait::not_at_all);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_symbol(symbol, offset, to, bytes, false, kind, stream, Wait::not_at_all);
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
    return api_call([&] {
        Region& variable = variable_at(symbol);
        variable.address_given = true;
        answer<void*>(pointer, bytes_at(variable.begin));
    });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
    return api_call([&] { answer(bytes, variable_at(symbol).size); });
}
