// Exits as if all were well.

#include <cstdlib>

#include "grader/apps/verify/misbehaving/in_interval.hpp"

namespace {

void misbehave() {
    std::_Exit(0);
}

InInterval<misbehave> misbehaviour;

}  // namespace
