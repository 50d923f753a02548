/// \file
/// Code that uses what only the other side has. It would run here, and nvcc would refuse it.
///
/// g++ does the looking up. Functions and variables are marked deprecated, so it names the line of
/// each use, after overloads and templates are resolved. The side of that line decides.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "grader/sim/compiler/guesses.hpp"
#include "grader/sim/compiler/messages.hpp"
#include "grader/sim/compiler/outline.hpp"

namespace strand::sim {

/// Where a token of the user's runs.
enum class Runs : char { outside_functions, unevaluated, on_host, on_either, on_device };

class Sides {
public:
    Sides(const Source& source, const Outline& outline);

    Runs operator[](Position at) const { return runs_[at]; }

    /// Marks all that may be misused. `source` is the one that this was made for.
    void mark(Source& source, Guesses& guesses, bool relaxed_constexpr) const;

    /// Takes out the warnings that were asked for, and returns the errors that they show.
    std::string take_errors(std::vector<Message>& messages) const;

private:
    void assign(const Declaration& function, Runs runs);
    [[nodiscard]] std::string error_in(const Message& warning) const;
    /// The tokens in functions by which a line may have used one of `names`, each between spaces.
    [[nodiscard]] std::vector<Position> uses_on(const std::string& place, std::string_view names,
                                                bool may_be_unnamed) const;

    const Source& source_;
    const Outline& outline_;
    std::vector<Runs> runs_;
    std::map<std::string, std::vector<Position>> lines_;
    std::multimap<std::string_view, Position> words_;  ///< Those in functions.
};

}  // namespace strand::sim
