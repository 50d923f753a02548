/// \file
/// The third step of a comparison: which values a solution computes from which.
///
///     int n = a.size();                   int twice(int x) { return x + x; }
///     int unused = n * n;
///     send(n + n);                        send(twice(a.size()));
///
/// Both become the one graph `send(+(size(a), size(a)))`. It holds no name that the solution chose,
/// no order of statements, and nothing that has no effect.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "grader/apps/similarity/syntax.hpp"

namespace strand::similarity {

using Hash = std::uint64_t;

/// The same on every machine, so that the flags are too.
constexpr Hash mix(Hash so_far, Hash more) {
    const Hash product = (so_far * 31 + more + 1) * 0x9E3779B97F4A7C15;
    return (product ^ (product >> 29)) * 0xBF58476D1CE4E5B9 >> 1;
}

constexpr Hash hash_of(std::string_view text) {
    Hash hash = 0;
    for (const char character : text) {
        hash = mix(hash, static_cast<unsigned char>(character));
    }
    return hash;
}

/// The result of an operation, or a variable, whose inputs are all that is ever assigned to it.
struct Value {
    Hash label = 0;
    std::vector<std::uint32_t> inputs = {};  ///< Indices of other values. There may be cycles.
    bool is_ordered = true;                  ///< Whether the order of the inputs matters.
    Place place = {};
    Hash statement = 0;    ///< The operations of the statement that computes it.
    bool is_term = false;  ///< Whether its label is a number, or a name from a library.
};

/// The names in an assignment's headers, which a solution cannot choose.
struct Interface {
    using Names = std::set<std::string, std::less<>>;

    Names words;
    Names called;     ///< The grader may call whatever function has one of these names.
    Names functions;  ///< Those that are no member of a class.
};

enum class DeadCode { drop, keep };

std::vector<Value> trace(const Program& program, const Interface& interface, DeadCode dead_code);

}  // namespace strand::similarity
