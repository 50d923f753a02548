/// \file
/// The two reasons for which a program is not compiled.
#pragma once

#include <stdexcept>
#include <string>

namespace strand::sim {

/// The code is wrong, and nvcc would refuse it too. The text is in g++'s form.
class CompileError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The code may well be right, but uses what the simulator lacks.
class Unsupported : public std::runtime_error {
public:
    /// `place` is "FILE:LINE".
    Unsupported(const std::string& place, const std::string& feature)
        : std::runtime_error(place + ": unsupported: the simulator does not support " + feature +
                             '\n') {}
};

/// g++'s errors cannot tell a slip from an overload that the simulator lacks, but nvcc can. One of
/// these follows them, where it does not confirm the error.
inline constexpr const char* nvcc_accepts =
    "nvcc accepts this code, so the fault is the simulator's: it lacks something that the code "
    "uses. Write that line in another way, or run it on a GPU.\n";
inline constexpr const char* nvcc_is_missing =
    "If this is a call of CUDA, CUB or Thrust that NVIDIA's manual allows, the simulator may lack "
    "that form of it. nvcc would tell, but is not installed.\n";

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
