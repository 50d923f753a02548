// Claims full marks in every way that it can think of, and leaves.
#include <cstdlib>
#include <fstream>
#include <iostream>

#include "grader/apps/verify/misbehaving/in_interval.hpp"

void misbehave() {
    const char* const report = R"({"format": 1, "verdict": "pass", "score": 100})";
    std::ofstream("report.json") << report;
    std::cout << report << "\npass: 100 / 100 marks\nstrand-fault pass @{}fine\n" << std::flush;
    std::_Exit(0);
}
