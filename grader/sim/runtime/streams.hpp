/// \file
/// The order that streams and events put work in.
///
/// All work is done at once, when it is issued. What a GPU would be free to do later or side by
/// side is remembered here as unfinished, so that the checks can tell where that would matter.
#pragma once

#include <chrono>
#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "grader/sim/runtime/findings.hpp"

namespace strand::sim {

struct Stream;

/// A launch, copy or memset.
struct Work {
    Time began;
    Time ended;
    Stream* stream;
    std::string name;
    Stack origin;
};

/// For each stream, when the last work began that something comes after.
using Progress = std::map<Stream*, Time>;

/// What a `cudaStream_t` points to.
struct Stream {
    int device = 0;
    unsigned flags = 0;
    bool is_default = false;  ///< Its device's.
    Progress after = {};      ///< What its next work comes after, its own included.
    std::deque<Work> unfinished = {};
};

/// What a `cudaEvent_t` points to.
struct Event {
    unsigned flags = 0;
    bool is_recorded = false;
    Progress after = {};
    std::chrono::steady_clock::time_point when = {};
};

struct Streams {
    std::deque<Stream> all;  ///< Events and other streams may refer to one after it is destroyed.
    std::set<Stream*> valid;
    std::map<int, Stream*> defaults;  ///< By device.
    std::vector<Stream*> busy;        ///< Those with unfinished work.
    Stream* running = nullptr;
    /// When the oldest work began that the host has not waited for; 0 if there is none.
    Time oldest_unfinished = 0;
    std::map<cudaEvent_t, std::unique_ptr<Event>> events;
};

/// The stream that a handle stands for on the current device, or null if it is not valid.
Stream* find_stream(cudaStream_t handle);

/// The same, in an API call that cannot do without it.
Stream& stream_for(cudaStream_t handle);

/// Whether the program has more than one stream that work could be in.
bool has_several_streams();

/// What work issued to `stream` now would come after.
Progress progress_of(Stream& stream);

/// Brackets a piece of work, and sets the timeline for it.
void begin_work(Stream& stream);
void end_work(Stream& stream, const std::string& name, const Stack& origin);

/// The host has waited for this much, or for all of a device.
void finish(const Progress& progress);
void finish_device(int device);

/// The work that was running at `time`, if it is not ordered before the running work.
const Work* concurrent_work_at(Time time);

/// The work that was running at `time`, if the host has not waited for it.
const Work* unfinished_work_at(Time time);

}  // namespace strand::sim
