/// \file
/// The two reasons for which a program is not compiled.
#pragma once

#include <stdexcept>
#include <string>

namespace strand::sim {

/// The code is wrong, and nvcc would refuse it too, unless the text has `gap_mark`. It is in g++'s
/// form.
class CompileError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

inline constexpr const char* unsupported_cure =
    "This is no fault in the program. Do without this feature, or run it on a GPU: `strand check "
    "--remote` uses the course's.";

/// The code may well be right, but uses what the simulator lacks.
class Unsupported : public std::runtime_error {
public:
    /// `place` is "FILE:LINE". `instead` says what to write, as in "a plain array".
    Unsupported(const std::string& place, const std::string& feature, const std::string& instead)
        : std::runtime_error(place + label + "the simulator does not support " + feature +
                             (instead.empty() ? "" : ". Instead, use " + instead) + "\n    " +
                             unsupported_cure + '\n') {}

    static constexpr const char* label = ": unsupported: ";
};

/// g++'s errors cannot always tell a slip from an overload that the simulator lacks. Where they may
/// be either, they end with "FILE:LINE", this, and the name of what was used.
inline constexpr const char* gap_mark = ": note: the simulator has only a part of ";

/// One of these follows the errors, unless nvcc confirms them.
inline constexpr const char* nvcc_accepts =
    "nvcc accepts this code, so the fault is the simulator's: it lacks something that the code "
    "uses. Write that line in another way, or check it on a GPU with `strand check --remote`.\n";
inline constexpr const char* nvcc_is_missing =
    "This is either a mistake or a form that the simulator lacks. nvcc would tell, but is not "
    "installed. Compare the line with NVIDIA's manual, or check it on a GPU with `strand check "
    "--remote`.\n";

/// The card that is simulated unless `--arch` names another: sm_90.
inline constexpr int default_architecture = 90;

/// The exit statuses of `strand-simcc`.
enum class CompilerStatus {
    success = 0,
    wrong_code = 1,
    bad_usage = 2,
    machine_failed = 3,
    unsupported = 4
};

}  // namespace strand::sim
