#include "grader/sim/runtime/streams.hpp"

#include <algorithm>

#include "grader/sim/runtime/api.hpp"
#include "grader/sim/runtime/execution.hpp"

namespace strand::sim {
namespace {

/// Older work in a stream counts as finished, which can hide a race but not invent one.
constexpr std::size_t most_unfinished = 256;

/// A device's default stream and its blocking streams wait for each other.
bool waits_implicitly(const Stream& a, const Stream& b) {
    return a.device == b.device && ((a.flags | b.flags) & cudaStreamNonBlocking) == 0 &&
           (a.is_default || b.is_default);
}

Time reached(const Progress& progress, Stream* stream) {
    const auto found = progress.find(stream);
    return found == progress.end() ? 0 : found->second;
}

void update_busy_streams() {
    auto& busy = runtime.streams.busy;
    std::erase_if(busy, [](const Stream* stream) { return stream->unfinished.empty(); });
    runtime.streams.oldest_unfinished = 0;
    for (const Stream* stream : busy) {
        const Time began = stream->unfinished.front().began;
        runtime.streams.oldest_unfinished =
            runtime.streams.oldest_unfinished == 0
                ? began
                : std::min(runtime.streams.oldest_unfinished, began);
    }
}

/// Starts time again from 1 before it can overflow, with nothing remembered.
void restart_time() {
    for (Stream& stream : runtime.streams.all) {
        stream.after.clear();
        stream.unfinished.clear();
    }
    update_busy_streams();
    for (const Region* region : live_regions()) {
        region->forget_accesses();
    }
    runtime.idioms.tickets = {};
    runtime.timeline.time = 1;
}

Stream& create_stream(unsigned flags) {
    Streams& streams = runtime.streams;
    Stream& stream = streams.all.emplace_back(Stream{current_device_number, flags});
    streams.valid.insert(&stream);
    return stream;
}

void wait_in_stream(Stream& stream, const Progress& progress) {
    for (const auto& [other, time] : progress) {
        stream.after[other] = std::max(stream.after[other], time);
    }
}

Event& event_for(cudaEvent_t handle) {
    require(runtime.streams.events.contains(handle), cudaErrorInvalidResourceHandle);
    return *runtime.streams.events[handle];
}

}  // namespace

Stream* find_stream(cudaStream_t handle) {
    Streams& streams = runtime.streams;
    if (handle == nullptr || handle == cudaStreamLegacy || handle == cudaStreamPerThread) {
        thread_local auto* const per_thread = new std::map<int, Stream*>();
        auto& by_device = handle == cudaStreamPerThread ? *per_thread : streams.defaults;
        Stream*& stream = by_device[current_device_number];
        if (stream == nullptr) {
            stream = &create_stream(cudaStreamDefault);
            stream->is_default = handle != cudaStreamPerThread;
        }
        return stream;
    }
    auto* stream = reinterpret_cast<Stream*>(handle);
    return streams.valid.contains(stream) ? stream : nullptr;
}

Stream& stream_for(cudaStream_t handle) {
    Stream* stream = find_stream(handle);
    require(stream != nullptr, cudaErrorInvalidResourceHandle);
    return *stream;
}

bool has_several_streams() {
    return runtime.streams.valid.size() > 1;
}

Progress progress_of(Stream& stream) {
    const auto wait_if_implicit = [&](const Stream* other) {
        if (other != &stream && waits_implicitly(stream, *other)) {
            wait_in_stream(stream, other->after);
        }
    };
    // An idle stream may be waiting for an event, and a destroyed one may still be busy.
    std::ranges::for_each(runtime.streams.valid, wait_if_implicit);
    std::ranges::for_each(runtime.streams.busy, wait_if_implicit);
    std::erase_if(stream.after, [](const auto& entry) { return entry.first->unfinished.empty(); });
    return stream.after;
}

void begin_work(Stream& stream) {
    if (runtime.timeline.time > Time{1} << 30) {
        restart_time();
    }
    Streams& streams = runtime.streams;
    streams.running = &stream;
    const Progress after = progress_of(stream);
    runtime.timeline.horizon = runtime.timeline.work_began = ++runtime.timeline.time;
    for (Stream* other : streams.busy) {
        const auto first =
            std::ranges::upper_bound(other->unfinished, reached(after, other), {}, &Work::began);
        if (first != other->unfinished.end()) {
            runtime.timeline.horizon = std::min(runtime.timeline.horizon, first->began);
        }
    }
}

void end_work(Stream& stream, const std::string& name, const Stack& origin) {
    if (stream.unfinished.empty()) {
        runtime.streams.busy.push_back(&stream);
    } else if (stream.unfinished.size() == most_unfinished) {
        stream.unfinished.pop_front();
    }
    stream.unfinished.push_back(
        {runtime.timeline.work_began, runtime.timeline.time, &stream, name, origin});
    stream.after[&stream] = runtime.timeline.work_began;
    update_busy_streams();
}

void finish(const Progress& progress) {
    for (const auto& [stream, time] : progress) {
        while (!stream->unfinished.empty() && stream->unfinished.front().began <= time) {
            stream->unfinished.pop_front();
        }
    }
    update_busy_streams();
    note_chore(Chore::wait);
    observe_device();
}

void finish_device(int device) {
    Stream all;
    for (const Stream* stream : runtime.streams.busy) {
        if (stream->device == device) {
            wait_in_stream(all, stream->after);
        }
    }
    finish(all.after);
}

const Work* concurrent_work_at(Time time) {
    const Work* work = unfinished_work_at(time);
    const Progress& before = runtime.streams.running->after;
    return work != nullptr && work->began > reached(before, work->stream) ? work : nullptr;
}

const Work* unfinished_work_at(Time time) {
    if (runtime.streams.oldest_unfinished == 0 || time < runtime.streams.oldest_unfinished) {
        return nullptr;
    }
    for (const Stream* stream : runtime.streams.busy) {
        const auto work = std::ranges::lower_bound(stream->unfinished, time, {}, &Work::ended);
        if (work != stream->unfinished.end() && work->began <= time) {
            return &*work;
        }
    }
    return nullptr;
}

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
        runtime.streams.valid.erase(&found);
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
        runtime.streams.events[*event] = std::move(created);
    });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return api_call(
        [&] { require(runtime.streams.events.erase(event) != 0, cudaErrorInvalidResourceHandle); });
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
