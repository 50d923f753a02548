/// \file
/// Lets the command that has started the program see how far it has got.
#pragma once

#include <atomic>
#include <string>

#include "grader/sim/log_format.hpp"

namespace strand::sim {

/// Keeps a `Whereabouts` up to date in the file that STRAND_SIM_PROGRESS names, if it is set.
class Gauge {
public:
    Gauge();
    Gauge(const Gauge&) = delete;
    Gauge& operator=(const Gauge&) = delete;
    ~Gauge() = default;

    void show_launch(const std::string& kernel, std::uint64_t number, std::uint64_t blocks);
    void show_host() { position_->blocks = 0; }
    void show_block(std::uint64_t number) {
        // Processors would fight over the place if each told of every block.
        if (number % stride_ == 0) {
            std::atomic_ref(position_->block).store(number, std::memory_order_relaxed);
        }
    }

    /// For a copy of the process, which has nothing to tell.
    void detach() { position_ = &unseen_; }

private:
    Whereabouts unseen_{};
    Whereabouts* position_ = &unseen_;
    std::uint64_t stride_ = 1;
};

}  // namespace strand::sim
