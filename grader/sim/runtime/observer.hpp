/// \file
/// How the profiler hears of what a program asks of the device. Other programs have no observer.
#pragma once

#include <cstddef>

namespace strand::sim {

struct Access;

/// What takes a GPU's time, apart from launches.
enum class Chore {
    pageable_upload,
    pageable_download,
    pinned_copy,
    device_copy,
    fill,
    allocation,
    wait
};

/// All but note_atomic() are called under the RuntimeLock.
class Observer {
public:
    virtual ~Observer() = default;

    /// How many multiprocessors the device says that it has.
    [[nodiscard]] virtual int processors() const = 0;
    /// The interval is the whole program, unless that marks some through `control.hpp`.
    virtual void begin_interval() = 0;
    virtual void end_interval() = 0;
    /// Of runtime.launch.
    virtual void begin_launch() = 0;
    virtual void end_launch() = 0;
    /// Takes the place of the access's checks.
    virtual void note_atomic(const Access& access) = 0;
    virtual void note(Chore chore, std::size_t bytes) = 0;
};

inline constinit Observer* observer = nullptr;

inline void note_chore(Chore chore, std::size_t bytes = 0) {
    if (observer != nullptr) {
        observer->note(chore, bytes);
    }
}

}  // namespace strand::sim
