/// \file
/// For judges whose timed inputs are too large to solve serially in every repeat.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace strand {

/// Checks an answer that consists of independent parts, by solving only a few of them.
///
/// The first answer to an input, which in a timing is the target rung's, is tested on a sample that
/// no solution can foresee. A later one is tested wherever it differs from that. So every part of a
/// submission's answer either equals the target's, or has been solved.
class SpotCheck {
public:
    /// Solves the parts with these numbers, in ascending order, and explains a difference.
    using Solver = std::function<std::optional<std::string>(std::span<const std::size_t>)>;

    /// `input` tells inputs apart, and `parts` has a fingerprint of each part of the answer.
    /// `solve` gets at most `sample` parts at a time. The sample has the first and the last part.
    std::optional<std::string> check(std::uint64_t input, std::vector<std::uint64_t> parts,
                                     std::size_t sample, const Solver& solve);

private:
    std::optional<std::uint64_t> input_;
    std::vector<std::uint64_t> accepted_;
};

}  // namespace strand
