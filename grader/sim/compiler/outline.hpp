/// \file
/// Where a program's declarations begin and end, and which side they are for. This is no C++
/// parser: it leaves alone whatever it does not understand, and g++ then has its say.
#pragma once

#include <set>
#include <vector>

#include "grader/sim/compiler/source.hpp"

namespace strand::sim {

enum class Side { host, both, device, kernel };

struct Declarator {
    Position name;
    bool is_array;
};

struct Declaration {
    enum class Kind { other, function, variable };

    Kind kind = Kind::other;
    Position first = nowhere;
    Position last = nowhere;                 ///< Its `;`, or the `}` of its body.
    Position body = nowhere;                 ///< The `{` of a function or a lambda.
    Position parameters = nowhere;           ///< The `(` of a function.
    Position member_initializers = nowhere;  ///< The `:` of a constructor.
    Position class_body = nowhere;           ///< The `{` of a class or an enum that it defines.
    /// A function has one, and a lambda none.
    std::vector<Declarator> declarators;
    /// The words and `*` before the first declarator's name, outside any brackets.
    std::vector<Position> specifiers;
    bool is_member = false;
    bool has_initializer = false;  ///< For a function: `= default`, `= delete` or `= 0`.
    /// It is taken for a function, but only types can tell: `int x(N);`.
    bool may_be_variable = false;

    /// Where the part of a function begins that runs.
    [[nodiscard]] Position code() const {
        return member_initializers != nowhere ? member_initializers : body;
    }

    /// Where `word` is among the specifiers.
    [[nodiscard]] Position find(const Source& source, std::string_view word) const;
    [[nodiscard]] bool has(const Source& source, std::string_view word) const {
        return find(source, word) != nowhere;
    }
    [[nodiscard]] Side side(const Source& source) const;
    /// Whether a variable itself is constant, and not just what it points to.
    [[nodiscard]] bool is_constant(const Source& source) const;
};

/// Reads the declaration that begins at `first`.
Declaration read_declaration(const Source& source, Position first);

struct Parameter {
    Position name;  ///< May be `nowhere`.
    bool is_pack;
    bool has_ampersand;
};

/// The parameters of a function or a template, between these two brackets.
std::vector<Parameter> read_parameters(const Source& source, Position open, Position close);

/// The `<` that the `>` here closes.
Position opening_angle(const Source& source, Position at);

struct Outline {
    explicit Outline(const Source& source);

    /// All that have `__global__`, `__device__`, `__shared__` or the like, lambdas too, in order.
    std::vector<Declaration> qualified;
    /// All of the user's own files at namespace or class scope, in order.
    std::vector<Declaration> top_level;
    /// The words in the heads of templates, and so every template's name that the source has.
    std::set<std::string_view> template_words;
};

}  // namespace strand::sim
