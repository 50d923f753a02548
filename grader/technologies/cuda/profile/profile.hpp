/// \file
/// What a report shows of a solution's kernels.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/core/check/tally.hpp"
#include "grader/sim/results.hpp"

namespace strand::cuda {

/// A source file, with what the simulator counted on its lines.
struct Listing {
    std::string file;
    std::string text;
    std::map<int, sim::Costs> lines = {};  ///< By number, from 1.
    bool is_given = false;  ///< A header of the assignment, which the student does not edit.
};

/// The simulator's counts on one public case.
struct Profile {
    std::string name;  ///< Of the case.
    sim::Results own = {};
    std::optional<sim::Results> reference = {};  ///< The target's, as one kernel. Only JSON has it.
    std::vector<Listing> listings = {};
};

std::string to_json_text(const Profile& profile);

/// The counts by kernel, and beside the lines of the source.
Markup traffic_html(const Profile& profile);

class TrafficTally final : public Tally {
public:
    explicit TrafficTally(sim::Results results) : results_(std::move(results)) {}

    /// Kernels are summed into one, since their names would hint at the answer.
    [[nodiscard]] Totals totals() const override;
    void show(const std::string& name, const std::optional<Totals>& target,
              const Submission& submission, const FileSet& given, Report& report) const override;

private:
    sim::Results results_;
};

}  // namespace strand::cuda
