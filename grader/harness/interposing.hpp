/// \file
/// For probes that stand in front of a library, by defining its functions in the program.
#pragma once

#include <dlfcn.h>

#include <ctime>

namespace strand::harness {

/// Above 0 while this thread is inside a probe, whose memory is not the solution's.
inline thread_local int probe_depth = 0;

/// Calls the library's function `name`, which `own` hides.
template <auto own>
auto call_next(const char* name, auto... arguments) {
    static const auto next = reinterpret_cast<decltype(own)>(::dlsym(RTLD_NEXT, name));
    return next(arguments...);
}

/// What a clock of CPU time shows, or 0 where the system does not tell.
inline double cpu_seconds_by(clockid_t clock) {
    timespec time = {};
    return ::clock_gettime(clock, &time) == 0
               ? static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9
               : 0;
}

inline double cpu_seconds_of_thread() {
    return cpu_seconds_by(CLOCK_THREAD_CPUTIME_ID);
}

}  // namespace strand::harness
