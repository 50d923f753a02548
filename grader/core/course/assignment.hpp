/// \file
/// An assignment as its `assignment.toml` declares it. The authors' manual has the format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "grader/core/course/technology.hpp"
#include "grader/harness/settings.hpp"

namespace strand {

namespace fs = std::filesystem;

/// The most workers that a case or a command may ask for.
inline constexpr int most_workers = 512;

struct Stage {
    std::string name;
    std::string title;
    double points = 0;
    std::vector<std::string> hints;
    bool given = false;  ///< Dropped from the course: the skeleton solves it, and it has no points.
};

/// How to make small inputs of the shape of a large one, for a model that estimates speed.
struct Sample {
    /// A setting that the work grows with.
    struct Size {
        std::string key;
        std::int64_t first = 0;  ///< In the smallest sample.
        std::int64_t whole = 0;  ///< At which a sample would be as much work as the input itself.
    };

    std::vector<Size> sizes = {};
    Settings settings = {};  ///< These, and any files, replace the input's own.
    std::vector<std::string> files = {};
};

/// What the judge needs to make an input.
struct Recipe {
    std::string name;
    std::string about;
    Settings settings;
    std::vector<std::string> files;
    int workers = 1;
    bool one_rank = false;  ///< Its workers are threads, where they would be processes.
    std::optional<Sample> sample = {};
};

template <class Number>
struct Range {
    Number least = 0;
    Number most = 0;
};

struct Case : Recipe {
    std::string stage;
    int hidden_copies = 0;
    std::map<std::string, std::variant<Range<std::int64_t>, Range<double>>> varied;
    int devices = 1;
    bool large = false;
    bool profile = false;
    /// Its share of the stage's points. A stage with no weights is all or nothing.
    std::optional<double> weight = {};
};

struct TimedCase : Recipe {
    double weight = 1;  ///< Its share of the points for speed.
};

/// Points for gaining as much as the target does from one timed case to another.
struct Scaling {
    std::string name;
    std::string from;
    std::string to;
    double weight = 1;
    /// Its scale ends at the factor between the two cases' workers, so no gain earns nothing.
    bool strict = false;
};

struct Sweep {
    std::string key;
    std::int64_t start = 0;
    std::int64_t step = 0;
    std::int64_t max = 0;
};

struct Benchmark : Recipe {
    std::vector<int> worker_counts;
    std::optional<Sweep> sweep;
    std::vector<std::string> skipped_rungs;
    bool heavy = false;
    Settings pure_compute = {};  ///< With these, the driver times no communication.
};

/// A library or program that `strand bench` measures where it is installed.
struct PackagedPeer {
    std::string name;
    fs::path source;     ///< Of the adapter, which makes a command of the library.
    std::string header;  ///< Shows whether the library is installed.
    std::vector<std::string> libraries;
    std::string package;
    std::vector<std::string> workloads;
    std::string program = {};  ///< In place of a header. The adapter is then a shell script.
};

struct CaseLimits {
    double seconds = 10;
    std::size_t memory_mib = 4096;
    std::size_t output_mib = 1024;
};

struct SpeedHint {
    std::string text;
    std::vector<std::string> bounds;  ///< As an estimate names them. With none, it fits all.
};

struct SpeedMarks {
    double points = 0;
    std::string target;
    double full_at = 1.2;
    double zero_at = 0;
    std::vector<SpeedHint> hints = {};

    /// The share of the points, from 0 to 1, for taking `ratio` times the target's time.
    [[nodiscard]] double share_for(double ratio) const;
};

struct Assignment {
    std::string name;
    fs::path course_root;
    std::string title;
    std::string summary;
    int order = 0;
    std::vector<std::string> uses;  ///< As the file names them.
    Catalogue technologies;
    std::vector<std::string> ladder;
    std::vector<fs::path> driver_sources;
    std::vector<fs::path> judge_sources;
    std::vector<std::string> shared_folders;
    std::vector<std::string> flags;      ///< For the compiler of solutions and of the driver.
    std::vector<std::string> libraries;  ///< Names for `-l`.
    CaseLimits limits;
    SpeedMarks speed;
    std::vector<Stage> stages;
    std::vector<Case> cases;  ///< In the order of their stages.
    std::vector<TimedCase> timed;
    std::vector<Scaling> scalings;
    std::vector<Benchmark> benchmarks;
    std::vector<PackagedPeer> peers = {};
    std::string version = {};  ///< As it was loaded. version.hpp says what that stands for.

    [[nodiscard]] fs::path folder() const { return course_root / "assignments" / name; }
    [[nodiscard]] fs::path handout() const { return folder() / "README.md"; }
    [[nodiscard]] std::string extension() const;
    [[nodiscard]] fs::path skeleton() const {
        return course_root / "skeletons" / name / ("solution" + extension());
    }
    /// Throws InputError for a rung that is not on the ladder.
    [[nodiscard]] fs::path rung(const std::string& rung_name) const;
    /// Whether this user can read the rung. Students' copies have none.
    [[nodiscard]] bool has_rung(const std::string& rung_name) const;
    [[nodiscard]] double correctness_points() const;
    /// What a timed case or a scaling of this weight can earn.
    [[nodiscard]] double speed_points_for(double weight) const;
    [[nodiscard]] bool marks_case_by_case(const std::string& stage) const;

    /// Sets `uses` and `technologies`. Returns false if the catalogue lacks one of the `names`.
    bool use(const std::vector<std::string>& names, const Catalogue& catalogue);
};

/// Reads `assignments/NAME/assignment.toml`. Throws InputError, naming the line at fault.
Assignment load_assignment(const fs::path& course_root, const std::string& name,
                           const Catalogue& catalogue);

}  // namespace strand
