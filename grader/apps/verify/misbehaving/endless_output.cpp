// Prints a gigabyte.
#include <iostream>
#include <string>

#include "grader/apps/verify/misbehaving/in_interval.hpp"

void misbehave() {
    const std::string line(1 << 12, 'x');
    for (int i = 0; i < 1 << 18; ++i) {
        std::cout << line << '\n';
    }
}
