/// \file
/// Streams and pinned memory that free themselves, and a copy that uses both.
///
/// A GPU copies only from and to *pinned* host memory, whose pages the system may not move. So
/// cudaMemcpy() takes ordinary memory through a pinned buffer of its own, at the pace of one core.
/// Several threads, each with a Ferry, can keep the bus full instead.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>

#include "grader/harness/device.cuh"

namespace strand {
// A solution may have a Stream of its own, which the linker must not take for the driver's.
inline namespace pinned_copies {

/// A queue of copies and kernels that runs beside all others, the default stream included.
class Stream {
public:
    Stream() { check_cuda(cudaStreamCreateWithFlags(&handle_, cudaStreamNonBlocking)); }
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;
    ~Stream() { harness::check_release(cudaStreamDestroy(handle_)); }

    [[nodiscard]] cudaStream_t get() const { return handle_; }

    /// Returns once all that was queued is done.
    void wait() const { check_cuda(cudaStreamSynchronize(handle_)); }

private:
    cudaStream_t handle_ = nullptr;
};

/// Owns pinned host memory. Pinning a page takes longer than copying it, so keep it for many uses.
class PinnedBuffer {
public:
    explicit PinnedBuffer(std::size_t bytes) : size_(bytes) {
        if (bytes > 0) {
            check_cuda(cudaMallocHost(&data_, bytes));
        }
    }
    PinnedBuffer(const PinnedBuffer&) = delete;
    PinnedBuffer& operator=(const PinnedBuffer&) = delete;
    ~PinnedBuffer() {
        harness::check_release(data_ != nullptr ? cudaFreeHost(data_) : cudaSuccess);
    }

    [[nodiscard]] std::span<std::byte> span() { return {static_cast<std::byte*>(data_), size_}; }

private:
    void* data_ = nullptr;
    std::size_t size_;
};

/// Carries arrays across the bus for one host thread, piece by piece through the two halves of a
/// pinned buffer. The thread works on one half while the other travels.
///
///     thread   fill 0   fill 1   fill 0   fill 1
///     stream            copy 0   copy 1   copy 0   copy 1
class Ferry {
public:
    /// Each half of `pinned` must hold at least one element, and be aligned for it.
    explicit Ferry(std::span<std::byte> pinned) : pinned_(pinned) {}

    /// Calls `fill(piece, first)` for what belongs at `device[first]` and after. The last piece may
    /// still be on its way at the return: queue its users in stream(), or wait for that.
    template <class T, class Fill>
    void send(DeviceSpan<T> device, Fill fill) {
        for (std::size_t first = 0; first < device.size;) {
            const std::span<T> piece = next_half<T>(device.size - first);
            fill(piece, first);
            stream_.wait();  // For the other half, which is filled next.
            check_cuda(cudaMemcpyAsync(device.data + first, piece.data(), piece.size_bytes(),
                                       cudaMemcpyHostToDevice, stream_.get()));
            first += piece.size();
        }
    }

    /// Calls `drain(piece, first)` with what lies at `device[first]` and after.
    template <class T, class Drain>
    void receive(DeviceSpan<const T> device, Drain drain) {
        const auto order = [&](std::size_t first) {
            const std::span<T> piece = next_half<T>(device.size - first);
            if (!piece.empty()) {
                check_cuda(cudaMemcpyAsync(piece.data(), device.data + first, piece.size_bytes(),
                                           cudaMemcpyDeviceToHost, stream_.get()));
            }
            return piece;
        };
        std::span<const T> piece = order(0);
        for (std::size_t first = 0; first < device.size;) {
            stream_.wait();
            const std::span<const T> next = order(first + piece.size());
            drain(piece, first);
            first += std::exchange(piece, next).size();
        }
        stream_.wait();  // Also if there was nothing to receive: both halves are free again.
    }

    /// Copies the array at `host` to `device`, as send() does.
    template <class T>
    void upload(DeviceSpan<T> device, const T* host) {
        send(device, [&](std::span<T> piece, std::size_t first) {
            std::copy_n(host + first, piece.size(), piece.data());
        });
    }

    /// Copies `device` to the array at `host`.
    template <class T>
    void download(T* host, DeviceSpan<const T> device) {
        receive(device, [&](std::span<const T> piece, std::size_t first) {
            std::copy_n(piece.data(), piece.size(), host + first);
        });
    }

    [[nodiscard]] const Stream& stream() const { return stream_; }

private:
    template <class T>
    std::span<T> next_half(std::size_t wanted) {
        const std::size_t half = pinned_.size() / 2;
        turn_ = 1 - turn_;
        return {reinterpret_cast<T*>(pinned_.data() + turn_ * half),
                std::min(wanted, half / sizeof(T))};
    }

    std::span<std::byte> pinned_;
    std::size_t turn_ = 0;
    Stream stream_;
};

}  // namespace pinned_copies
}  // namespace strand
