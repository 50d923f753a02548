/// \file
/// What the program strand-estimate does. It is given an errand's name, and then KEY=VALUE words.
#pragma once

#include <map>
#include <string>

#include "grader/core/course/assignment.hpp"
#include "grader/support/process.hpp"

namespace strand::estimate {

class Words {
public:
    explicit Words(const Arguments& arguments);

    /// A key may be given many times.
    [[nodiscard]] Arguments all(const std::string& key) const;
    [[nodiscard]] std::string one(const std::string& key, const std::string& otherwise = "") const;

    /// From `course` and `assignment`.
    [[nodiscard]] Assignment assignment() const;

private:
    std::multimap<std::string, std::string> values_;
};

/// Estimates the solution in `folder`/files, whose main file is `main`, on each timed `case` or on
/// all, and writes `folder`/report.json. It compiles at once, but runs nothing before its standard
/// input has ended. `rung` says that it is one.
int estimate_solution(const Words& words);

/// Writes the target's work on the n-th timed case to `folder`/n, for a bundle.
int record_target(const Words& words);

/// `strand sim --estimate`, with its options as `source`, `include`, `macro`, `argument` and
/// `json`.
int estimate_program(const Words& words);

// A student's bundle does not build the rest.

/// Measures this machine's GPU, and writes its file to `out`.
int measure_card(const Words& words);

/// Times on this machine's GPU what has no stored timing yet, for at most `seconds`.
int time_corpus(const Words& words);

/// Fits the model to the stored timings, and writes the page about its errors.
int fit_model(const Words& words);

}  // namespace strand::estimate
