/// \file
/// Keeps a submission, and the compiler that reads it, away from the rest of the machine.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "grader/support/files.hpp"
#include "grader/support/process.hpp"

namespace strand {

/// The status of a confined command that could not be started. No command can exit with it.
inline constexpr int failed_to_start = 125;

/// The means of isolation in force. The manual's page on isolation says what each one guarantees.
struct Protection {
    bool bubblewrap = false;
    bool landlock = false;
    bool separate_user = false;

    [[nodiscard]] bool any() const { return bubblewrap || landlock || separate_user; }
    /// "bubblewrap", "landlock", "user", those in force joined by "+", or "none".
    [[nodiscard]] std::string name() const;
};

/// What one command may reach besides the system's programs and libraries.
struct Access {
    std::vector<fs::path> readable = {};
    fs::path scratch = {};  ///< The only folder that it can write to; also its HOME and TMPDIR.
    /// Device files. With them comes what their drivers need of /sys and /proc.
    std::vector<fs::path> devices = {};
    bool loopback = false;  ///< For processes that find each other over it.
};

/// What every confined command is given besides the system's programs and libraries.
struct Admitted {
    std::vector<fs::path> paths = {};         ///< Those that do not exist are passed over.
    std::vector<std::string> variables = {};  ///< Names of Strand's own.
};

class Sandbox {
public:
    /// Finds the strongest protection that works here, or the one that STRAND_SANDBOX names.
    /// `hidden` folders stay unreadable even where they lie inside the admitted ones or the
    /// system's, and so does an installed course.
    Sandbox(const Admitted& admitted, const std::vector<fs::path>& hidden);

    [[nodiscard]] const Protection& protection() const { return protection_; }

    /// The same command, confined, with no variables but its own and a few basic ones. All its
    /// descendants end when it does, or when Strand does.
    [[nodiscard]] Command confine(const Command& command, const Access& access) const;

    /// Runs a confined command to its end.
    [[nodiscard]] Completed run(const Command& command, const Access& access, Limits limits) const;

    /// Lets confined commands reach folders inside `work`, and keeps other users out if it can.
    void admit(const fs::path& work) const;

private:
    [[nodiscard]] bool works() const;
    [[nodiscard]] Arguments bubblewrap(const Access& access) const;
    [[nodiscard]] Arguments warden(const Command& command, const Access& access) const;

    std::vector<fs::path> system_;
    std::vector<fs::path> hidden_;
    std::vector<std::string> variables_;
    Protection protection_;
};

/// Creates a folder that a confined command, which may run as another user, can write to.
fs::path make_scratch(const fs::path& path);

/// Lets a confined command read a file, or a folder and all in it, whatever the umask.
void make_readable(const fs::path& path);

}  // namespace strand
