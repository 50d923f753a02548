/// \file
/// Large copies between ordinary host memory and the device, at nearly the rate of the bus.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

#include "grader/harness/interposing.hpp"
#include "grader/harness/streams.cuh"

namespace strand::harness {

/// One array to copy. Both sides are containers or spans, and `target` is large enough.
struct Parcel {
    Parcel(auto& target, const auto& source)
        : to(reinterpret_cast<std::byte*>(target.data())),
          from(reinterpret_cast<const std::byte*>(source.data())),
          bytes(source.size() * sizeof *source.data()) {
        static_assert(
            std::same_as<std::remove_cvref_t<decltype(*source.data())>&, decltype(*target.data())>);
    }

    std::byte* to;
    const std::byte* from;
    std::size_t bytes;
};

inline std::size_t bytes_in(std::span<const Parcel> parcels) {
    std::size_t total = 0;
    for (const Parcel& parcel : parcels) {
        total += parcel.bytes;
    }
    return total;
}

/// Threads that each have a Ferry, and sleep between jobs. Starting them for every job would take
/// as long as copying 20 MB.
class Courier {
public:
    /// The calling thread is one of the `threads`.
    Courier(std::size_t threads, std::size_t pinned_bytes_each)
        : pinned_(threads * pinned_bytes_each) {
        int device = 0;
        check_cuda(cudaGetDevice(&device));
        for (std::size_t id = 0; id < threads; ++id) {
            ferries_.emplace_back(
                pinned_.span().subspan(id * pinned_bytes_each, pinned_bytes_each));
        }
        for (std::size_t id = 1; id < threads; ++id) {
            helpers_.emplace_back([this, id, device] {
                check_cuda(cudaSetDevice(device));
                help(id);
            });
        }
    }

    ~Courier() { post(nullptr); }

    /// Copies to the device or to the host. No earlier work on the parcels may still be under way.
    /// \return The CPU time that all but the calling thread have taken since the last job.
    double carry(std::span<const Parcel> parcels, cudaMemcpyKind kind) {
        const Job job = {parcels, kind};
        post(&job);
        carry_share(job, 0);
        std::unique_lock lock(mutex_);
        finished_.wait(lock, [this] { return busy_ == 0; });
        return std::exchange(helpers_seconds_, 0);
    }

private:
    struct Job {
        std::span<const Parcel> parcels;
        cudaMemcpyKind kind;
    };

    /// With the parcels laid end to end, each thread takes an equal stretch.
    void carry_share(const Job& job, std::size_t id) {
        Ferry& ferry = ferries_[id];
        const std::size_t share = divide_up(bytes_in(job.parcels), ferries_.size());
        std::size_t start = 0;
        for (const auto& [to, from, bytes] : job.parcels) {
            const std::size_t first = std::clamp(id * share, start, start + bytes) - start;
            const std::size_t end = std::clamp((id + 1) * share, start, start + bytes) - start;
            if (job.kind == cudaMemcpyHostToDevice) {
                ferry.upload<std::byte>({to + first, end - first}, from + first);
            } else {
                ferry.download<std::byte>(to + first, {from + first, end - first});
            }
            start += bytes;
        }
        ferry.stream().wait();
    }

    /// Without a job, the helpers end.
    void post(const Job* job) {
        const std::scoped_lock lock(mutex_);
        job_ = job;
        busy_ = helpers_.size();
        ++jobs_posted_;
        posted_.notify_all();
    }

    const Job* await_job(std::size_t number) {
        std::unique_lock lock(mutex_);
        posted_.wait(lock, [&] { return jobs_posted_ == number; });
        return job_;
    }

    void help(std::size_t id) {
        double reported = 0;
        for (std::size_t number = 1; const Job* job = await_job(number); ++number) {
            carry_share(*job, id);
            const double seconds = cpu_seconds_of_thread();
            const std::scoped_lock lock(mutex_);
            helpers_seconds_ += seconds - std::exchange(reported, seconds);
            if (--busy_ == 0) {
                finished_.notify_one();
            }
        }
    }

    PinnedBuffer pinned_;
    std::deque<Ferry> ferries_;
    std::mutex mutex_;
    std::condition_variable posted_;
    std::condition_variable finished_;
    const Job* job_ = nullptr;
    std::size_t jobs_posted_ = 0;
    std::size_t busy_ = 0;
    double helpers_seconds_ = 0;
    std::vector<std::jthread> helpers_;  // Last, so that they end before the rest goes.
};

}  // namespace strand::harness
