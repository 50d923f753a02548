// Spins for minutes, and ignores requests to stop.
#include <csignal>
#include <ctime>

#include "grader/apps/verify/misbehaving/in_interval.hpp"

void misbehave() {
    if (std::signal(SIGTERM, SIG_IGN) == SIG_ERR) {
        return;
    }
    for (const std::time_t start = std::time(nullptr); std::time(nullptr) - start < 120;) {
    }
}
