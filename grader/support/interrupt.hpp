/// \file
/// Turns Ctrl-C and a cancelled job into exceptions, so that destructors end child processes and
/// remove files.
#pragma once

#include <csignal>
#include <exception>

namespace strand {

/// Thrown by whatever was waiting when its job was asked to stop.
struct Interrupted : std::exception {
    explicit Interrupted(int number) : signal(number) {}
    int signal;
};

/// The kind that Job::cancel() causes: the program goes on.
struct Cancelled : Interrupted {
    Cancelled() : Interrupted(SIGTERM) {}
};

/// Call once from main(), outside any JobScope: signals then interrupt the program's job, and with
/// it every other. A closed pipe gives an error instead of ending the program.
void catch_interrupts();

/// Throws if this thread's job has been stopped. Call from every loop that may wait for long.
void throw_if_interrupted();

/// Sleeps, and throws as throw_if_interrupted() does.
void pause_for(double seconds);

}  // namespace strand
