/// \file
/// What a judge learns of a solution's threads. Runs under a sanitizer do not measure these.
#pragma once

#include "grader/harness/counters.hpp"

namespace strand::thread_counter {

inline constexpr Counter created = {"threads.created"};
inline constexpr Counter peak = {"threads.peak"};  ///< The most that were not yet joined at once.
inline constexpr Counter unjoined = {"threads.unjoined"};
inline constexpr Counter cpu_seconds = {"threads.cpu_seconds"};  ///< Of each, as they ended.

/// CPU time in the marked interval: the calling thread's, then the others' in the order of their
/// start. Empty in timed runs but the first, where watching would cost time.
inline constexpr Counter work_seconds = {"threads.work_seconds"};
/// Of that, the part in which every other thread slept or had ended. A busy machine can only lower
/// it, since a thread that waits for a core is awake.
inline constexpr Counter alone_seconds = {"threads.alone_seconds"};

/// Those two in sums. All are 0 if the run was not watched.
struct Sharing {
    double seconds = 0;
    double alone = 0;
    double helpers = 0;  ///< The work of the started threads, without the busiest thread of all.
    double helpers_alone = 0;
};

inline Sharing sharing_in(const Counters& counters) {
    const std::vector<double> work = counters.list(work_seconds.name);
    std::vector<double> alone = counters.list(alone_seconds.name);
    alone.resize(work.size());
    const auto busiest = static_cast<std::size_t>(std::ranges::max_element(work) - work.begin());
    Sharing sharing;
    for (std::size_t thread = 0; thread < work.size(); ++thread) {
        sharing.seconds += work[thread];
        sharing.alone += alone[thread];
        if (thread != 0 && thread != busiest) {
            sharing.helpers += work[thread];
            sharing.helpers_alone += alone[thread];
        }
    }
    return sharing;
}

}  // namespace strand::thread_counter
