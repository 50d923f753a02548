/// \file
/// Sees from outside that every rank waits for another, and in which call.
#pragma once

#include <vector>

#include "grader/core/run/monitor.hpp"
#include "grader/technologies/mpi/board.hpp"

namespace strand::mpi {

class BoardMonitor final : public Monitor {
public:
    BoardMonitor(const fs::path& folder, int ranks);

    Motion motion() override;
    Findings examine(const Aftermath& aftermath) override;
    [[nodiscard]] std::string_view own_output(const Aftermath& aftermath) const override;

private:
    Descriptor file_;
    std::vector<harness::RankStatus> last_seen_;
};

}  // namespace strand::mpi
