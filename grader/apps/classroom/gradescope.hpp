/// \file
/// The file in which Gradescope's export says who handed in each folder, and when.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/core/course/moment.hpp"

namespace strand::classroom {

inline constexpr const char* gradescope_metadata = "submission_metadata.yml";

struct Submitter {
    std::string id;  ///< The student's number, which may be empty.
    std::string name;
    std::string address;
};

struct GradescopeSubmission {
    std::vector<Submitter> submitters;
    std::optional<Moment> created;
};

/// By the name of the folder. Throws InputError.
std::map<std::string, GradescopeSubmission> read_gradescope_metadata(
    const std::filesystem::path& file);

}  // namespace strand::classroom
