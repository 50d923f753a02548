#include "grader/core/run/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <csignal>
#include <cstring>

#include "grader/core/toolchain/builder.hpp"
#include "grader/harness/driver_protocol.hpp"

namespace strand {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view todo_start = "TODO ";
constexpr std::string_view todo_end = " is not written yet";

/// The line of `text` that holds `position`.
std::string_view line_at(std::string_view text, std::size_t position) {
    const std::size_t start = text.rfind('\n', position) + 1;
    return text.substr(start, text.find('\n', position) - start);
}

/// Takes a place, as driver_protocol.hpp defines it, off the front of `text`.
std::string take_place(std::string_view& text, const Symbolizer& symbolizer) {
    const std::size_t end = std::min(text.find('}'), text.size());
    const std::size_t start = std::min(harness::place_prefix.size(), end);
    const std::string_view addresses = text.substr(start, end - start);
    text.remove_prefix(std::min(end + 1, text.size()));
    return locate_in_submission(addresses, symbolizer);
}

}  // namespace

std::string locate_in_submission(std::string_view addresses, const Symbolizer& symbolizer) {
    std::vector<std::uint64_t> calls;
    for (const std::string_view digits : split(addresses, ',')) {
        std::uint64_t address = 0;
        std::from_chars(digits.data(), digits.data() + digits.size(), address, 16);
        calls.push_back(address - 1);
    }
    for (const std::vector<SourceLine>& frames : symbolizer.locate(calls)) {
        for (const SourceLine& frame : frames) {
            const std::string file = fs::path(frame.file).lexically_normal();
            if (file.find(submission_folder) != npos) {
                return fmt::format("{}:{}", shorten_paths(file), frame.line);
            }
        }
    }
    return "";
}

std::string name_places(std::string_view text, const Symbolizer& symbolizer) {
    constexpr int most_places = 4;
    std::string named;
    for (int i = 0; i < most_places && text.find(harness::place_prefix) != npos; ++i) {
        const std::size_t next = text.find(harness::place_prefix);
        named += text.substr(0, next);
        text.remove_prefix(next);
        const std::string place = take_place(text, symbolizer);
        named += place.empty() ? "an unknown line" : place;
    }
    return named.append(text);
}

std::optional<Diagnosis> diagnose_todo(std::string_view output) {
    const std::size_t end = output.find(todo_end);
    const std::size_t start = end == npos ? npos : output.rfind(todo_start, end);
    if (start == npos) {
        return std::nullopt;
    }
    // The C library puts the program's name before the file; other runtimes do not.
    std::string_view place = line_at(output, start);
    place.remove_prefix(place.starts_with("solution: ") ? place.find(' ') + 1 : 0);
    place = place.substr(0, place.find(": "));
    const std::string_view todo = output.substr(start, std::min<std::size_t>(end - start, 10));
    return Diagnosis{Verdict::not_implemented,
                     printable(fmt::format("{}: {}{}. Write it in place of the STRAND_TODO line.",
                                           shorten_paths(place.substr(0, 300)), todo, todo_end))};
}

std::optional<Diagnosis> diagnose_fault(std::string_view output, const Symbolizer& symbolizer) {
    const std::size_t start = output.find(harness::fault_prefix);
    if (start == npos) {
        return std::nullopt;
    }
    std::string_view rest = output.substr(start + harness::fault_prefix.size(), 4096);
    rest = rest.substr(0, rest.find('\n'));
    const std::optional<Verdict> verdict = verdict_named(rest.substr(0, rest.find(' ')));
    // A submission can print this line too, but can only blame itself with it.
    if (!verdict || !is_failure(*verdict) || leaves_mark_open(*verdict)) {
        return std::nullopt;
    }
    rest.remove_prefix(rest.find(' ') + 1);
    std::string message = take_place(rest, symbolizer);
    const bool names_places = rest.find(harness::place_prefix) != npos;
    message = message.empty() || names_places ? "" : message + ": ";
    // The standard library's own checks end in an abort.
    const bool bad_index =
        output.find("Assertion '__n < ") != npos || output.find("Assertion '__idx < ") != npos;
    if (bad_index) {
        return Diagnosis{
            Verdict::memory_error,
            printable(message) +
                "An index is past the end of a vector, array or "
                "span. Is a bound one too high, or has it not been given its size yet? "
                "resize() gives one, and reserve() does not."};
    }
    return Diagnosis{*verdict, printable(message + name_places(rest, symbolizer))};
}

Diagnosis diagnose_limit(Exceeded exceeded, const Limits& limits) {
    switch (exceeded) {
        case Exceeded::time:
            return {Verdict::timeout,
                    fmt::format("The solution did not finish within {}. Look for a loop that "
                                "never ends.",
                                format_seconds(limits.seconds))};
        case Exceeded::memory:
            return {
                Verdict::limit_exceeded,
                fmt::format("The solution used more than {} MiB of memory. Look for a size that "
                            "wrapped around below zero, or a loop that keeps allocating.",
                            with_commas(limits.memory_bytes >> 20))};
        case Exceeded::tasks:
            return {
                Verdict::limit_exceeded,
                fmt::format("The solution ran more than {} threads and processes at once. Start "
                            "only as many as there are workers.",
                            with_commas(limits.tasks))};
        case Exceeded::files:
            return {Verdict::limit_exceeded,
                    fmt::format("The solution wrote more than {} MiB or {} files, or hid them. It "
                                "needs no files: remove that code.",
                                scratch_byte_limit >> 20, with_commas(scratch_file_limit))};
        default:
            return {Verdict::limit_exceeded,
                    fmt::format("The solution printed more than {} MiB. Remove the debugging "
                                "output, or print only on small cases.",
                                limits.output_bytes >> 20)};
    }
}

Diagnosis diagnose_exit(int status) {
    constexpr int first_signal = 128;
    if (status == first_signal + SIGXFSZ) {
        return diagnose_limit(Exceeded::files, {});
    }
    if (const char* name =
            status > first_signal ? ::sigabbrev_np(status - first_signal) : nullptr) {
        return {Verdict::crash, fmt::format("The solution was ended by the signal SIG{}. Run the "
                                            "case under the debugger to see where.",
                                            name)};
    }
    return {Verdict::crash,
            fmt::format("The program exited with status {} before the case was done. A solution "
                        "must return from its function, not call exit().",
                        status)};
}

std::string_view lines_before(std::string_view output, std::string_view sign) {
    if (const std::size_t position = output.find(sign); position != npos) {
        output = output.substr(0, line_at(output, position).data() - output.data());
    }
    return output.substr(0, output.find_last_not_of('\n') + 1);
}

std::string_view own_output(std::string_view output) {
    for (const std::string_view sign : std::initializer_list<std::string_view>{
             harness::fault_prefix, todo_end, "Sanitizer:", ": runtime error: ", "Assertion '__"}) {
        output = lines_before(output, sign);
    }
    // A sanitizer rules a line above its report.
    if (output.ends_with("==================")) {
        output = output.substr(0, output.rfind('\n') + 1);
    }
    return output.substr(0, output.find_last_not_of('\n') + 1);
}

std::string shorten_paths(std::string_view text) {
    const std::string marker = fmt::format("/{}/", submission_folder);
    std::string shortened;
    for (std::size_t end = 0; (end = text.find(marker)) != npos;) {
        shortened += text.substr(0, text.find_last_of(" \n(", end) + 1);
        text.remove_prefix(end + marker.size());
    }
    return shortened.append(text);
}

}  // namespace strand
