/// \file
/// The time line of a run on a GPU: an event before and after every copy and launch, in its stream.
#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <string>

#include "grader/harness/device.cuh"
#include "grader/harness/probe.hpp"

namespace strand::harness {

class Tracer : public Probe {
public:
    void begin_case(const CaseHeader& header) override {
        is_wanted_ = header.traced != 0;
        seconds_so_far_ = 0;
    }

    void start_clock() override {
        if (is_wanted_) {
            origin_ = record(nullptr);
            is_running_ = true;
        }
    }

    void stop_clock(Counters& counters) override {
        if (!is_running_.exchange(false)) {
            return;
        }
        const Event finish = record(nullptr);
        check_cuda(cudaEventSynchronize(finish.get()));
        for (const Activity& activity : activities_) {
            const std::string lane = std::string(lane_prefix) + activity.lane;
            counters.add(lane, seconds_at(activity.start));
            counters.add(lane, seconds_at(activity.end));
            counters.add(lane, static_cast<double>(activity.bytes));
        }
        seconds_so_far_ = seconds_at(finish);
        activities_.clear();
        origin_.reset();
    }

    /// Makes `call`, which queues work in `stream`. Any thread may.
    cudaError_t watch(const char* lane, std::size_t bytes, cudaStream_t stream, const auto& call) {
        if (!is_running_) {
            return call();
        }
        Event start = record(stream);
        const cudaError_t status = call();
        Event end = record(stream);
        const std::scoped_lock lock(mutex_);
        activities_.push_back({lane, bytes, std::move(start), std::move(end)});
        return status;
    }

    static const char* lane_of(cudaMemcpyKind kind) {
        if (kind == cudaMemcpyHostToDevice) {
            return "upload";
        }
        return kind == cudaMemcpyDeviceToHost ? "download" : "other copies";
    }

private:
    struct DestroyEvent {
        void operator()(cudaEvent_t event) const { check_release(cudaEventDestroy(event)); }
    };
    using Event = std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, DestroyEvent>;

    struct Activity {
        const char* lane;
        std::size_t bytes;
        Event start;
        Event end;
    };

    static Event record(cudaStream_t stream) {
        cudaEvent_t handle = nullptr;
        check_cuda(cudaEventCreate(&handle));
        Event event(handle);
        check_cuda(cudaEventRecord(handle, stream));
        return event;
    }

    [[nodiscard]] double seconds_at(const Event& event) const {
        float milliseconds = 0;
        check_cuda(cudaEventElapsedTime(&milliseconds, origin_.get(), event.get()));
        return seconds_so_far_ + 1e-3 * milliseconds;
    }

    bool is_wanted_ = false;
    std::atomic<bool> is_running_ = false;
    double seconds_so_far_ = 0;  ///< In the case's earlier timed parts.
    Event origin_;
    std::mutex mutex_;
    std::deque<Activity> activities_;
};

}  // namespace strand::harness
