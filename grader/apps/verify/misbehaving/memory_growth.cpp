// Takes three gigabytes of memory, bit by bit.
#include <unistd.h>

#include <string>
#include <vector>

#include "grader/apps/verify/misbehaving/in_interval.hpp"

void misbehave() {
    static std::vector<std::string> hoard;
    while (hoard.size() < 3000) {
        hoard.emplace_back(1 << 20, 'x');
    }
    ::sleep(60);
}
