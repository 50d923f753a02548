// Fills its folder with files.
#include <unistd.h>

#include <fstream>
#include <string>

#include "grader/apps/verify/misbehaving/in_interval.hpp"

void misbehave() {
    for (int i = 0; i < 5000; ++i) {
        std::ofstream("litter-" + std::to_string(i)) << i;
    }
    ::sleep(60);
}
