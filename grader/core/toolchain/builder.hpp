/// \file
/// Compiles submissions in the sandbox, and links them with an assignment's driver.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "grader/core/toolchain/plan.hpp"
#include "grader/core/toolchain/workspace.hpp"

namespace strand {

/// The folder that a submission's files are compiled in. Its name marks their lines in a stack.
inline constexpr std::string_view submission_folder = "strand-submission";

/// A submission linked with the driver, or why it could not be.
struct Program {
    Build build;
    Verdict verdict = Verdict::pass;  ///< Or compile_error, limit_exceeded or unsupported.
    std::string log = {};             ///< The compiler's errors or warnings.
    std::string remark = {};          ///< On whose fault the errors are, if that needs saying.
    fs::path executable = {};
    std::shared_ptr<TemporaryDirectory> folder = {};
    fs::path object = {};  ///< The submission alone. Empty for a reference.
};

/// All const members may be called from several threads. A step that fails gives a verdict only if
/// code that is known to be good gets through it. Otherwise they throw MachineError.
class Builder {
public:
    Builder(const Assignment& assignment, const Plan& plan, const Workspace& workspace)
        : assignment_(assignment), plan_(plan), workspace_(workspace) {}

    [[nodiscard]] const Assignment& assignment() const { return assignment_; }
    [[nodiscard]] const Plan& plan() const { return plan_; }
    [[nodiscard]] const Workspace& workspace() const { return workspace_; }

    /// Has the system's headers precompiled. That pays from the third solution or edit on.
    void expect_many_solutions() { expects_many_ = true; }

    /// Compiles and links. References are built only once.
    [[nodiscard]] Program build(const Submission& submission, const Build& build) const;

    /// Compiles without linking, to see whether the compiler accepts it.
    [[nodiscard]] Program compile(const Submission& submission, const Build& build) const;

    /// What `pass` of the build's compiler makes of the text, or nothing if it refuses it.
    [[nodiscard]] std::optional<std::string> preprocess(const Submission& submission, Build build,
                                                        const Arguments& pass) const;

    /// A driver of Strand's own, with no submission in it.
    [[nodiscard]] Program own_driver(const fs::path& source, const Build& build) const;

    /// Code that uses each technology of the plan in a way that is known to be good.
    [[nodiscard]] Submission known_good_source() const;

    /// Compiles that code as a submission is compiled.
    [[nodiscard]] Program compile_known_good(const Build& build) const;

    /// A driver that takes no cases, but runs that code as it starts.
    [[nodiscard]] Program known_good(const Build& build) const;

private:
    [[nodiscard]] std::optional<Precompiled> host_headers(const Submission& submission,
                                                          const Build& build) const;
    [[nodiscard]] Arguments driver_objects(std::vector<fs::path> sources, const Build& build) const;
    [[nodiscard]] Program compile_and_link(const Submission& submission, const Build& build) const;
    [[nodiscard]] Program try_to_compile(const Submission& submission, const Build& build) const;
    void try_to_link(Program& program, const Arguments& own_objects,
                     const Arguments& objects) const;
    void run_step(Program& program, const Command& command, std::vector<fs::path> readable,
                  const FileSet& files) const;

    const Assignment& assignment_;
    const Plan& plan_;
    const Workspace& workspace_;
    bool expects_many_ = false;
};

}  // namespace strand
