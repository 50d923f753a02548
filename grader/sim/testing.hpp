/// \file
/// For tests that build a CUDA program for the simulator and run it.
#pragma once

#include <string>
#include <vector>

#include "grader/sim/results.hpp"
#include "grader/support/files.hpp"
#include "grader/support/process.hpp"
#include "grader/support/testing.hpp"

namespace strand::sim::testing {

using strand::testing::shared_directory;
using strand::testing::source_directory;
using Strings = std::vector<std::string>;

inline const std::string compiler = STRAND_BINARY_DIR "/runtime/bin/strand-simcc";

/// Made once for all tests of a process, which halves their time.
inline std::string precompiled_headers() {
    static const TemporaryDirectory folder;
    static const Completed made = run({{compiler, "--make-pch", folder.path()}});
    return made.succeeded() ? folder.path() : throw MachineError(made.output);
}

struct Simulation {
    int status;
    std::string output;  ///< Standard output and error together.
    Results results;
};

/// A program compiled for the simulator, each of its files on its own.
class Program {
public:
    explicit Program(const std::vector<fs::path>& sources, const Strings& flags = {},
                     const std::string& simcc = compiler) {
        const Strings headers =
            simcc == compiler ? Strings{"--pch", precompiled_headers()} : Strings();
        Strings link = {simcc, "-o", path()};
        for (const fs::path& source : sources) {
            link.push_back(folder_.path() / (source.stem().string() + ".o"));
            const Strings compile = {simcc, "-c", source, "-o", link.back()};
            if (build_ = run({compile + headers + flags}); !build_.succeeded()) {
                return;
            }
        }
        build_ = run({link});
    }

    /// The last step of the build, or the one that failed.
    [[nodiscard]] const Completed& build() const { return build_; }

    [[nodiscard]] Simulation simulate(const std::string& argument = "",
                                      Strings variables = {}) const {
        const TemporaryDirectory logs;
        variables.push_back("STRAND_SIM_LOG=" + logs.path().string());
        const Completed done = run({.arguments = {path(), argument}, .variables = variables});
        return {done.status, done.output,
                read_log(collect_logs(logs.path()), Symbolizer(path()), LineDetail::include)};
    }

private:
    [[nodiscard]] std::string path() const { return folder_.path() / "program"; }

    TemporaryDirectory folder_;
    Completed build_;
};

}  // namespace strand::sim::testing
