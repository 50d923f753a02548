/// \file
/// What it takes to run solutions of one assignment on this machine.
#pragma once

#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "grader/core/course/assignment.hpp"
#include "grader/core/report/report.hpp"
#include "grader/core/run/judge_client.hpp"
#include "grader/core/run/session.hpp"

namespace strand {

enum class Backend { cpu, gpu, sim };

/// `choice` is "auto", "gpu" or "sim". Throws MachineError if a GPU is asked for and cannot be
/// used.
Backend choose_backend(const Assignment& assignment, const std::string& choice);

/// An input that the judge has made.
struct PreparedInput {
    std::shared_ptr<TemporaryDirectory> folder;
    fs::path file;
    int workers = 1;
    Workload workload = {};
    std::vector<std::string> warnings = {};
};

/// How many times the assignment's time limit a run may take.
enum class Patience { small = 1, large = 6, unmarked = 120 };

/// Shared by all checks of one assignment, from any number of threads.
class Workshop {
public:
    /// Submissions can read neither the course nor the `hidden` folders.
    Workshop(Assignment assignment, Backend backend, std::vector<fs::path> hidden = {});

    [[nodiscard]] const Assignment& assignment() const { return assignment_; }
    [[nodiscard]] Backend backend() const { return backend_; }
    [[nodiscard]] const Workspace& workspace() const { return workspace_; }
    [[nodiscard]] const Builder& builder() const { return builder_; }
    [[nodiscard]] Builder& builder() { return builder_; }
    [[nodiscard]] JudgeClient& judge() { return judge_; }

    /// From now on, ranks start there and outside the sandbox.
    void use_cluster(Cluster cluster) { cluster_ = std::move(cluster); }

    /// The flavour that runs every case, and is timed if anything is.
    [[nodiscard]] Flavour main_flavour() const;
    [[nodiscard]] Launch launch_for(int workers, int devices = 1) const;
    [[nodiscard]] Session open_session(const Program& program, const Launch& launch) const;
    [[nodiscard]] RunOrder order_for(const PreparedInput& input, Patience patience) const;

    /// Has the judge generate a case, or import a user's files.
    PreparedInput prepare(harness::Question question, const CaseSpec& spec);

    /// Runs, and has the judge assess the output. A judge that fails gives `grader_error`.
    Attempt attempt(Session& session, const RunOrder& order);

    /// A report on `submission` with nothing in it yet.
    [[nodiscard]] Report blank_report(const Submission& submission) const;

private:
    Assignment assignment_;
    Backend backend_;
    Workspace workspace_;
    Builder builder_;
    JudgeClient judge_;
    std::optional<Cluster> cluster_;
};

/// A submission, and the programs that are built from it as they are needed.
class Candidate {
public:
    Candidate(const Workshop& workshop, Submission submission)
        : workshop_(workshop), submission_(std::move(submission)) {}
    /// A rung of which there is only a program. It has no other flavour.
    Candidate(const Workshop& workshop, const std::string& rung, Program program);

    [[nodiscard]] const Submission& submission() const { return submission_; }

    /// Starts the build in the background, if it has not been started.
    std::shared_future<Program> start(Flavour flavour);
    const Program& program(Flavour flavour) { return start(flavour).get(); }

private:
    const Workshop& workshop_;
    Submission submission_;
    std::mutex mutex_;
    std::map<Flavour, std::shared_future<Program>> programs_;
};

/// Why a program could not be built, as a case of a report.
CaseResult build_failure(const Program& program);

CaseSpec spec_for(const Recipe& recipe, std::uint64_t seed);

}  // namespace strand
