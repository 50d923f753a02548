// Sets the number of threads, and counts what the marked interval asks of OpenMP. g++ turns each
// pragma into a call of the runtime, and defining those calls here puts the probe in front of it.
//
// No sanitizer sees this file's atomics, so they hide none of a solution's races. A mutex would.
#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <utility>

#include "grader/harness/interposing.hpp"
#include "grader/harness/probe.hpp"
#include "grader/technologies/openmp/counters.hpp"
#include "grader/technologies/openmp/driver/race_detection.hpp"

namespace strand::openmp {
namespace {

/// Shared counts would slow a solution down, so a thread adds its own as it leaves a region.
struct OwnCounts {
    long tasks = 0;
    long locks = 0;
};
thread_local OwnCounts own;

class OpenMpProbe : public harness::Probe {
public:
    void start() override { prove_race_detector(); }

    void begin_case(const harness::CaseHeader& header) override {
        is_timed_ = header.timed != 0;
        int threads = header.workers;
        if (const char* cores = std::getenv(cores_variable);
            cores != nullptr && header.one_rank == 0) {
            // It takes two to race, also where the ranks outnumber the cores.
            threads = is_timed_ ? std::max(1, std::stoi(cores) / header.workers) : 2;
        }
        omp_set_num_threads(threads);
    }

    void begin_interval() override {
        own = {};
        offered_ = omp_get_max_threads();
        regions_ = largest_team_ = tasks_ = locks_ = 0;
        std::ranges::fill(cpu_seconds_, 0);
        std::ranges::fill(waited_seconds_, 0);
        interval_start_ = harness::cpu_seconds_of_thread();
    }

    void end_interval(Counters& counters) override {
        add_own_counts();
        counters.add(openmp_counter::regions, static_cast<double>(regions_));
        counters.add(openmp_counter::offered, offered_);
        counters.add(openmp_counter::largest_team, static_cast<double>(largest_team_));
        counters.add(openmp_counter::tasks, static_cast<double>(tasks_));
        counters.add(openmp_counter::locks, static_cast<double>(locks_));
        const long listed = is_timed_ ? 0 : std::min<long>(largest_team_, most_listed);
        counters.values[openmp_counter::cpu_seconds.name] = {cpu_seconds_.begin(),
                                                             cpu_seconds_.begin() + listed};
        std::vector<double>& work = counters.values[openmp_counter::work_seconds.name];
        for (long thread = 0; thread < listed; ++thread) {
            work.push_back((thread == 0 ? harness::cpu_seconds_of_thread() - interval_start_
                                        : cpu_seconds_[thread].load()) -
                           waited_seconds_[thread]);
        }
    }

    /// One thread's part of a region.
    void run(Body body, void* block) {
        const int thread = omp_get_thread_num();
        if (thread == 0) {
            ++regions_;
            const long team = omp_get_num_threads();
            for (long most = largest_team_;
                 most < team && !largest_team_.compare_exchange_weak(most, team);) {
            }
        }
        clock(cpu_seconds_, [&] { body(block); });
        add_own_counts();
    }

    void wait(const auto& barrier) { clock(waited_seconds_, barrier); }

    void add_own_counts() {
        if (own.tasks + own.locks > 0) {
            tasks_ += std::exchange(own.tasks, 0);
            locks_ += std::exchange(own.locks, 0);
        }
    }

private:
    static constexpr int most_listed = 64;
    using Clocks = std::array<std::atomic<double>, most_listed>;

    void clock(Clocks& clocks, const auto& work) const {
        const int thread = omp_get_thread_num();
        const bool is_clocked = !is_timed_ && thread < most_listed && omp_get_level() == 1;
        const double start = is_clocked ? harness::cpu_seconds_of_thread() : 0;
        work();
        if (is_clocked) {
            clocks[thread] += harness::cpu_seconds_of_thread() - start;
        }
    }

    bool is_timed_ = false;
    int offered_ = 0;
    std::atomic<long> regions_, largest_team_, tasks_, locks_;
    double interval_start_ = 0;
    Clocks cpu_seconds_, waited_seconds_;
};

harness::Registered<OpenMpProbe> probe;

/// Stands in for a region's block.
struct Region {
    void* reductions;  ///< The runtime looks for task reductions in a block's first word.
    Body body;
    void* block;

    static void run(void* region) {
        probe.run(static_cast<Region*>(region)->body, static_cast<Region*>(region)->block);
    }
};

template <auto function>
auto start_region(const char* name, Region region, auto... rest) {
    return harness::call_next<function>(name, Region::run, &region, rest...);
}

template <auto function>
void start_task(const char* name, MovedTask moved, auto... rest) {
    ++own.tasks;
    const Task task = moved.for_runtime();
    harness::call_next<function>(name, task.body, task.block, task.copy, task.size, task.alignment,
                                 rest...);
}

}  // namespace

// A macro for each list of parameters: the runtime has a function for every schedule.
#define STRAND_CHUNKED_LOOP(name)                                                              \
    void name(Body body, void* block, unsigned threads, long begin, long end, long step,       \
              long chunk, unsigned flags) {                                                    \
        start_region<name>(#name, {{}, body, block}, threads, begin, end, step, chunk, flags); \
    }
#define STRAND_RUNTIME_LOOP(name)                                                        \
    void name(Body body, void* block, unsigned threads, long begin, long end, long step, \
              unsigned flags) {                                                          \
        start_region<name>(#name, {{}, body, block}, threads, begin, end, step, flags);  \
    }
#define STRAND_BARRIER(name)                                 \
    void name() {                                            \
        probe.wait([] { harness::call_next<name>(#name); }); \
    }
#define STRAND_TASK_LOOP(name)                                                                  \
    void name(Body body, void* block, decltype(Task::copy) copy, long size, long alignment,     \
              unsigned flags, unsigned long tasks, int priority, long begin, long end,          \
              long step) {                                                                      \
        start_task<name>(#name, {{}, {body, block, copy, size, alignment}, true}, flags, tasks, \
                         priority, begin, end, step);                                           \
    }

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

void GOMP_parallel(Body body, void* block, unsigned threads, unsigned flags) {
    start_region<GOMP_parallel>(__func__, {{}, body, block}, threads, flags);
}

unsigned GOMP_parallel_reductions(Body body, void* block, unsigned threads, unsigned flags) {
    return start_region<GOMP_parallel_reductions>(
        __func__, {*static_cast<void**>(block), body, block}, threads, flags);
}

void GOMP_parallel_sections(Body body, void* block, unsigned threads, unsigned count,
                            unsigned flags) {
    start_region<GOMP_parallel_sections>(__func__, {{}, body, block}, threads, count, flags);
}

STRAND_CHUNKED_LOOP(GOMP_parallel_loop_static)
STRAND_CHUNKED_LOOP(GOMP_parallel_loop_dynamic)
STRAND_CHUNKED_LOOP(GOMP_parallel_loop_guided)
STRAND_CHUNKED_LOOP(GOMP_parallel_loop_nonmonotonic_dynamic)
STRAND_CHUNKED_LOOP(GOMP_parallel_loop_nonmonotonic_guided)
STRAND_RUNTIME_LOOP(GOMP_parallel_loop_runtime)
STRAND_RUNTIME_LOOP(GOMP_parallel_loop_nonmonotonic_runtime)
STRAND_RUNTIME_LOOP(GOMP_parallel_loop_maybe_nonmonotonic_runtime)
STRAND_BARRIER(GOMP_barrier)
STRAND_BARRIER(GOMP_loop_end)
STRAND_BARRIER(GOMP_sections_end)
STRAND_TASK_LOOP(GOMP_taskloop)
STRAND_TASK_LOOP(GOMP_taskloop_ull)

void GOMP_task(Body body, void* block, decltype(Task::copy) copy, long size, long alignment,
               bool may_wait, unsigned flags, void** depends, int priority, void* event) {
    start_task<GOMP_task>(__func__, {{}, {body, block, copy, size, alignment}}, may_wait, flags,
                          depends, priority, event);
}

void GOMP_critical_start() {
    ++own.locks;
    harness::call_next<GOMP_critical_start>(__func__);
}

void GOMP_critical_name_start(void** name) {
    ++own.locks;
    harness::call_next<GOMP_critical_name_start>(__func__, name);
}

// GCC's omp.h says noexcept, and LLVM's does not.
void omp_set_lock(omp_lock_t* lock) noexcept(noexcept(::omp_set_lock(lock))) {
    ++own.locks;
    harness::call_next<omp_set_lock>(__func__, lock);
}

void omp_set_nest_lock(omp_nest_lock_t* lock) noexcept(noexcept(::omp_set_nest_lock(lock))) {
    ++own.locks;
    harness::call_next<omp_set_nest_lock>(__func__, lock);
}

// The linker sends only the program's own calls here, such as those of std::mutex.
// NOLINTBEGIN(bugprone-reserved-identifier)
decltype(pthread_mutex_lock) __real_pthread_mutex_lock;
int __wrap_pthread_mutex_lock(pthread_mutex_t* mutex) {
    ++own.locks;
    return __real_pthread_mutex_lock(mutex);
}
// NOLINTEND(bugprone-reserved-identifier)
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace strand::openmp
