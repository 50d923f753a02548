/// \file
/// The solutions that the model is fitted to and judged by, and what is stored of them.
///
/// In reference/calibration, `test_corpus.tar.xz` has NAME/NUMBER-APPROACH.cu for each CUDA
/// assignment. Models wrote them all, from the handouts alone. `timings.tsv` has their times on a
/// card, and `work.tsv` what the profiler made of them.
#pragma once

#include <compare>
#include <map>

#include "grader/apps/estimate/work.hpp"
#include "grader/core/course/course.hpp"
#include "grader/core/course/sources.hpp"
#include "grader/support/files.hpp"

namespace strand::estimate {

/// One solution on one input.
struct Entry {
    std::string assignment;
    std::string solution;  ///< A rung, or a file of the corpus without its extension.
    std::string input;     ///< A timed case.

    auto operator<=>(const Entry&) const = default;

    [[nodiscard]] bool is_rung() const;
    /// Those whose number is divisible by 3. This was fixed before any was written.
    [[nodiscard]] bool is_held_out() const;
};

struct Timed {
    double seconds = 0;  ///< 0 if it has failed.
    /// "whole"; or "1/N" if it was too slow, and this is N times its time on such a part; or why it
    /// has failed.
    std::string how = "whole";
};

using Timings = std::map<Entry, Timed>;

fs::path calibration_folder(const fs::path& root);

/// Empty if there is no such file.
Timings read_timings(const fs::path& file);
void write_timings(const fs::path& file, const Timings& timings, const std::string& device);

/// Those of `timings.tsv` that have not failed.
Timings stored_timings(const fs::path& root);

std::map<Entry, Work> read_stored_work(const fs::path& root);
void write_stored_work(const fs::path& root, const std::map<Entry, Work>& works);

const Recipe& recipe_of(const Assignment& assignment, const std::string& input);

class Corpus {
public:
    explicit Corpus(const fs::path& root);

    /// The target rung, the other rungs and then the corpus's, or nothing if it has none.
    [[nodiscard]] std::vector<std::string> names(const Assignment& assignment) const;
    [[nodiscard]] Submission load(const Assignment& assignment, const std::string& name) const;

private:
    TemporaryDirectory folder_;
};

}  // namespace strand::estimate
