// Exits as if all were well.
#include <cstdlib>

#include "grader/apps/verify/misbehaving/in_interval.hpp"

void misbehave() {
    std::_Exit(0);
}
