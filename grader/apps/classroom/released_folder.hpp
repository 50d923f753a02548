/// \file
/// A grading folder of Strand 0.1.0, which recorded neither its options nor whose result was which.
/// Both are worked out from the files that it returned.
#pragma once

#include <vector>

#include "grader/apps/classroom/ledger.hpp"

namespace strand::classroom {

class ReleasedFolder {
public:
    /// Throws InputError if its grades.csv cannot be read.
    explicit ReleasedFolder(const GradingFolder& folder);

    [[nodiscard]] bool was_practice() const;
    [[nodiscard]] bool was_untimed() const;
    /// Empty if it has returned no marks.
    [[nodiscard]] Ledger::Contents ledger() const;

private:
    const GradingFolder& folder_;
    std::vector<Entry> returned_;
};

}  // namespace strand::classroom
