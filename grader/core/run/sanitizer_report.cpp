#include "grader/core/run/sanitizer_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/core/toolchain/builder.hpp"

namespace strand {
namespace {

constexpr auto nowhere = std::string_view::npos;

std::string first_place(const std::vector<Paragraph>& paragraphs) {
    // Later stacks say where memory and threads came from, not where the fault is.
    for (const Paragraph& paragraph : paragraphs) {
        if (mentions(paragraph.heading, " here:") || mentions(paragraph.heading, " at:")) {
            break;
        }
        if (!paragraph.place.empty()) {
            return paragraph.place + ": ";
        }
    }
    return "";
}

Diagnosis explain_bad_access(std::string_view kind, const std::vector<Paragraph>& paragraphs) {
    const std::string place = first_place(paragraphs);
    if (kind == "SEGV" || kind == "FPE" || kind == "stack-overflow") {
        return {
            Verdict::crash,
            place + (kind == "SEGV"  ? "The solution touched memory that is not its own "
                                       "(segmentation fault). Check the indices and pointers there."
                     : kind == "FPE" ? "The solution divided by zero (SIGFPE)."
                                     : "A thread's stack overflowed. Keep large arrays in a "
                                       "vector, and check that any recursion ends.")};
    }
    std::string message = fmt::format("{}{}", place, kind);
    for (const auto& [heading, line] : paragraphs) {
        if (heading.starts_with("READ of size") || heading.starts_with("WRITE of size")) {
            message += fmt::format(": a {} of size {}", heading[0] == 'R' ? "read" : "write",
                                   between(heading, "size ", " "));
        } else if (mentions(heading, "-byte region")) {
            message += fmt::format(", {}", between(heading, "is located ", " ["));
        } else if (mentions(heading, "<== Memory access")) {
            message += fmt::format(", at the variable `{}`", between(heading, "'", "'"));
        } else if (!line.empty() && mentions(heading, "allocated by")) {
            message += ", allocated at " + line;
        } else if (!line.empty() && heading.starts_with("freed by")) {
            message += ", freed at " + line;
        }
    }
    return {Verdict::memory_error,
            message + (mentions(kind, "use-after")
                           ? ". The memory is gone by then: keep it alive until all users are done."
                           : ". Check the sizes and indices there.")};
}

}  // namespace

std::string_view between(std::string_view text, std::string_view start, std::string_view end) {
    const std::size_t position = text.find(start);
    text = position == nowhere ? "" : text.substr(position + start.size());
    return text.substr(0, std::min(text.find(end), text.find('\n')));
}

std::vector<Paragraph> paragraphs_of(std::string_view report) {
    const std::string marker = fmt::format("/{}/", submission_folder);
    std::vector<Paragraph> paragraphs = {{}};
    for (const std::string_view line : split(report.substr(0, report.find("SUMMARY: ")), '\n')) {
        const std::string_view file = between(line, marker, " ");
        if (!trim(line).starts_with('#')) {
            paragraphs.push_back({trim(line), ""});
        } else if (paragraphs.back().place.empty() && !file.starts_with("..")) {
            paragraphs.back().place = file;
        }
    }
    return paragraphs;
}

std::optional<Diagnosis> diagnose_sanitizer(std::string_view output) {
    constexpr std::string_view undefined = ": runtime error: ";
    constexpr std::string_view no_return = "without returning a value";
    std::size_t start = output.find(undefined);
    // As in "==7==ERROR: AddressSanitizer: SEGV".
    for (const std::string_view line : split(output.substr(0, start), '\n')) {
        if ((mentions(line, "ERROR: ") || mentions(line, "WARNING: ")) &&
            mentions(line, "Sanitizer: ")) {
            start = line.data() - output.data();
            break;
        }
    }
    if (start == nowhere) {
        return std::nullopt;
    }
    const std::string_view report = output.substr(start);
    const std::vector<Paragraph> paragraphs = paragraphs_of(report);

    Diagnosis diagnosis;
    if (report.starts_with(undefined) && mentions(between(report, undefined, "\n"), no_return)) {
        diagnosis = {Verdict::crash,
                     first_place(paragraphs) +
                         "This function reaches its end without a `return`, though it is declared "
                         "to return a value. Add one: a thread's function ends with `return "
                         "nullptr;`."};
    } else if (report.starts_with(undefined)) {
        const std::string_view what = between(report, undefined, "\n");
        const bool is_access =
            mentions(what, "out of bounds") || mentions(what, "insufficient space");
        diagnosis = {is_access ? Verdict::memory_error : Verdict::crash,
                     fmt::format("{}undefined behaviour: {}. It may seem to work today, but the "
                                 "compiler may do anything with it.",
                                 first_place(paragraphs), what)};
    } else {
        const std::string_view kind = between(report, "Sanitizer: ", " on ");
        diagnosis = explain_bad_access(kind.substr(0, std::min(kind.find(" ("), kind.find(':'))),
                                       paragraphs);
    }
    diagnosis.message = excerpt(diagnosis.message);
    return diagnosis;
}

}  // namespace strand
