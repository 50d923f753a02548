/// \file
/// What it takes to run solutions of one assignment on this machine.
#pragma once

#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "grader/core/course/assignment.hpp"
#include "grader/core/report/report.hpp"
#include "grader/core/run/judge_client.hpp"
#include "grader/core/run/session.hpp"

namespace strand {

/// An input that the judge has made.
struct PreparedInput {
    std::shared_ptr<TemporaryDirectory> folder;
    fs::path file;
    int workers = 1;
    Workload workload = {};
    std::vector<std::string> warnings = {};
    bool one_rank = false;

    /// How many a launcher starts, if the plan has one.
    [[nodiscard]] int processes() const { return one_rank ? 1 : workers; }
};

/// How many times the assignment's time limit a run may take.
enum class Patience { small = 1, large = 6, unmarked = 120 };

/// Shared by all checks of one assignment, from any number of threads.
class Workshop {
public:
    /// Submissions can read neither the course nor the `hidden` folders.
    Workshop(Assignment assignment, Plan plan, std::vector<fs::path> hidden = {});
    /// With the plan for `backend`.
    explicit Workshop(const Assignment& assignment, const std::string& backend = "auto")
        : Workshop(assignment, make_plan(assignment, backend)) {}

    [[nodiscard]] const Assignment& assignment() const { return assignment_; }
    [[nodiscard]] const Plan& plan() const { return plan_; }
    [[nodiscard]] const Workspace& workspace() const { return workspace_; }
    [[nodiscard]] const Builder& builder() const { return builder_; }
    [[nodiscard]] Builder& builder() { return builder_; }
    [[nodiscard]] JudgeClient& judge() { return judge_; }

    [[nodiscard]] Launch launch_for(const Build& build, int processes, int devices = 1) const;
    [[nodiscard]] Session open_session(const Program& program, int processes,
                                       int devices = 1) const;
    [[nodiscard]] Limits limits_for(std::size_t input_bytes, int workers, Patience patience) const;
    [[nodiscard]] RunOrder order_for(const PreparedInput& input, Patience patience) const;

    /// On a machine that many share, an unmarked run gets no more than a large case does.
    void keep_limits() { keeps_limits_ = true; }

    /// Has the judge generate a case, or import a user's files.
    PreparedInput prepare(harness::Question question, const CaseSpec& spec);

    /// Runs, and has the judge assess the output. A judge that fails gives `grader_error`.
    /// A result that differs between legal schedules is a `race`.
    Attempt attempt(Session& session, const RunOrder& order);
    /// The second half of that, for the session's last run.
    Attempt assess(const Session& session, const RunOrder& order, Attempt attempt);

    /// Whether code that is known to be good fails in `build`, but not in the main one. Throws
    /// MachineError if it fails in both.
    bool cannot_run(const Build& build, const Launch& launch);

    /// A report on `submission` with nothing in it yet.
    [[nodiscard]] Report blank_report(const Submission& submission) const;

private:
    Assignment assignment_;
    Plan plan_;
    Workspace workspace_;
    Builder builder_;
    JudgeClient judge_;
    bool keeps_limits_ = false;
    std::mutex mutex_;
    std::set<std::pair<std::string, Launch>> unable_;  ///< By the name of the build.
};

/// A submission, and the programs that are built from it as they are needed.
class Candidate {
public:
    Candidate(const Workshop& workshop, Submission submission)
        : workshop_(workshop), submission_(std::move(submission)) {}
    /// A rung of which there is only a program. It has no other build.
    Candidate(const Workshop& workshop, const std::string& rung, Program program);

    [[nodiscard]] const Submission& submission() const { return submission_; }

    /// Starts the build in the background, unless one with the same compiler has been started.
    std::shared_future<Program> start(const Build& build);
    Program program(const Build& build);

private:
    const Workshop& workshop_;
    Submission submission_;
    std::mutex mutex_;
    std::map<Arguments, std::shared_future<Program>> programs_;
};

/// Why a program could not be built, as a case of a report.
CaseResult build_failure(const Program& program);

CaseSpec spec_for(const Recipe& recipe, std::uint64_t seed);

}  // namespace strand
