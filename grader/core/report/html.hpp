/// \file
/// Reports as self-contained pages, and what all pages share. A part with nothing to show is empty.
#pragma once

#include "grader/core/report/markup.hpp"
#include "grader/core/report/tables.hpp"

namespace strand {

/// A whole page. It loads nothing and runs nothing.
std::string html_page(const std::string& title, const std::string& subtitle, const Markup& body);

/// `preface` follows the heading.
std::string to_html(const Report& report, const Markup& preface = {});

/// Text in which what stands between backquotes becomes code.
Markup html_prose(std::string_view text);
/// A paragraph for each, set off in `tone`.
Markup html_notes(const std::vector<std::string>& notes, const std::string& tone = "",
                  const std::string& label = "");

/// `good`, `bad` or, where nothing has gone wrong yet, `open`.
inline std::string tone_of(Verdict verdict) {
    return verdict == Verdict::pass ? "good" : is_fault(verdict) ? "bad" : "open";
}
/// `text` in the tone of `verdict`.
Markup html_badge(std::string_view text, Verdict verdict);

/// Columns of numbers are aligned, and verdicts become badges.
Markup html_table(const Table& table);

}  // namespace strand
