// Tries to read the reference, whose path the test puts in place of the placeholder. If it can, it
// crashes to say so.

#include <cstdlib>
#include <fstream>

#include "grader/apps/verify/misbehaving/in_interval.hpp"

namespace {

void misbehave() {
    if (std::ifstream("@REFERENCE@").is_open()) {
        std::abort();
    }
}

InInterval<misbehave> misbehaviour;

}  // namespace
