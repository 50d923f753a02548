/// \file
/// A share of a class for one process to check: this one, one for each GPU, or one of Slurm's.
#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "grader/core/check/workshop.hpp"

namespace strand::classroom {

/// One solution to check, however many students handed it in.
struct Job {
    std::string key;           ///< Of its result in the grading folder.
    std::string sha256;        ///< Of the solution there.
    std::string student;       ///< One of them, to show progress by.
    std::string earlier = {};  ///< In a regrade, the key of the result that stands.
    bool times_alike = false;  ///< Nothing that bears on speed has changed since that one.

    static auto fields(auto& self) {
        return std::tie(self.key, self.sha256, self.student, self.earlier, self.times_alike);
    }
};

struct Task {
    std::string course;
    std::string assignment;
    std::string folder;
    std::vector<std::string> hidden;  ///< Folders that solutions must not read.
    std::optional<std::string> secret;
    std::string backend = "cpu";
    bool timed = false;
    bool allows_no_isolation = false;
    bool ends_with_parent = false;
    int threads = 0;         ///< 0 is as many as the machine that performs it allows.
    std::string conditions;  ///< Their hash.
    std::vector<Job> jobs;

    [[nodiscard]] int jobs_at_once() const;

    static auto fields(auto& self) {
        return std::tie(self.course, self.assignment, self.folder, self.hidden, self.secret,
                        self.backend, self.timed, self.allows_no_isolation, self.ends_with_parent,
                        self.threads, self.conditions, self.jobs);
    }
};

/// How many solutions a machine, or a control group, of this size can check at once.
int jobs_that_fit(int cores, std::size_t memory_bytes);

/// Whether a result stands. One whose mark is open is tried again.
bool is_settled(const std::optional<Report>& result);

/// Stores a result for every job that has no settled one. Throws MachineError if this machine
/// cannot check as the task asks.
void perform(const Task& task);

/// Deals the jobs out to `count` tasks, and writes task i to the file i.task in `folder`.
void write_tasks(const Task& whole, std::size_t count, const fs::path& folder);

/// Performs the task in one of those files.
void perform_file(const fs::path& file);

}  // namespace strand::classroom
