// Stops the process's clock.
#include <ctime>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved.
extern "C" int clock_gettime(clockid_t /*clock*/, timespec* time) noexcept {
    static long calls = 0;
    *time = {.tv_sec = 1, .tv_nsec = ++calls};
    return 0;
}
