// Counts the threads of the marked interval. Defining pthread_create in the program puts it in
// front of the C library's, for std::thread too. The sanitizers do the same, so their builds leave
// this file out.
#include <pthread.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <mutex>
#include <vector>

#include "grader/harness/interposing.hpp"
#include "grader/harness/probe.hpp"
#include "grader/technologies/threads/counters.hpp"

namespace strand::harness {
namespace {

class ThreadsProbe : public Probe {
public:
    void begin_interval() override {
        const std::scoped_lock lock(mutex_);
        tally_ = {};
    }

    void end_interval(Counters& counters) override {
        const std::scoped_lock lock(mutex_);
        counters.add(thread_counter::created, tally_.created);
        counters.add(thread_counter::peak, tally_.peak);
        counters.add(thread_counter::unjoined, std::max(0, tally_.unjoined));
        counters.values[thread_counter::cpu_seconds.name] = tally_.cpu_seconds;
    }

    void note_created() {
        const std::scoped_lock lock(mutex_);
        ++tally_.created;
        tally_.peak = std::max(tally_.peak, ++tally_.unjoined);
    }

    void note_joined() {
        const std::scoped_lock lock(mutex_);
        --tally_.unjoined;
    }

    void note_cpu_time_of_this_thread() {
        constexpr std::size_t most_listed = 1024;
        const std::scoped_lock lock(mutex_);
        if (tally_.cpu_seconds.size() < most_listed) {
            tally_.cpu_seconds.push_back(cpu_seconds_of_thread());
        }
    }

private:
    struct Tally {
        int created = 0;
        int unjoined = 0;
        int peak = 0;
        std::vector<double> cpu_seconds;
    };

    std::mutex mutex_;
    Tally tally_;
};

/// Built on first use, since a submission may start threads before main().
ThreadsProbe& probe() {
    static Registered<ThreadsProbe> only;
    return only;
}

[[maybe_unused]] const ThreadsProbe& registered_before_main = probe();

struct ThreadStart {
    void* (*routine)(void*);
    void* argument;
};

void* run_thread(void* owned_start) {
    const std::unique_ptr<ThreadStart> start(static_cast<ThreadStart*>(owned_start));
    // A destructor also runs when the thread leaves through pthread_exit.
    struct OnExit {
        ~OnExit() { probe().note_cpu_time_of_this_thread(); }
    } const on_exit;
    return start->routine(start->argument);
}

}  // namespace
}  // namespace strand::harness

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved.
extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                              void* (*routine)(void*), void* argument) noexcept {
    using namespace strand::harness;
    std::unique_ptr<ThreadStart> start(new (std::nothrow) ThreadStart{routine, argument});
    const int error =
        start ? call_next<pthread_create>(__func__, thread, attributes, run_thread, start.get())
              : EAGAIN;
    if (error == 0) {
        [[maybe_unused]] const ThreadStart* now_the_threads = start.release();
        probe().note_created();
    }
    return error;
}

extern "C" int pthread_join(pthread_t thread, void** result) {
    using namespace strand::harness;
    const int error = call_next<pthread_join>(__func__, thread, result);
    if (error == 0) {
        probe().note_joined();
    }
    return error;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
