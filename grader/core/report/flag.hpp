/// \file
/// Reasons for the instructor to take a look at a report.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace strand {

/// The gravest comes first.
enum class FlagKind {
    open,       ///< Why there is no mark.
    unearned,   ///< The solution may have dodged a rule, a check or the clock.
    resembles,  ///< It may be a copy.
    standing,   ///< The mark rests on what an earlier run was given.
    points,     ///< About the staff's points.
    hand_in,    ///< About the files, or who handed them in.
    other,
    unchecked,  ///< A check did not run, or another stood in.
    noisy,      ///< A timing is uncertain enough to matter.
    late,
    unused,  ///< A file was handed in that is neither the solution nor a write-up.
    missing,
};

struct Flag {
    Flag(std::string what = {}, FlagKind of_kind = FlagKind::other)
        : text(std::move(what)), kind(of_kind) {}

    bool operator==(const Flag&) const = default;

    std::string text;  ///< Whole sentences.
    FlagKind kind;
};

inline std::vector<std::string> texts_of(const std::vector<Flag>& flags) {
    std::vector<std::string> texts;
    texts.reserve(flags.size());
    for (const Flag& flag : flags) {
        texts.push_back(flag.text);
    }
    return texts;
}

}  // namespace strand
