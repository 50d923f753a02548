// strand-warden: the parent of every confined command.
//
//     strand-warden --directory DIR [--user ID] [--network no] [--read PATH]... [--write PATH]...
//                   [--set NAME=VALUE]... -- COMMAND...
//     strand-warden -- COMMAND...
//
// The child restricts itself and becomes the command. The warden adopts every orphan below it, and
// kills them all when the command ends, on SIGTERM, or when its own parent dies. With no options
// the child is not restricted.
#include <fcntl.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "grader/core/sandbox/restrictions.hpp"
#include "grader/core/sandbox/sandbox.hpp"
#include "grader/support/descriptor.hpp"
#include "grader/support/errors.hpp"
#include "grader/support/process_tree.hpp"

namespace strand {
namespace {

using Options = std::map<std::string, std::vector<std::string>>;

void restrict_self(Options& options) {
    const bool has_own_user = options.contains("--user");
    if (has_own_user) {
        become_user(std::stoul(options["--user"].at(0)));
    }
    drop_privileges();
    limit_resources(has_own_user);
    if (options.contains("--network")) {
        deny_network();
    }
    if (options.contains("--write")) {
        restrict_files(options["--read"], options["--write"]);
    }
    // The sanitizers can die under address randomisation. Containers may refuse this; the grader
    // then finds out whether they start.
    ::personality(ADDR_NO_RANDOMIZE);

    checked(::chdir(options["--directory"].at(0).c_str()), "enter the working folder");
    checked(::clearenv(), "clear the environment");
    for (std::string& variable : options["--set"]) {
        checked(::putenv(variable.data()), "set a variable");
    }
}

[[noreturn]] void become_command(Options& options, char** command) {
    checked(::setsid(), "start a session");
    if (!options.empty()) {
        restrict_self(options);
    }
    // A change of user would undo this, so it comes after.
    checked(::prctl(PR_SET_PDEATHSIG, SIGKILL), "tie the command to its warden");
    sigset_t none;
    checked(::sigemptyset(&none), "list no signals");
    checked(::sigprocmask(SIG_SETMASK, &none, nullptr), "unblock signals");
    ::execvp(command[0], command);
    throw MachineError(std::string("cannot start ") + command[0] + ": " + error_text());
}

/// The child's exit status, in the shell's form.
int wait_for(pid_t child, const sigset_t& signals) {
    for (int signal = 0; signal != SIGTERM; signal = ::sigwaitinfo(&signals, nullptr)) {
        int status = 0;
        for (pid_t ended = 0; (ended = ::waitpid(-1, &status, WNOHANG)) > 0;) {
            if (ended == child) {
                return shell_status(status);
            }
        }
    }
    return 128 + SIGTERM;
}

void kill_descendants(pid_t child) {
    // A whole group dies at once, however fast it forks. Strays come to us as their parents die.
    ::kill(-child, SIGKILL);
    for (pid_t reaped = 0; reaped >= 0;) {
        for (const pid_t stray : children_of(::getpid())) {
            ::kill(-stray, SIGKILL);
            ::kill(stray, SIGKILL);
        }
        ::usleep(200);
        while ((reaped = ::waitpid(-1, nullptr, WNOHANG)) > 0) {
        }
    }
}

int supervise(std::span<char*> arguments) {
    Options options;
    for (; arguments.size() > 2 && arguments[0] != std::string("--");
         arguments = arguments.subspan(2)) {
        options[arguments[0]].emplace_back(arguments[1]);
    }
    sigset_t signals;
    checked(
        ::sigemptyset(&signals) | ::sigaddset(&signals, SIGCHLD) | ::sigaddset(&signals, SIGTERM),
        "list the signals");
    checked(::sigprocmask(SIG_BLOCK, &signals, nullptr), "block signals");
    checked(::prctl(PR_SET_CHILD_SUBREAPER, 1), "adopt orphans");
    checked(::prctl(PR_SET_PDEATHSIG, SIGTERM), "tie the warden to the grader");
    ::closefrom(STDERR_FILENO + 1);

    // The pipe closes when the command starts, so no command can claim that it never did.
    std::array<int, 2> ends{};
    checked(::pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK), "make a pipe");
    const Descriptor heard(ends[0]);
    const Descriptor told(ends[1]);
    char failure = 1;
    const pid_t child = checked(::fork(), "start a process");
    if (child == 0) {
        try {
            become_command(options, &arguments[1]);
        } catch (const std::exception&) {
            write_all(told.get(), &failure, 1);
            throw;
        }
    }
    const int status = wait_for(child, signals);
    kill_descendants(child);
    const bool has_started = ::read(heard.get(), &failure, 1) != 1;
    const bool is_trusted = options.empty();
    return has_started && !is_trusted && status == failed_to_start ? EXIT_FAILURE : status;
}

}  // namespace
}  // namespace strand

int main(int count, char** arguments) {
    try {
        return strand::supervise(std::span(arguments, count).subspan(1));
    } catch (const std::exception& error) {
        std::cerr << "strand-warden: " << error.what() << '\n';
        return strand::failed_to_start;
    }
}
