// The API of streams and events.

#include <chrono>
#include <memory>

#include "grader/sim/runtime/api.hpp"
#include "grader/sim/runtime/streams.hpp"

struct CUevent_st {
    unsigned flags = 0;
    bool is_recorded = false;
    strand::sim::Progress after = {};
    std::chrono::steady_clock::time_point when = {};
};

namespace strand::sim {
namespace {

using Event = CUevent_st;
using LiveEvents = std::map<Event*, std::unique_ptr<Event>>;

bool is_valid(cudaEvent_t event) {
    return lasting<LiveEvents>().contains(event);
}

/// An API call that needs a valid event as well as a valid stream.
template <class Body>
cudaError_t with_event(cudaEvent_t event, cudaStream_t stream, Body body) {
    return with_stream(stream, [&](Stream& found) {
        if (!is_valid(event)) {
            return cudaErrorInvalidResourceHandle;
        }
        body(found);
        return cudaSuccess;
    });
}

}  // namespace
}  // namespace strand::sim

using namespace strand::sim;

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    return api_call([&] {
        // Makes sure that the default stream is counted among the streams from now on.
        find_stream(nullptr);
        return stream == nullptr || flags > cudaStreamNonBlocking
                   ? cudaErrorInvalidValue
                   : answer(stream, &create_stream(flags));
    });
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
    return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return with_stream(stream, [&](Stream& found) {
        if (&found != stream) {
            return cudaErrorInvalidResourceHandle;
        }
        destroy_stream(found);
        return cudaSuccess;
    });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return with_stream(stream, [](Stream& found) {
        finish(progress_of(found));
        return cudaSuccess;
    });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return cudaStreamSynchronize(stream);
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
    return with_stream(stream, [&](const Stream& found) { return answer(flags, found.flags); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
    return with_event(event, stream, [&](Stream& found) { wait_in_stream(found, event->after); });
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
        answer(least, 0);
        answer(greatest, -5);
        return cudaSuccess;
    });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    return api_call([&] {
        if (event == nullptr || flags > (cudaEventBlockingSync | cudaEventDisableTiming)) {
            return cudaErrorInvalidValue;
        }
        auto created = std::make_unique<Event>(Event{flags});
        *event = created.get();
        lasting<LiveEvents>()[*event] = std::move(created);
        return cudaSuccess;
    });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return api_call([&] {
        return lasting<LiveEvents>().erase(event) == 0 ? cudaErrorInvalidResourceHandle
                                                       : cudaSuccess;
    });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return with_event(event, stream, [&](Stream& found) {
        *event = {event->flags, true, progress_of(found), std::chrono::steady_clock::now()};
    });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return api_call([&] {
        if (!is_valid(event)) {
            return cudaErrorInvalidResourceHandle;
        }
        finish(event->after);
        return cudaSuccess;
    });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    return cudaEventSynchronize(event);
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
    return api_call([&] {
        for (cudaEvent_t event : {start, end}) {
            if (!is_valid(event) || !event->is_recorded ||
                (event->flags & cudaEventDisableTiming) != 0) {
                return cudaErrorInvalidResourceHandle;
            }
        }
        return answer(milliseconds,
                      std::chrono::duration<float, std::milli>(end->when - start->when).count());
    });
}
