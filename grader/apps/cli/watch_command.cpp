// `strand watch`: a check after every save.
//
// It compares the files' contents a few times a second. Unlike inotify, that works on Windows
// drives under WSL2, on network file systems and in a container's shared folder, and it does not
// matter whether an editor writes in place or renames.
#include <chrono>
#include <thread>

#include "grader/apps/cli/commands.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/job.hpp"

namespace strand::cli {
namespace {

constexpr std::chrono::milliseconds between_looks(150);
constexpr std::string_view clear_screen = "\x1b[H\x1b[2J";

/// The solution and the headers that it includes now, or why they cannot be read.
std::string look_at(const Assignment& assignment, const SolutionChoice& which) {
    try {
        return fingerprint(which.load(assignment).files);
    } catch (const std::runtime_error& error) {
        return error.what();
    }
}

/// Runs a check. Throws Cancelled if a save makes it pointless first.
void check_until_saved(const CheckRequest& request, const std::function<bool()>& has_changed) {
    Job job;
    job.listen([&outer = Job::current()](const std::string& now) { outer.set_activity(now); });
    const JobScope scope(job);
    const std::jthread lookout([&](const std::stop_token& finished) {
        for (; !finished.stop_requested(); std::this_thread::sleep_for(between_looks)) {
            if (has_changed()) {
                job.cancel();
                return;
            }
        }
    });
    check_command(request);
    throw_if_interrupted();
}

int watch_command(const CheckRequest& request) {
    const Course course = this_course();
    if (request.which.file.empty()) {
        course.require_own_copy();
    }
    const Assignment assignment = course.assignment(request.which.assignment);
    const auto look = [&] { return look_at(assignment, request.which); };
    std::string seen = look();
    const Terminal terminal;
    for (bool is_first = true;; is_first = false) {
        terminal.print(::isatty(STDOUT_FILENO) == 1 ? clear_screen : "\n");
        try {
            check_until_saved(request, [&] { return look() != seen; });
        } catch (const Cancelled&) {
            seen.clear();  // Even if the change is undone, the check must run again.
        } catch (const InputError& error) {
            // At first this is a mistake in the command. Later, the next save may mend it.
            if (is_first) {
                throw;
            }
            terminal.print("strand: {}\n", error.what());
        }
        terminal.print(seen.empty() ? "" : "\nWaiting for you to save a change. Ctrl-C stops.\n");
        // Until the files have changed and then kept still: a save may take several steps.
        for (bool changed = false, moving = false; !changed || moving;
             changed = changed || moving) {
            std::this_thread::sleep_for(between_looks);
            throw_if_interrupted();
            const std::string before = std::exchange(seen, look());
            moving = seen != before;
        }
    }
}

}  // namespace

void add_watch(CommandLine& line) {
    auto [watch, request] = line.add("watch", watch_command,
                                     "Check a solution again after every save", "NAME --case tiny");
    request.no_timing = true;
    request.which.declare_with_rungs(watch);
    add_value(watch, "--case TEXT", request.only, "Run only this case or stage");
}

}  // namespace strand::cli
