// `strand watch`: a check after every save.
//
// It compares the files' contents a few times a second. Unlike inotify, that works on Windows
// drives under WSL2, on network file systems and in a container's shared folder, and it does not
// matter whether an editor writes in place or renames.
#include <fmt/format.h>

#include <chrono>
#include <thread>

#include "grader/apps/cli/check_command.hpp"
#include "grader/apps/cli/commands.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/job.hpp"

namespace strand::cli {
namespace {

constexpr std::chrono::milliseconds between_looks(150);
constexpr std::string_view clear_screen = "\x1b[H\x1b[2J";

class SolutionWatch {
public:
    SolutionWatch(Assignment assignment, SolutionChoice which)
        : assignment_(std::move(assignment)), which_(std::move(which)) {}

    [[nodiscard]] bool has_changed() const { return look() != seen_; }

    /// Returns once the files have changed and then kept still: a save may take several steps.
    void wait_for_save() {
        bool changed = false;
        for (bool moving = false; !changed || moving; changed = changed || moving) {
            std::this_thread::sleep_for(between_looks);
            throw_if_interrupted();
            const std::string before = std::exchange(seen_, look());
            moving = seen_ != before;
        }
    }

    /// Makes the next wait_for_save() return even if the last change has been undone.
    void forget() { seen_.clear(); }

private:
    /// The solution and the headers that it includes now, or why they cannot be read.
    [[nodiscard]] std::string look() const {
        try {
            return fingerprint(which_.load(assignment_).files);
        } catch (const std::runtime_error& error) {
            return error.what();
        }
    }

    Assignment assignment_;
    SolutionChoice which_;
    std::string seen_ = look();
};

/// Runs a check, and returns false if a save made it pointless first.
bool check_until_saved(const CheckRequest& request, const SolutionWatch& watch) {
    Job job;
    job.listen([&outer = Job::current()](const std::string& now) { outer.set_activity(now); });
    const JobScope scope(job);
    const std::jthread lookout([&](const std::stop_token& finished) {
        while (!finished.stop_requested()) {
            if (watch.has_changed()) {
                job.cancel();
                return;
            }
            std::this_thread::sleep_for(between_looks);
        }
    });
    try {
        check_command(request);
        throw_if_interrupted();
    } catch (const Cancelled&) {
        return false;
    }
    return true;
}

int watch_command(const CheckRequest& request) {
    const Course course = Course::find(technologies());
    if (request.which.file.empty()) {
        course.require_own_copy();
    }
    SolutionWatch watch(course.assignment(request.which.assignment), request.which);
    const Terminal terminal(STDOUT_FILENO);
    for (bool is_first = true;; is_first = false) {
        terminal.print(::isatty(STDOUT_FILENO) == 1 ? clear_screen : "\n");
        bool finished = true;
        try {
            finished = check_until_saved(request, watch);
        } catch (const InputError& error) {
            // At first this is a mistake in the command. Later, the next save may mend it.
            if (is_first) {
                throw;
            }
            terminal.print(fmt::format("strand: {}\n", error.what()));
        }
        if (finished) {
            terminal.print("\nWaiting for you to save a change. Ctrl-C stops.\n");
        } else {
            watch.forget();
        }
        watch.wait_for_save();
    }
}

}  // namespace

void add_watch(CommandLine& line) {
    auto [watch, request] = line.add("watch", watch_command,
                                     "Check a solution again after every save", "NAME --case tiny");
    request.no_timing = true;
    request.which.declare_with_rungs(watch);
    add_list(watch, "--case", request.only, "Run only this case or stage");
}

}  // namespace strand::cli
