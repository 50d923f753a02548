#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace strand {

enum class Verdict {
    pass,
    not_implemented,
    compile_error,
    wrong_answer,
    crash,
    timeout,
    deadlock,
    race,
    memory_error,
    rule_broken,
    limit_exceeded,
    skipped,
    unsupported,
    grader_error,
};

inline constexpr std::array<std::string_view, 14> verdict_names = {
    "pass",           "not-implemented", "compile-error", "wrong-answer", "crash",
    "timeout",        "deadlock",        "race",          "memory-error", "rule-broken",
    "limit-exceeded", "skipped",         "unsupported",   "grader-error"};

constexpr std::string_view name_of(Verdict verdict) {
    return verdict_names.at(static_cast<std::size_t>(verdict));
}

constexpr std::optional<Verdict> verdict_named(std::string_view name) {
    const auto index = std::ranges::find(verdict_names, name) - verdict_names.begin();
    return index < std::ssize(verdict_names) ? std::optional(static_cast<Verdict>(index))
                                             : std::nullopt;
}

/// Neither a pass nor the submission's fault: the mark stays open.
constexpr bool leaves_mark_open(Verdict verdict) {
    return verdict == Verdict::unsupported || verdict == Verdict::grader_error;
}

constexpr bool is_failure(Verdict verdict) {
    return verdict != Verdict::pass && verdict != Verdict::skipped;
}

/// The solution did something wrong, as opposed to leaving something undone.
constexpr bool is_fault(Verdict verdict) {
    return is_failure(verdict) && verdict != Verdict::not_implemented && !leaves_mark_open(verdict);
}

}  // namespace strand
