/// \file
/// Runs a command on a machine that fails to order. The kernel stops the command and all its
/// descendants, also those in a sandbox, before each of their steps, and the test says what
/// happens.
#pragma once

#include <functional>
#include <string>

#include "grader/support/process.hpp"

namespace strand::testing {

struct Step {
    enum class Kind {
        start,  ///< A process becomes another program.
        write,  ///< A folder is made, or a file gets its first bytes from a process.
        send,   ///< Bytes go to a socket.
    };
    Kind kind = Kind::start;
    std::string program;  ///< The one that starts, writes or sends.
    bool is_tool = true;  ///< Otherwise it is the command itself.
    /// Tells it from the other steps of a run, and is the same in the next run.
    std::string name;
};

enum class Mishap { none, full_disk, killed, missing };

/// A path without what is drawn by chance: temporary names and hashes.
std::string steady(const std::string& path);

/// Whether this kernel lets a user oversee a process.
bool can_oversee();

/// `decide` is called for one step at a time.
Completed run_overseen(const Command& command, const std::function<Mishap(const Step&)>& decide);

}  // namespace strand::testing
