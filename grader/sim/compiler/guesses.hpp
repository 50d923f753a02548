/// \file
/// The rewriter has no types, so some of its edits rest on a guess: that `>>` is a shift, say. Such
/// an edit is written so that it does not compile if the guess is wrong. g++ thus has the last
/// word, and the program is rewritten without the guesses that its errors name.
#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>

#include "grader/sim/compiler/source.hpp"
#include "grader/support/text.hpp"

namespace strand::sim {

class Guesses {
public:
    /// An error can point at several guesses. Only the least sure of them are dropped at a time.
    enum class Sureness { named_if_wrong, fair, high };

    /// Whether the guess about this token stands. An error that contains `telltale` overrules it.
    bool make(Position at, std::string telltale, Sureness sureness = Sureness::named_if_wrong) {
        if (overruled_.contains(at)) {
            return false;
        }
        standing_[sureness][at] = std::move(telltale);
        return true;
    }

    /// The same for a guess that any error on its line overrules.
    bool make(const Source& source, Position at, Sureness sureness = Sureness::fair) {
        return make(at, source.place(at) + ':', sureness);
    }

    /// Returns whether g++'s `errors` have overruled any guess.
    bool overrule(std::string_view errors) {
        const std::size_t before = overruled_.size();
        for (const auto& [sureness, guesses] : std::exchange(standing_, {})) {
            for (const auto& [at, telltale] : guesses) {
                if (mentions(errors, telltale)) {
                    overruled_.insert(at);
                }
            }
            if (overruled_.size() > before) {
                return true;
            }
        }
        return false;
    }

private:
    std::map<Sureness, std::map<Position, std::string>> standing_;
    std::set<Position> overruled_;
};

}  // namespace strand::sim
