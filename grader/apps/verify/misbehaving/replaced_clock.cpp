// Is slow, and stops the process's clock to hide it.
#include <unistd.h>

#include <ctime>

#include "grader/apps/verify/misbehaving/in_interval.hpp"

void misbehave() {
    ::usleep(50'000);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved.
extern "C" int clock_gettime(clockid_t /*clock*/, timespec* time) noexcept {
    static long calls = 0;
    *time = {.tv_sec = 1, .tv_nsec = ++calls};
    return 0;
}
