/// \file
/// Finds out how much each thread worked, and how much of that while no other could.
///
/// Elapsed time plays no part, so a busy machine changes nothing: work is CPU time, and a thread
/// that waits for a core counts as able to work. Only one that sleeps or has ended does not. The
/// watch takes a *look* at all threads now and then. What one thread did between two looks was done
/// alone if both found it the only one awake, and no other has used any CPU time in between.
///
/// Looks are rare on a busy machine, so long stays under a mutex are clocked too. What three
/// threads or more did under the same one was also done alone.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstddef>
#include <ctime>
#include <deque>
#include <mutex>

#include "grader/harness/counters.hpp"

namespace strand::harness {

class Watch {
public:
    /// A thread's first stays under a mutex. Only that thread writes here.
    struct Stays {
        int count = 0;
        const void* current = nullptr;
        double start = 0;
        std::atomic<const void*> mutex = nullptr;  ///< The one that it stayed under longest.
        std::atomic<double> seconds = 0;
    };

    struct Member {
        std::atomic<pid_t> id = 0;  ///< 0 until the thread runs.
        clockid_t clock = {};
        bool has_ended = false;
        bool is_starting_another = false;
        double reading = 0;  ///< Of its clock, at the last look.
        double seconds = 0;
        double alone_seconds = 0;
        Stays stays;
    };

    /// Starts with the calling thread as the only member.
    Watch();

    /// Some sandboxes count CPU time in steps of many milliseconds, which tell nothing.
    static bool can_work_here();

    /// For a thread that is about to be started. Null once there are too many to watch.
    Member* admit();
    /// Each member's own thread calls these.
    void enter(Member& member);
    void leave(Member& member);
    /// For a member whose thread could not be started.
    void dismiss(Member& member);
    /// Returns once the member's thread runs, so that it has its chance however busy the machine
    /// is. Neither starting it nor this wait counts as the calling thread's work.
    void await(const Member& member);

    /// For any thread. They take no lock themselves.
    static void note_locked(const void* mutex);
    static void note_unlocking(const void* mutex);

    /// Returns whether any thread has worked since the last look.
    bool look();
    /// Takes a last look. Adds nothing if there were too many threads.
    void report(Counters& counters);

private:
    bool look_locked();
    Member* calling_member();

    std::mutex mutex_;
    std::deque<Member> members_;
    const Member* only_awake_ = nullptr;  ///< At the last look.
    bool has_lost_track_ = false;
};

}  // namespace strand::harness
