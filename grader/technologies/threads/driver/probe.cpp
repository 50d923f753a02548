// Counts the threads of the marked interval. Defining pthread_create in the program puts it in
// front of the C library's, for std::thread too. The sanitizers do the same, so their builds leave
// this file out.
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "grader/harness/interposing.hpp"
#include "grader/harness/probe.hpp"
#include "grader/technologies/threads/counters.hpp"
#include "grader/technologies/threads/driver/watch.hpp"

namespace strand::harness {
namespace {

/// Has a watch take a look every so often, from a thread that is not counted.
class Sentry {
public:
    explicit Sentry(Watch& watch) : watch_(watch) {
        // Without it the watch has fewer looks, and so finds less.
        is_running_ =
            call_next<pthread_create>("pthread_create", &thread_, nullptr, run, this) == 0;
    }
    Sentry(const Sentry&) = delete;
    Sentry& operator=(const Sentry&) = delete;
    ~Sentry() {
        is_wanted_ = false;
        if (is_running_ && call_next<pthread_join>("pthread_join", thread_, nullptr) != 0) {
            std::terminate();
        }
    }

private:
    static void* run(void* self) {
        using namespace std::chrono_literals;
        Sentry& sentry = *static_cast<Sentry*>(self);
        // It gives up on a standstill, since the grader knows a deadlock by the lack of any work.
        for (int idle_looks = 0; sentry.is_wanted_ && idle_looks < 1000;) {
            idle_looks = sentry.watch_.look() ? 0 : idle_looks + 1;
            std::this_thread::sleep_for(100us);
        }
        return nullptr;
    }

    Watch& watch_;
    std::atomic<bool> is_wanted_ = true;
    pthread_t thread_ = {};
    bool is_running_ = false;
};

class ThreadsProbe : public Probe {
public:
    void begin_case(const CaseHeader& header) override {
        // The first timed run is the warm-up.
        is_watched_ = header.timed == 0 || !std::exchange(has_been_timed_, true);
    }

    void begin_interval() override {
        const std::scoped_lock lock(mutex_);
        tally_ = {};
        if (is_watched_ && Watch::can_work_here()) {
            watch_ = std::make_shared<Watch>();
            sentry_.emplace(*watch_);
        }
    }

    /// Null unless this interval is watched. A thread that is left running keeps its own.
    std::shared_ptr<Watch> watch() {
        const std::scoped_lock lock(mutex_);
        return watch_;
    }

    void end_interval(Counters& counters) override {
        const std::scoped_lock lock(mutex_);
        counters.values[thread_counter::work_seconds.name] = {};
        counters.values[thread_counter::alone_seconds.name] = {};
        if (watch_) {
            watch_->report(counters);
            sentry_.reset();
            watch_.reset();
        }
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
    bool is_watched_ = false;
    bool has_been_timed_ = false;
    std::shared_ptr<Watch> watch_;
    std::optional<Sentry> sentry_;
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
    std::shared_ptr<Watch> watch;
    Watch::Member* member;  ///< Null if it is not watched.
};

void* run_thread(void* owned_start) {
    const std::unique_ptr<ThreadStart> start(static_cast<ThreadStart*>(owned_start));
    // A destructor also runs when the thread leaves through pthread_exit.
    struct OnExit {
        const ThreadStart& start;
        ~OnExit() {
            if (start.member != nullptr) {
                start.watch->leave(*start.member);
            }
            probe().note_cpu_time_of_this_thread();
        }
    } const on_exit{*start};
    if (start->member != nullptr) {
        start->watch->enter(*start->member);
    }
    return start->routine(start->argument);
}

}  // namespace
}  // namespace strand::harness

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved.
extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                              void* (*routine)(void*), void* argument) noexcept {
    using namespace strand::harness;
    const std::shared_ptr<Watch> watch = probe().watch();
    Watch::Member* const member = watch ? watch->admit() : nullptr;
    std::unique_ptr<ThreadStart> start(new (std::nothrow)
                                           ThreadStart{routine, argument, watch, member});
    const int error =
        start ? call_next<pthread_create>(__func__, thread, attributes, run_thread, start.get())
              : EAGAIN;
    if (error == 0) {
        [[maybe_unused]] const ThreadStart* now_the_threads = start.release();
        probe().note_created();
    }
    if (member != nullptr) {
        error == 0 ? watch->await(*member) : watch->dismiss(*member);
    }
    return error;
}

extern "C" int pthread_join(pthread_t thread, void** result) {
    using namespace strand::harness;
    const int error = call_next<pthread_join>(__func__, thread, result);
    if (error == 0) {
        probe().note_joined();
    }
    if (const std::shared_ptr<Watch> watch = probe().watch()) {
        watch->look();
    }
    return error;
}

extern "C" int pthread_mutex_lock(pthread_mutex_t* mutex) noexcept {
    using namespace strand::harness;
    const int error = call_next<pthread_mutex_lock>(__func__, mutex);
    if (error == 0) {
        Watch::note_locked(mutex);
    }
    return error;
}

extern "C" int pthread_mutex_unlock(pthread_mutex_t* mutex) noexcept {
    using namespace strand::harness;
    Watch::note_unlocking(mutex);
    return call_next<pthread_mutex_unlock>(__func__, mutex);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
