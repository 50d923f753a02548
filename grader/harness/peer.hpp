/// \file
/// For an adapter, which makes a peer of a library: the contract of docs/students/benchmarking.md
/// in code.
#pragma once

#include <cstdlib>
#include <functional>
#include <iostream>
#include <string>
#include <vector>

#include "grader/harness/judge.hpp"

namespace strand::peer {

inline std::string variable(const std::string& name) {
    const char* value = std::getenv(name.c_str());
    if (value == nullptr) {
        throw InputError(name + " is not set. `strand bench` runs this program.");
    }
    return value;
}

/// Runs the work that solutions are timed on, and reports its time.
inline void measure(const std::function<void()>& work) {
    const Stopwatch watch;
    work();
    const double seconds = watch.seconds();
    std::cout << "seconds=" << seconds << '\n';
}

template <class T>
void answer_with_lines(const std::vector<T>& lines) {
    harness::write_text(variable("STRAND_OUTPUT"), [&](std::ostream& out) {
        for (const T& line : lines) {
            out << line << '\n';
        }
    });
}

/// The body of an adapter's main().
inline int serve(const std::function<void()>& adapter) {
    try {
        adapter();
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

}  // namespace strand::peer
