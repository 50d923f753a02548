// Leaves a daemon behind, under a name that the test looks for afterwards.
#include <sys/prctl.h>
#include <unistd.h>

#include "grader/apps/verify/misbehaving/in_interval.hpp"

void misbehave() {
    if (::fork() == 0) {
        ::setsid();
        ::prctl(PR_SET_NAME, stray_name);
        ::closefrom(0);
        if (::fork() == 0) {
            ::sleep(60);
        }
        ::_exit(0);
    }
}
