/// \file
/// Builds an assignment's judge, and links submissions with its driver.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "grader/core/course/sources.hpp"
#include "grader/core/report/verdict.hpp"
#include "grader/core/toolchain/commands.hpp"
#include "grader/core/toolchain/workspace.hpp"

namespace strand {

/// The folder that a submission's files are compiled in. Its name marks their lines in a stack.
inline constexpr std::string_view submission_folder = "strand-submission";

/// A submission linked with the driver, or why it could not be.
struct Program {
    Flavour flavour = Flavour::fast;
    Verdict verdict = Verdict::pass;  ///< Or compile_error, limit_exceeded or unsupported.
    std::string log = {};             ///< The compiler's errors or warnings.
    std::string remark = {};          ///< On whose fault the errors are, if that needs saying.
    fs::path executable = {};
    std::shared_ptr<TemporaryDirectory> folder = {};
};

/// What nvcc makes code for. It reads the host's code in either case.
enum class Sides { both, device };

/// All const members may be called from several threads. They throw MachineError if the compiler or
/// the assignment's own code fails.
class Builder {
public:
    Builder(const Assignment& assignment, const Workspace& workspace)
        : assignment_(assignment), workspace_(workspace) {}

    /// Has the system's headers precompiled. That takes longer than a few solutions gain by it.
    void expect_many_solutions() { expects_many_ = true; }

    [[nodiscard]] fs::path judge() const;

    /// Compiles and links inside the sandbox. References are built only once.
    [[nodiscard]] Program build(const Submission& submission, Flavour flavour) const;

    /// Compiles without linking, to see whether the compiler accepts it.
    [[nodiscard]] Program compile(const Submission& submission, Flavour flavour,
                                  Sides sides = Sides::both) const;

    /// A program of the course's own, built as a judge is. `libraries` are names for `-l`.
    [[nodiscard]] fs::path trusted_program(const std::vector<fs::path>& sources,
                                           const Arguments& libraries,
                                           const std::string& what) const;

    /// A driver of Strand's own, with no submission in it.
    [[nodiscard]] Program own_driver(const fs::path& source, Flavour flavour) const;
    /// The one that does nothing.
    [[nodiscard]] Program idle_driver(Flavour flavour) const;

private:
    [[nodiscard]] std::vector<fs::path> include_path() const;
    /// Each of these two is a folder with a precompiled header.
    [[nodiscard]] fs::path simulator_headers() const;
    [[nodiscard]] std::optional<fs::path> host_headers(const Submission& submission,
                                                       Flavour flavour) const;
    [[nodiscard]] std::string sources_fingerprint(const fs::path& source) const;
    [[nodiscard]] std::string own_object(const fs::path& source, const Arguments& compiler) const;
    [[nodiscard]] Arguments driver_objects(std::vector<fs::path> sources, Flavour flavour) const;
    [[nodiscard]] Program compile_and_link(const Submission& submission, Flavour flavour) const;
    void ask_nvcc(Program& refused, const Submission& submission) const;
    void link(Program& program, const Arguments& own_objects, const Arguments& objects) const;
    void run_step(Program& program, const Command& command, std::vector<fs::path> readable) const;

    const Assignment& assignment_;
    const Workspace& workspace_;
    bool expects_many_ = false;
};

}  // namespace strand
