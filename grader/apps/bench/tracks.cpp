// From the activities that a traced run counted to the tracks of a time line.
#include <algorithm>
#include <cmath>

#include "grader/apps/bench/rows.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

/// `numbers` holds a start, an end and bytes for each activity. Those of several streams overlap.
Track track_of(const std::string& name, const std::vector<double>& numbers) {
    constexpr double most_stretches = 400;
    Track track = {name};
    std::map<double, double> ends;  // By start.
    double last = 0;
    for (std::size_t first = 0; first + 2 < numbers.size(); first += 3) {
        const double start = numbers[first];
        const double end = numbers[first + 1];
        if (start >= 0 && end >= start && std::isfinite(end)) {
            ends[start] = std::max(ends[start], end);
            last = std::max(last, end);
            track.bytes += numbers[first + 2];
        }
    }
    double reached = 0;
    for (const auto& [start, end] : ends) {
        if (track.edges.empty() || start - reached > last / most_stretches) {
            track.edges.insert(track.edges.end(), {start, end});
        }
        track.seconds += std::max(0.0, end - std::max(start, reached));
        track.edges.back() = reached = std::max(reached, end);
    }
    return track;
}

}  // namespace

std::vector<Track> tracks_of(const Counters& counters) {
    // The counters come from the solution's process.
    constexpr std::size_t most_tracks = 8;
    constexpr std::size_t longest_name = 40;
    std::vector<Track> tracks;
    for (const auto& [key, numbers] : counters.values) {
        if (!key.starts_with(harness::lane_prefix) || tracks.size() == most_tracks) {
            continue;
        }
        const Track track =
            track_of(printable(key.substr(harness::lane_prefix.size(), longest_name)), numbers);
        if (!track.edges.empty()) {
            const auto is_later = [&](const Track& other) {
                return other.edges[0] > track.edges[0];
            };
            tracks.insert(std::find_if(tracks.begin(), tracks.end(), is_later), track);
        }
    }
    return tracks;
}

}  // namespace strand
