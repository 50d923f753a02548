/// \file
/// The last step of reading a solution: the small pieces of its graph that solutions are compared
/// by. A piece is a value with its inputs and theirs. It is to a graph what a k-mer is to a read.
#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "grader/apps/similarity/flow.hpp"

namespace strand::similarity {

struct Fingerprint {
    std::uint32_t hash = 0;
    Place place;

    auto operator<=>(const Fingerprint&) const = default;
};

/// In order. A hash is there once for each line that has it.
using Fingerprints = std::vector<Fingerprint>;

/// The little that is kept of a solution, so that a class of any size fits in memory.
struct Profile {
    std::vector<std::uint32_t> pieces = {};  ///< Each fingerprint's hash once, in order.
    std::vector<std::uint32_t> calls = {};   ///< A hash for each call of a library, in order.
    Hash vocabulary = 0;  ///< Of the set of numbers and libraries' names that it uses.
};

struct Reading {
    Fingerprints fingerprints;
    Profile profile;
};

/// Knows what every student of an assignment was given: the skeleton, the headers and the code in
/// the handout.
class Fingerprinter {
public:
    explicit Fingerprinter(const Assignment& assignment);

    /// Leaves out what is given. Throws Incomparable.
    [[nodiscard]] Reading operator()(const Submission& solution) const;

private:
    void add_given(const Submission& code, bool is_to_be_copied);

    Interface interface_;
    std::set<Hash> given_pieces_;
    std::set<Hash> given_statements_;
    std::set<Hash> given_terms_;
    std::vector<std::uint32_t> given_calls_;
};

}  // namespace strand::similarity
