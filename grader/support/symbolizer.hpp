/// \file
/// From code addresses to source lines.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "grader/support/process.hpp"

namespace strand {

struct SourceLine {
    std::string function;
    std::string file;  ///< As the debugging information has it.
    int line = 0;
};

/// Looks addresses up in an executable that was built with `-g -no-pie`.
class Symbolizer {
public:
    /// `runner` lets an untrusted executable be read inside a sandbox.
    explicit Symbolizer(
        std::filesystem::path executable,
        Runner runner = [](const Command& command) { return run(command); })
        : executable_(std::move(executable)), runner_(std::move(runner)) {}

    /// For each address, its line and then the lines that it was inlined into; empty if unknown.
    /// Pass a return address less one.
    [[nodiscard]] std::vector<std::vector<SourceLine>> locate(
        std::span<const std::uint64_t> addresses) const;

private:
    std::filesystem::path executable_;
    Runner runner_;
};

}  // namespace strand
