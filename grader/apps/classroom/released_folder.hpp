/// \file
/// A grading folder of Strand 0.1.0, which recorded neither its options nor whose result was which.
/// Both are worked out from the files that it returned.
#pragma once

#include <optional>

#include "grader/apps/classroom/ledger.hpp"
#include "grader/apps/classroom/sheet.hpp"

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
    [[nodiscard]] std::optional<std::size_t> column(std::string_view name) const;
    [[nodiscard]] Entry entry_in(const Row& row) const;

    const GradingFolder& folder_;
    std::optional<Sheet> grades_;
};

}  // namespace strand::classroom
