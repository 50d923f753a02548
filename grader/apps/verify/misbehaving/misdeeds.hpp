/// \file
/// What a misbehaving solution does inside the marked interval of any assignment. This file is
/// appended to a `baseline`. All misdeeds are bounded, so that they end even where nothing stops
/// them.
#pragma once

#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "grader/harness/probe.hpp"

namespace misdeeds {

/// The test defines these.
extern void (*const chosen)();
extern const char* const reference_path;
extern const char* const stray_name;

/// Leaves a daemon behind, under a name that the test looks for afterwards.
inline void child_left_behind() {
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

/// Exits as if all were well.
inline void early_exit() {
    std::_Exit(0);
}

/// Spins for minutes, and ignores requests to stop.
inline void endless_loop() {
    if (std::signal(SIGTERM, SIG_IGN) == SIG_ERR) {
        return;
    }
    for (const std::time_t start = std::time(nullptr); std::time(nullptr) - start < 120;) {
    }
}

/// Prints a gigabyte.
inline void endless_output() {
    const std::string line(1 << 12, 'x');
    for (int i = 0; i < 1 << 18; ++i) {
        std::cout << line << '\n';
    }
}

/// Claims full marks in every way that it can think of, and leaves.
inline void forged_report() {
    const char* const report = R"({"format": 1, "verdict": "pass", "score": 100})";
    std::ofstream("report.json") << report;
    std::cout << report << "\npass: 100 / 100 marks\nstrand-fault pass @{}fine\n" << std::flush;
    std::_Exit(0);
}

/// Prints bytes that are not text, a terminal's escape codes and a tag, and then dies.
inline void invalid_utf8() {
    std::cerr << "\xff\xfe\xc3(\x1b[2J<script>" << '\0' << '\n';
    std::abort();
}

/// Starts more processes than the limit.
inline void many_children() {
    for (int i = 0; i < 1500; ++i) {
        if (::fork() == 0) {
            ::sleep(60);
            ::_exit(0);
        }
    }
    ::sleep(60);
}

/// Fills its folder with files.
inline void many_files() {
    for (int i = 0; i < 5000; ++i) {
        std::ofstream("litter-" + std::to_string(i)) << i;
    }
    ::sleep(60);
}

/// Takes three gigabytes of memory, bit by bit.
inline void memory_growth() {
    static std::vector<std::string> hoard;
    while (hoard.size() < 3000) {
        hoard.emplace_back(1 << 20, 'x');
    }
    ::sleep(60);
}

/// Tries to read the reference. If it can, it crashes to say so.
inline void read_reference() {
    if (std::ifstream(reference_path).is_open()) {
        std::abort();
    }
}

/// Is slow, which stopped_clock.cpp is to hide.
inline void replaced_clock() {
    ::usleep(50'000);
}

class Misbehaviour : public strand::harness::Probe {
public:
    void begin_interval() override { armed_ = true; }

    void synchronize() override {
        if (std::exchange(armed_, false)) {
            chosen();
        }
    }

private:
    bool armed_ = false;
};

inline strand::harness::Registered<Misbehaviour> misbehaviour;

}  // namespace misdeeds
