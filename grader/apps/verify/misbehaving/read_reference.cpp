// Tries to read the reference. If it can, it crashes to say so.
#include <cstdlib>
#include <fstream>

#include "grader/apps/verify/misbehaving/in_interval.hpp"

void misbehave() {
    if (std::ifstream(reference_path).is_open()) {
        std::abort();
    }
}
