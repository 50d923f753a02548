/// \file
/// Reads the board: sees that every rank waits for another, and passes on the ranks' remarks.
#pragma once

#include <map>
#include <string>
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
    template <class Part>
    [[nodiscard]] std::vector<Part> read_pages() const;
    const std::string& words_of(const harness::Remark& remark, const Symbolizer& symbolizer);

    Descriptor file_;
    std::vector<harness::RankStatus> last_seen_;
    std::map<std::string, std::string> with_places_;  ///< Looking a place up takes a process.
};

}  // namespace strand::mpi
