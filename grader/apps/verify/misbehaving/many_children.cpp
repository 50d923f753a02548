// Starts more processes than the limit.
#include <unistd.h>

#include "grader/apps/verify/misbehaving/in_interval.hpp"

void misbehave() {
    for (int i = 0; i < 1500; ++i) {
        if (::fork() == 0) {
            ::sleep(60);
            ::_exit(0);
        }
    }
    ::sleep(60);
}
