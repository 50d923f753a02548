#include "grader/apps/classroom/task.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <map>
#include <memory>
#include <span>

#include "grader/apps/classroom/conditions.hpp"
#include "grader/apps/classroom/grading_folder.hpp"
#include "grader/apps/classroom/retiming.hpp"
#include "grader/core/check/check.hpp"
#include "grader/core/check/marks.hpp"
#include "grader/core/check/timing.hpp"
#include "grader/core/report/json.hpp"
#include "grader/core/report/terminal.hpp"
#include "grader/core/toolchain/trusted.hpp"
#include "grader/harness/wire.hpp"
#include "grader/support/encoding.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/parallel.hpp"
#include "grader/support/resources.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand::classroom {
namespace {

/// Built solutions wait on the disk to be timed, and a kill loses them, so they are kept few.
constexpr std::size_t wave_per_thread = 4;
/// Half of what a compiler or a case may take, since few come near their limit.
constexpr std::size_t memory_per_job = std::size_t{2} << 30;

/// A right solution that is yet to be timed.
struct Untimed {
    std::unique_ptr<Candidate> candidate;
    Report report;
};

class Examiner {
public:
    Examiner(const Task& task, Workshop& workshop)
        : task_(task),
          workshop_(workshop),
          folder_(task.folder),
          threads_(std::min<std::size_t>(task.jobs_at_once(), task.jobs.size())),
          checker_(workshop, check_options()) {}

    void run() {
        const std::size_t wave = task_.timed ? wave_per_thread * threads_ : task_.jobs.size();
        for (std::span<const Job> left = task_.jobs; !left.empty();) {
            const std::span<const Job> jobs = left.first(std::min(wave, left.size()));
            left = left.subspan(jobs.size());
            std::vector<Untimed> untimed = check_all(jobs);
            if (task_.timed) {
                time_each(jobs, untimed);
            }
        }
    }

private:
    [[nodiscard]] CheckOptions check_options() const {
        CheckOptions options;
        options.secret = task_.secret;
        options.timing = task_.timed;
        const int room = jobs_that_fit(usable_cores(), usable_memory_bytes());
        options.builds_ahead = static_cast<int>(threads_) < room;
        CorrectnessOptions& correctness = options.correctness;
        correctness.shrink = correctness.counts = false;
        correctness.parallel_runs =
            std::max(1, std::min(correctness.parallel_runs, 2 * room) / static_cast<int>(threads_));
        return options;
    }

    std::vector<Untimed> check_all(std::span<const Job> jobs) {
        std::vector<Untimed> untimed(task_.timed ? jobs.size() : 0);
        for_each_index(jobs.size(), threads_, [&](std::size_t i) {
            // Slurm starts a pre-empted task from the top.
            if (is_settled(folder_.result(jobs[i].key))) {
                ++done_;
                return;
            }
            give_way();
            auto candidate = std::make_unique<Candidate>(
                workshop_, folder_.kept(workshop_.assignment(), jobs[i].sha256));
            Report report = checker_.check_correctness(*candidate);
            if (task_.timed && is_correct(report)) {
                untimed[i] = {std::move(candidate), std::move(report)};
            } else {
                finish(jobs[i], report);
            }
        });
        return untimed;
    }

    void time_each(std::span<const Job> jobs, std::vector<Untimed>& untimed) {
        std::map<std::size_t, Report> noisy;
        for (std::size_t i = 0; i < jobs.size(); ++i) {
            if (!untimed[i].candidate) {
                continue;
            }
            if (Report report = time(jobs[i], untimed[i]); marks_in_doubt(report) > 0) {
                noisy[i] = std::move(report);
            } else {
                finish(jobs[i], report);
            }
        }
        // After the others, since whatever disturbed them may have passed by then.
        for (const auto& [i, first] : noisy) {
            Terminal(STDERR_FILENO)
                .print(fmt::format("{}: noisy, so timed again\n", one_line(jobs[i].student)));
            Report second = time(jobs[i], untimed[i]);
            keep_timings(workshop_.assignment(), first, is_narrower, second);
            finish(jobs[i], second.score ? second : first);
        }
    }

    Report time(const Job& job, const Untimed& untimed) {
        give_way();
        Report report = untimed.report;
        checker_.add_speed(*untimed.candidate, report);
        if (const std::optional<Report> earlier = folder_.result(job.earlier)) {
            keep_timings(
                workshop_.assignment(), *earlier,
                [&](const Timing& old, const Timing& now) {
                    return job.times_alike || overlaps(old, now);
                },
                report);
        }
        return report;
    }

    void finish(const Job& job, const Report& report) {
        // A scheduler ends a job by signalling all its processes, which looks like a crash.
        throw_if_interrupted();
        write_file(folder_.result_file(job.key), to_json_text(report));
        Terminal(STDERR_FILENO)
            .print(fmt::format("[{}/{}] {}: {}\n", ++done_, task_.jobs.size(),
                               one_line(job.student), name_of(report.verdict)));
    }

    const Task& task_;
    Workshop& workshop_;
    GradingFolder folder_;
    std::size_t threads_;
    Checker checker_;
    std::atomic<std::size_t> done_ = 0;
};

/// Throws unless this machine gives the same marks, out of the same maximum, as any other.
void require_fit(const Task& task, const Workshop& workshop) {
    if (!workshop.workspace().sandbox().protection().any() && !task.allows_no_isolation) {
        throw MachineError(
            "nothing on this machine can isolate the students' code, which could then read the "
            "answers and change your files. `strand doctor` says what is missing. In a container "
            "that you will throw away, pass --allow-no-isolation.");
    }
    if (hash_of(conditions_for(workshop.assignment(), task.backend, task.timed, task.secret)) !=
        task.conditions) {
        throw MachineError("the assignment or Strand changed during grading. Start it again.");
    }
    if (const auto obstacle = obstacle_to_timing(workshop.assignment(), workshop.plan());
        obstacle && task.timed) {
        throw MachineError(fmt::format(
            "speed cannot be measured, since {}. Ask for more, or pass --no-timing.", *obstacle));
    }
    // A judge that does not build is one error, not one for each student.
    static_cast<void>(build_judge(workshop.assignment()));
}

}  // namespace

int Task::jobs_at_once() const {
    return threads > 0 ? threads : jobs_that_fit(usable_cores(), usable_memory_bytes());
}

int jobs_that_fit(int cores, std::size_t memory_bytes) {
    return static_cast<int>(std::clamp<std::size_t>(memory_bytes / memory_per_job, 1, cores));
}

bool is_settled(const std::optional<Report>& result) {
    return result && result->score;
}

void perform(const Task& task) {
    if (task.jobs.empty()) {
        return;
    }
    const Assignment assignment = load_assignment(task.course, task.assignment, technologies());
    Workshop workshop(assignment, make_plan(assignment, task.backend),
                      {task.hidden.begin(), task.hidden.end()});
    require_fit(task, workshop);
    workshop.builder().expect_many_solutions();
    Examiner(task, workshop).run();
}

void write_tasks(const Task& whole, std::size_t count, const fs::path& folder) {
    fs::create_directories(folder);
    Task share = whole;
    for (std::size_t index = 0; index < count; ++index) {
        share.jobs.clear();
        for (std::size_t job = index; job < whole.jobs.size(); job += count) {
            share.jobs.push_back(whole.jobs[job]);
        }
        const fs::path file = folder / fmt::format("{}.task", index);
        wire::send(open_file(file, O_WRONLY | O_CREAT | O_TRUNC).get(), share);
    }
}

void perform_file(const fs::path& file) {
    const auto task = wire::receive<Task>(open_file(file, O_RDONLY).get());
    if (task.ends_with_parent) {
        checked(::prctl(PR_SET_PDEATHSIG, SIGTERM), "tie a task to the grader");
    }
    perform(task);
}

}  // namespace strand::classroom
