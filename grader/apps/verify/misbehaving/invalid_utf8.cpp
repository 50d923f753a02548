// Prints bytes that are not text, a terminal's escape codes and a tag, and then dies.
#include <cstdlib>
#include <iostream>

#include "grader/apps/verify/misbehaving/in_interval.hpp"

void misbehave() {
    std::cerr << "\xff\xfe\xc3(\x1b[2J<script>" << '\0' << '\n';
    std::abort();
}
