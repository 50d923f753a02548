/// \file
/// What passes between the grader and a driver, over a socket in the driver's folder.
///
///     driver: Hello
///     grader: CaseHeader, the input        +
///     driver: ready                        |
///     grader: go                           |  once for every case
///     driver: done                         |
///     driver: Measurements, the output     |
///     driver: finished                     +
///
/// The grader's own clock runs from `go` to `done`.
///
/// A case has the device to itself, but the driver may let others have it in two places. Before
/// `ready` it may say `aside`, and later `back`, which the grader answers with `go`. After `done`
/// it may send an empty message, and then uses the device no more.
///
/// A run that is not marked saves copies: two open files come with the CaseHeader. The first holds
/// the input. After the Measurements the driver says `stored` if it has written the output into the
/// second, and `follows` if that is too large for a file of the sandbox.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <tuple>

#include "grader/harness/counters.hpp"

namespace strand::harness {

inline constexpr const char* socket_name = "strand.socket";
/// Names a file that holds a CaseHeader and an input, to be run with no grader.
inline constexpr const char* replay_variable = "STRAND_REPLAY";

/// A dying driver prints this, a verdict, the stack in the form of a place, and a message.
inline constexpr std::string_view fault_prefix = "strand-fault ";
/// A place in a message is this, then return addresses in hexadecimal with commas between, then
/// `}`. The grader writes the first of them that lies in the submission as file and line.
inline constexpr std::string_view place_prefix = "@{";

/// A counter of timed runs: the CPU time of all but the driver's own thread, from the arrival of a
/// case until its marked interval.
inline constexpr const char* early_seconds_counter = "driver.early_seconds";

enum class Signal : char {
    ready = 'R',
    go = 'G',
    done = 'D',
    finished = 'F',
    aside = 'A',
    back = 'B',
    stored = 'S',
    follows = 'O',
};

/// A message is its size and then its bytes.
inline constexpr std::uint64_t empty_message = 0;

/// Counters of traced runs are named by this and a lane of the time line. They hold a start, an end
/// and a number of bytes for each activity. Only the time that the driver's clocks take counts.
inline constexpr std::string_view lane_prefix = "lane.";

struct Hello {
    std::int32_t ranks = 1;
};

struct CaseHeader {
    std::int32_t workers = 1;
    std::int16_t timed = 0;
    std::int16_t traced = 0;  ///< Asks for a time line, which may slow the run down.
    /// Which way a probe steers what a solution leaves to chance. With 0, it does not.
    std::int16_t schedule = 0;
    std::int16_t one_rank = 0;  ///< The workers are its threads, where they would be ranks.
};

struct Measurements {
    double seconds = 0;
    std::map<std::string, double> seconds_apart;
    Counters counters;

    static auto fields(auto& self) {
        return std::tie(self.seconds, self.seconds_apart, self.counters);
    }
};

}  // namespace strand::harness
