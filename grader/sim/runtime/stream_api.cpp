// The API of streams and events.

#include <chrono>
#include <memory>

#include "grader/sim/runtime/api.hpp"
#include "grader/sim/runtime/streams.hpp"

namespace strand::sim {
namespace {

/// What a `cudaEvent_t` points to.
struct Event {
    unsigned flags = 0;
    bool is_recorded = false;
    Progress after = {};
    std::chrono::steady_clock::time_point when = {};
};

using LiveEvents = std::map<cudaEvent_t, std::unique_ptr<Event>>;

Event& event_for(cudaEvent_t handle) {
    require(lasting<LiveEvents>().contains(handle), cudaErrorInvalidResourceHandle);
    return *lasting<LiveEvents>()[handle];
}

}  // namespace
}  // namespace strand::sim

using namespace strand::sim;

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    return api_call([&] {
        // Makes sure that the default stream is counted among the streams from now on.
        find_stream(nullptr);
        require(stream != nullptr && flags <= cudaStreamNonBlocking);
        *stream = reinterpret_cast<cudaStream_t>(&create_stream(flags));
    });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return api_call([&] {
        Stream& found = stream_for(stream);
        require(address_of(&found) == address_of(stream), cudaErrorInvalidResourceHandle);
        destroy_stream(found);
    });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return api_call([&] { finish(progress_of(stream_for(stream))); });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
    return api_call([&] { answer(flags, stream_for(stream).flags); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
    return api_call([&] { wait_in_stream(stream_for(stream), event_for(event).after); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned /*flags*/) {
    const cudaError_t error = cudaStreamSynchronize(stream);
    callback(stream, error, data);
    return error;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
    const cudaError_t error = cudaStreamSynchronize(stream);
    if (error == cudaSuccess) {
        function(data);
    }
    return error;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    return api_call([&] {
        offer(least, 0);
        offer(greatest, -5);
    });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    return api_call([&] {
        require(event != nullptr && flags <= (cudaEventBlockingSync | cudaEventDisableTiming));
        auto created = std::make_unique<Event>(Event{flags});
        *event = reinterpret_cast<cudaEvent_t>(created.get());
        lasting<LiveEvents>()[*event] = std::move(created);
    });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return api_call(
        [&] { require(lasting<LiveEvents>().erase(event) != 0, cudaErrorInvalidResourceHandle); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return api_call([&] {
        Event& found = event_for(event);
        found = {found.flags, true, progress_of(stream_for(stream)),
                 std::chrono::steady_clock::now()};
    });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return api_call([&] { finish(event_for(event).after); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
    return api_call([&] {
        const auto time_of = [](const Event& event) {
            require(event.is_recorded && (event.flags & cudaEventDisableTiming) == 0,
                    cudaErrorInvalidResourceHandle);
            return event.when;
        };
        const auto elapsed = time_of(event_for(end)) - time_of(event_for(start));
        answer(milliseconds, std::chrono::duration<float, std::milli>(elapsed).count());
    });
}
