/// \file
/// Lets a misbehaving solution act inside the marked interval of any assignment. Each file beside
/// this one is appended to a `baseline`. All are bounded, so that they end even where nothing
/// stops them.
#pragma once

#include <utility>

#include "grader/harness/probe.hpp"

/// Each of those files defines this.
void misbehave();

/// The test defines these.
extern const char* const reference_path;
extern const char* const stray_name;

class Misbehaviour : public strand::harness::Probe {
public:
    void begin_interval() override { armed_ = true; }

    void synchronize() override {
        if (std::exchange(armed_, false)) {
            misbehave();
        }
    }

private:
    bool armed_ = false;
};

inline strand::harness::Registered<Misbehaviour> misbehaviour;
