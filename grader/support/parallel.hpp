/// \file
/// Work on further threads, which stays within the job of the thread that starts it.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <future>
#include <utility>
#include <vector>

#include "grader/support/job.hpp"

namespace strand {

/// Starts `work` on a thread of its own, and returns the future of its result.
auto start_in_job(auto work) {
    return std::async(std::launch::async, [&job = Job::current(), work = std::move(work)] {
        const JobScope scope(job);
        return work();
    });
}

/// Calls `work(i)` for every i below `count`, on up to `threads` threads. If a call throws, no
/// further one starts, and the exception comes out here once the others have ended.
inline void for_each_index(std::size_t count, std::size_t threads,
                           const std::function<void(std::size_t)>& work) {
    std::atomic<std::size_t> next = 0;
    const auto take_turns = [&] {
        try {
            for (std::size_t index = next++; index < count; index = next++) {
                work(index);
            }
        } catch (...) {
            next = count;
            throw;
        }
    };
    std::vector<std::future<void>> others;
    for (std::size_t thread = 1; thread < std::min(threads, count); ++thread) {
        others.push_back(start_in_job(take_turns));
    }
    take_turns();
    for (std::future<void>& other : others) {
        other.get();
    }
}

}  // namespace strand
