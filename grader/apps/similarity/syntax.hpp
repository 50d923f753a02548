/// \file
/// The second step of a comparison: what a solution's statements are, without their types.
#pragma once

#include <set>
#include <string_view>
#include <vector>

#include "grader/apps/similarity/tokens.hpp"

namespace strand::similarity {

/// A statement or an expression. Every kind of loop is a `loop`, and casts are left out.
struct Syntax {
    enum class Kind {
        block,      ///< Its parts are statements, in a scope of their own.
        sequence,   ///< The same, in the scope around it.
        function,   ///< A sequence of parameters, and a body unless it is only declared.
        variable,   ///< Declares one. Its part, if any, is the first value.
        loop,       ///< A condition and a body.
        branch,     ///< A condition, and two statements.
        jump,       ///< `return`, with its value if any; `break`; `continue`.
        name,       ///< Its part, if any, is the name before the first `::`.
        literal,    ///< As it was typed.
        operation,  ///< Its text is the operator: "{" for a list and "[" for an index.
        member,     ///< Its part is the object.
        call,       ///< What is called, and then the arguments.
    };

    Kind kind = Kind::sequence;
    std::string_view text = {};
    Place place = {};
    std::vector<Syntax> parts = {};
    /// The words of the type that a variable, a function or a cast was given.
    std::vector<std::string_view> type = {};
    int height = 0;
    int size = 1;  ///< With all that is below it.
};

struct Program {
    std::vector<Syntax> globals;       ///< Functions and variables.
    std::vector<Syntax> members;       ///< Those of all classes together.
    std::set<std::string_view> types;  ///< Classes, aliases and parameters of templates.
    std::set<std::string_view> namespaces;
};

/// Reads C++ and CUDA as far as that can be done without the headers, and skips what it cannot
/// read. The result points into the same text as the tokens. Throws Incomparable.
Program parse(const std::vector<Token>& tokens);

}  // namespace strand::similarity
