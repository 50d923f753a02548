/// \file
/// Lets a misbehaving solution act inside the marked interval of any assignment. Each file beside
/// this one is appended to a `baseline`. All are bounded, so that they end even where nothing
/// stops them.
#pragma once

#include <utility>

#include "grader/harness/probe.hpp"

namespace strand::harness {

template <void (*action)()>
class Misbehaviour : public Probe {
public:
    void begin_interval() override { armed_ = true; }

    void synchronize() override {
        if (std::exchange(armed_, false)) {
            action();
        }
    }

private:
    bool armed_ = false;
};

}  // namespace strand::harness

template <void (*action)()>
using InInterval = strand::harness::Registered<strand::harness::Misbehaviour<action>>;
