/// \file
/// What pages are made of. Parameters named `html` are taken as they are; all others are text.
/// A part with nothing to show is empty, caption and all.
#pragma once

#include <string>
#include <string_view>

#include "grader/core/report/markup.hpp"
#include "grader/core/report/tables.hpp"

namespace strand {

/// A whole page. It loads nothing and runs nothing.
std::string html_page(std::string_view title, std::string_view subtitle, std::string_view html);

std::string html_element(std::string_view tag, std::string_view html,
                         std::string_view classes = "");

/// What stands between backquotes becomes code.
std::string html_paragraph(std::string_view text, std::string_view classes = "");

/// A caption and verbatim text. The class `unwrapped` keeps long lines whole.
std::string html_block(std::string_view caption, std::string_view text,
                       std::string_view classes = "");

std::string html_section(std::string_view heading, std::string_view html);

/// Hidden until the reader asks for it.
std::string html_folded(std::string_view summary_html, std::string_view html);

/// Drawings side by side, as far as the screen allows, with a word on how to read them.
std::string html_charts(std::string_view html, std::string_view explanation = "");

/// `good`, `bad` or, where nothing has gone wrong yet, `open`.
std::string_view tone_of(Verdict verdict);
std::string html_badge(std::string_view text, std::string_view tone);
std::string html_badge(Verdict verdict);

enum class Cells { text, html };

/// Columns of numbers are aligned, and verdicts become badges.
std::string html_table(const Table& table, Cells cells = Cells::text);

}  // namespace strand
