/// \file
/// The one value that every output renders. All text in it has been through printable(), except
/// for source code and what comes from `assignment.toml`. docs/students/reports.md describes its
/// JSON form.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/core/report/flag.hpp"
#include "grader/core/report/markup.hpp"
#include "grader/core/report/verdict.hpp"

namespace strand {

/// Cases that belong to no stage of `assignment.toml` are listed under these.
inline constexpr const char* build_stage = "(build)";
inline constexpr const char* checks_stage = "(checks)";  ///< Those that could not run.
inline constexpr const char* input_stage = "(input)";
inline constexpr const char* leak_stage = "(leaks)";
inline constexpr const char* speed_stage = "(speed)";

/// The smallest input found that fails in the same way.
struct Example {
    std::string input;
    std::string message;
    std::string replay;     ///< The command that runs it again.
    std::string file = {};  ///< The saved case that it names. This is not stored.
};

struct CaseResult {
    std::string name;
    std::string stage;
    Verdict verdict = Verdict::skipped;
    std::string message = {};
    std::string about = {};
    std::string printed = {};  ///< What the solution printed: head and tail.
    bool hidden = false;
    std::optional<Example> example = {};

    /// The example's message, without the closing sentences that `message` has too.
    [[nodiscard]] std::string news_of_example() const;
};

struct StageResult {
    std::string name;
    std::string title;
    double score = 0;
    double max_score = 0;
};

/// A time, with what was measured beside it.
struct Effort {
    double seconds = 0;
    std::map<std::string, double> seconds_apart = {};  ///< Such as "upload".
    double amount = 0;
    std::string unit = {};
    int workers = 1;
    std::map<std::string, std::vector<double>> counters = {};

    [[nodiscard]] double end_to_end_seconds() const;
};

struct Timing : Effort {
    std::string name;
    double reference_seconds = 0;
    double serial_seconds = 0;
    double ratio = 0;
    double ratio_low = 0;
    double ratio_high = 0;
    int repeats = 0;
    bool noisy = false;
    double score = 0;
    double max_score = 0;  ///< 0 for a user's own input.
};

/// What a model says of one piece of a solution's work.
struct EstimatedPart {
    std::string name;
    std::string place;  ///< "FILE:LINE", or empty.
    std::string bound;  ///< What holds it up the most.
    double seconds = 0;
    double operations = 0;
    double bytes = 0;  ///< From and to the device's memory.
};

/// What a model says of a timed case that could not be timed. It never enters a score.
struct Estimate {
    std::string name;
    double ratio = 0;
    double ratio_low = 0;
    double ratio_high = 0;
    double seconds = 0;
    double reference_seconds = 0;
    double score_low = 0;
    double score_high = 0;
    double max_score = 0;
    std::vector<EstimatedPart> parts = {};  ///< In the order in which they began.
    std::vector<EstimatedPart> reference_parts = {};
};

/// What the estimates come to.
struct Outlook {
    std::string device;                ///< With its article, as in "an X".
    double operations_per_second = 0;  ///< The device's limits.
    double bytes_per_second = 0;
    double score_low = 0;
    double score_high = 0;
    double max_score = 0;
    std::string advice = {};  ///< The one change most worth making; empty if none would gain much.
    std::string bound = {};   ///< What that change deals with.
};

/// The setting that a sweep varies, and its value in one measurement.
struct SweepPoint {
    std::string key;
    std::int64_t value = 0;
};

/// When one part of the machine was busy in a traced run, such as the bus in one direction.
struct Track {
    std::string name;
    double seconds = 0;  ///< In all.
    double bytes = 0;
    /// The start and the end of each stretch, in order. Gaps too short to draw are closed.
    std::vector<double> edges = {};
};

/// One row of `strand bench`.
struct Measurement : Effort {
    std::string name;
    std::string solution;
    std::uint64_t peak_memory_bytes = 0;
    std::optional<SweepPoint> sweep = {};
    std::string about = {};
    int runs = 0;  ///< `seconds` is their median.
    bool is_peer = false;
    /// Seconds for one part of the work alone, such as "compute".
    std::map<std::string, double> bounds = {};
    std::vector<Track> tracks = {};  ///< From one more run, in the order in which they began.
};

/// What the machine itself can do, measured beside the rows of `strand bench`.
struct Limit {
    std::string name;
    double seconds = 0;
    double amount = 0;
    std::string unit;
};

/// How the work and the messages of one public input were spread over its workers.
struct Behaviour {
    std::string name;  ///< Of the case or the workload.
    int workers = 1;
    std::vector<double> thread_seconds = {};  ///< CPU time, in the order in which they ended.
    std::vector<double> rank_bytes = {};      ///< Entry `from * workers + to`.
};

/// What a technology's tool counted on one case, in the forms that only it can make.
struct Exhibit {
    std::string json;
    Markup html = {};  ///< It is not stored: the page of a stored report shows `counts` instead.
};

/// The ratios of time up to which speed earns all of its marks, and from which it earns none.
struct SpeedBand {
    double full_at = 0;
    double zero_at = 0;
};

/// What it takes to repeat a check.
struct Provenance {
    std::string solution;
    std::string sha256;
    std::string seed;  ///< A fingerprint of the secret seed; empty if no hidden case ran.
    std::string strand;
    std::string compiler;  ///< With the other tools.
    std::string machine;
    std::string isolation;
    std::string command = {};                      ///< Only for `strand bench`.
    std::vector<std::string> checks = {};          ///< The builds that the solution ran in.
    std::vector<std::string> accept_without = {};  ///< The course's setting.
    std::string version = {};                      ///< Of the assignment.
};

struct Marks {
    std::optional<double> score;
    double max_score = 0;
};

struct Report {
    std::string assignment;
    std::string title;
    std::string backend;
    std::string target;
    SpeedBand speed_band;
    Verdict verdict = Verdict::pass;
    std::optional<double> score;  ///< Absent while the mark is open.
    double max_score = 0;
    /// What the stages and the speed add up to, once a write-up or lateness is part of the two
    /// above. It is for the page, and is not stored.
    std::optional<Marks> automatic;
    std::vector<StageResult> stages;
    std::vector<CaseResult> cases;
    std::vector<Timing> timings;
    std::vector<Estimate> estimates;
    std::optional<Outlook> outlook;
    std::vector<Measurement> benchmarks;
    std::vector<Limit> limits;
    std::vector<Behaviour> behaviours;
    std::vector<Exhibit> profiles;
    std::string warnings;            ///< The compiler's.
    std::string counts;              ///< The behaviours and profiles, as text.
    std::vector<std::string> notes;  ///< For the student.
    std::vector<Flag> flags;         ///< For the instructor.
    Provenance provenance;

    [[nodiscard]] std::vector<CaseResult> cases_of(const std::string& stage) const;
    /// The stage's first failure; else `pass`, unless all its cases were skipped.
    [[nodiscard]] Verdict verdict_of(const std::string& stage) const;
    [[nodiscard]] const CaseResult* first_failure() const;
    /// 0 if all passed, 1 if the submission fell short, 3 if the mark is open or nothing could run.
    [[nodiscard]] int exit_status() const;
};

}  // namespace strand
