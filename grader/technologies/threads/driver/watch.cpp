#include "grader/technologies/threads/driver/watch.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <thread>

#include "grader/harness/interposing.hpp"
#include "grader/support/descriptor.hpp"
#include "grader/technologies/threads/counters.hpp"

namespace strand::harness {
namespace {

/// Null unless the thread is being watched.
thread_local Watch::Stays* own_stays = nullptr;

/// Where the system does not tell, a thread counts as awake, which accuses nobody.
bool is_asleep(pid_t thread) {
    const std::string path = "/proc/self/task/" + std::to_string(thread) + "/stat";
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    std::array<char, 64> start{};  // As in "123 (name) S 1 ...".
    if (!file || ::read(file.get(), start.data(), start.size() - 1) <= 0) {
        return false;
    }
    const std::string_view text = start.data();
    const std::size_t end_of_name = text.rfind(')');
    return end_of_name != std::string_view::npos && text.substr(end_of_name).starts_with(") S");
}

}  // namespace

Watch::Watch() {
    enter(members_.emplace_back());
    only_awake_ = &members_.front();
}

bool Watch::can_work_here() {
    const double before = cpu_seconds_of_thread();
    const double step = cpu_seconds_of_thread() - before;
    return step > 0 && step < 1e-3;
}

Watch::Member* Watch::admit() {
    constexpr std::size_t most_members = 128;
    const std::scoped_lock lock(mutex_);
    has_lost_track_ |= members_.size() == most_members;
    if (has_lost_track_) {
        return nullptr;
    }
    look_locked();
    only_awake_ = nullptr;
    if (Member* const own = calling_member()) {
        own->is_starting_another = true;
    }
    return &members_.emplace_back();
}

void Watch::enter(Member& member) {
    const std::scoped_lock lock(mutex_);
    has_lost_track_ |= ::pthread_getcpuclockid(::pthread_self(), &member.clock) != 0;
    member.reading = cpu_seconds_of_thread();
    member.id = ::gettid();
    own_stays = &member.stays;
}

void Watch::leave(Member& member) {
    own_stays = nullptr;
    const std::scoped_lock lock(mutex_);
    look_locked();
    member.has_ended = true;
}

void Watch::dismiss(Member& member) {
    const std::scoped_lock lock(mutex_);
    member.has_ended = true;
    has_lost_track_ = true;
}

void Watch::await(const Member& member) {
    while (member.id == 0) {
        std::this_thread::yield();
    }
    const std::scoped_lock lock(mutex_);
    if (Member* const own = calling_member()) {
        own->is_starting_another = false;
        own->reading = cpu_seconds_of_thread();
    }
}

void Watch::note_locked(const void* mutex) {
    constexpr int most_clocked = 256;  // Reading the clock would slow a busy lock down.
    if (own_stays != nullptr && own_stays->current == nullptr && own_stays->count < most_clocked) {
        ++own_stays->count;
        own_stays->current = mutex;
        own_stays->start = cpu_seconds_of_thread();
    }
}

void Watch::note_unlocking(const void* mutex) {
    constexpr double shortest_counted = 100e-6;
    if (own_stays == nullptr || own_stays->current != mutex) {
        return;
    }
    Stays& stays = *own_stays;
    stays.current = nullptr;
    const double seconds = cpu_seconds_of_thread() - stays.start;
    if (seconds >= shortest_counted && (stays.mutex == mutex || seconds > stays.seconds)) {
        stays.seconds = seconds + (stays.mutex == mutex ? stays.seconds.load() : 0);
        stays.mutex = mutex;
    }
}

bool Watch::look() {
    const std::scoped_lock lock(mutex_);
    return look_locked();
}

Watch::Member* Watch::calling_member() {
    const auto own = std::ranges::find_if(members_, [id = ::gettid()](const Member& member) {
        return member.id == id && !member.has_ended;
    });
    return own != members_.end() ? &*own : nullptr;
}

bool Watch::look_locked() {
    if (has_lost_track_) {
        return false;
    }
    // The clocks come first, since reading the states is work too, and not the solution's.
    int working = 0;
    double gain_of_only = 0;
    for (Member& member : members_) {
        if (member.id != 0 && !member.has_ended && !member.is_starting_another) {
            const double gain = std::max(0.0, cpu_seconds_by(member.clock) - member.reading);
            member.reading += gain;
            member.seconds += gain;
            working += gain > 0 ? 1 : 0;
            gain_of_only = &member == only_awake_ ? gain : gain_of_only;
        }
    }
    int awake = 0;
    Member* last_awake = nullptr;
    Member* const own = calling_member();
    for (Member& member : members_) {
        if (!member.has_ended && (member.id == 0 || &member == own || member.is_starting_another ||
                                  !is_asleep(member.id))) {
            ++awake;
            last_awake = &member;
        }
    }
    if (awake == 1 && last_awake == only_awake_ && working == 1) {
        last_awake->alone_seconds += gain_of_only;
    }
    only_awake_ = awake == 1 ? last_awake : nullptr;
    if (own != nullptr) {
        own->reading = cpu_seconds_of_thread();
    }
    return working > 0;
}

void Watch::report(Counters& counters) {
    own_stays = nullptr;
    const std::scoped_lock lock(mutex_);
    look_locked();
    if (has_lost_track_) {
        return;
    }
    for (const Member& member : members_) {
        const void* const mutex = member.stays.mutex;
        const auto sharers = std::ranges::count_if(
            members_, [&](const Member& other) { return other.stays.mutex == mutex; });
        const bool is_common = sharers >= 3 && mutex != mutex_.native_handle();
        const double locked = is_common ? std::min(member.stays.seconds.load(), member.seconds) : 0;
        counters.add(thread_counter::work_seconds, member.seconds);
        counters.add(thread_counter::alone_seconds, std::max(member.alone_seconds, locked));
    }
}

}  // namespace strand::harness
