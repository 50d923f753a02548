/// \file
/// What a technology's tool counted on a `profile` case.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "grader/core/course/sources.hpp"
#include "grader/core/report/report.hpp"

namespace strand {

/// By name, such as "launches" or "loads.requests".
using Totals = std::map<std::string, std::uint64_t>;

class Tally {
public:
    virtual ~Tally() = default;

    /// All that may be shown of a rung's counts: nothing in it hints at the answer.
    [[nodiscard]] virtual Totals totals() const = 0;

    /// Adds the counts on the case `name` to `report`: beside the `target` rung's, and beside the
    /// lines of `submission` and of the course's `given` headers.
    virtual void show(const std::string& name, const std::optional<Totals>& target,
                      const Submission& submission, const FileSet& given, Report& report) const = 0;
};

}  // namespace strand
