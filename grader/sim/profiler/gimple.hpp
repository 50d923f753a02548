/// \file
/// Reads the dump of `g++ -fdump-tree-optimized-lineno`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace strand::sim {

struct Statement {
    enum class Kind { phi, assignment, call, branch };

    Kind kind = Kind::assignment;
    std::string file = {};       ///< Its name alone. Empty for what an optimisation has made up.
    std::string target = {};     ///< A value's name, or a place in memory.
    std::string operation = {};  ///< As "+" or "MAX_EXPR", or a function. Empty for a plain copy.
    /// Names of values, numbers, addresses that start with "&", and places in memory.
    std::vector<std::string> operands = {};
};

struct DumpedFunction {
    std::string_view name;
    std::string_view symbol;
    std::string_view text;
};

std::vector<DumpedFunction> functions_in(std::string_view dump);

struct Body {
    std::vector<std::pair<std::string, std::string>> types;  ///< Each after the name that has it.
    std::vector<Statement> statements;
};

Body read_body(std::string_view text);

/// Whether this is a name that is assigned once, such as "_5" or "index_12".
bool is_value(std::string_view operand);
bool is_number(std::string_view operand);

/// The values that a place in memory, or an address, is worked out from.
std::vector<std::string> values_in(std::string_view place);

}  // namespace strand::sim
