/// \file
/// What teaching assistants award by hand.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace strand::classroom {

/// One row of a teaching assistant's file.
struct Award {
    std::string id;
    std::string place;           ///< FILE:LINE.
    double points = 0;           ///< Added to the automatic mark.
    std::optional<double> mark;  ///< Stands in for the automatic mark.
    std::string reason;
};

/// Reads every CSV file in `folder`. Throws InputError, naming the line at fault.
std::vector<Award> read_awards(const std::filesystem::path& folder);

}  // namespace strand::classroom
