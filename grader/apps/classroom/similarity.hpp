/// \file
/// Lays solutions out for JPlag and Dolos. Strand itself compares nothing.
#pragma once

#include <string>

#include "grader/core/course/sources.hpp"

namespace strand::classroom {

/// Each solution becomes one .cpp file, headers included: Dolos compares single files, and neither
/// tool reads .cu by default.
class SimilarityFolder {
public:
    /// Starts with the skeleton as base code, and the references as further submissions.
    SimilarityFolder(fs::path folder, const Assignment& assignment);

    void add(const std::string& id, const std::string& name, const Submission& submission);
    /// Writes the list that Dolos reads.
    void finish() const;

private:
    void add_file(const fs::path& file, const std::string& name, const char* label,
                  const Submission& submission);

    fs::path folder_;
    std::string list_ = "filename,full_name,label,ignored\n";
};

}  // namespace strand::classroom
