/// \file
/// Reports as text for a terminal.
#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <string>
#include <string_view>

#include "grader/core/report/report.hpp"
#include "grader/core/report/tables.hpp"

namespace strand {

/// A failure's message, what the solution printed and the smallest input, as indented lines.
std::string failure_text(const CaseResult& result);

/// A paragraph in lines that fit a terminal, each after `prefix`.
std::string wrapped(std::string_view text, std::string_view prefix);

class Terminal {
public:
    /// Uses colour only if `descriptor` is a terminal and NO_COLOR is not set.
    explicit Terminal(int descriptor = STDOUT_FILENO);

    void print(std::string_view text) const;
    template <class First, class... Rest>
    void print(fmt::format_string<First, Rest...> format, First&& first, Rest&&... rest) const {
        print(fmt::format(format, std::forward<First>(first), std::forward<Rest>(rest)...));
    }
    /// Lines the columns up.
    void print(const Table& table) const { print(text_of(table)); }
    [[nodiscard]] std::string text_of(const Table& table) const;

    /// The first half of a report, which is known before any timing.
    void print_correctness(const Report& report) const;
    /// The rest: timings, notes and marks.
    void print_conclusion(const Report& report) const;

    /// `text` in the colour of `verdict`.
    [[nodiscard]] std::string paint(std::string_view text, Verdict verdict) const;

private:
    void print_outlook(const Report& report) const;
    void print_failure(const CaseResult& result) const;

    int descriptor_;
    bool colour_;
};

}  // namespace strand
