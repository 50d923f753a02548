#include "grader/core/course/version.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "grader/core/course/sources.hpp"
#include "grader/support/files.hpp"
#include "grader/support/sha256.hpp"
#include "grader/support/text.hpp"

// Stored results are compared with these digests. A key that Strand gains later must add to their
// text only where an assignment sets it, or an upgrade would make every result look outdated.

namespace strand {
namespace {

constexpr std::size_t version_digits = 8;

/// Without blank lines and those that hold only a comment, unless a raw string, a block comment or
/// a continued line may give them a meaning.
std::string code_of(std::string_view source) {
    const bool keeps_all = source.find("R\"") != std::string_view::npos;
    std::string code;
    for (std::string_view line : split(source, '\n')) {
        line = keeps_all ? line : trim(line);
        const bool is_remark = line.empty() || (line.starts_with("//") && !line.ends_with('\\') &&
                                                line.find("*/") == std::string_view::npos);
        if (keeps_all || !is_remark || code.ends_with("\\\n")) {
            code.append(line).push_back('\n');
        }
    }
    return code;
}

/// No paths, so that the course may be moved.
std::string text_of(const FileSet& sources) {
    std::set<std::string> digests;
    for (const auto& [path, contents] : sources) {
        digests.insert(sha256(code_of(contents)));
    }
    return fmt::to_string(fmt::join(digests, " "));
}

/// The headers that students are given are a part of their own.
std::string program_text(const Assignment& assignment, const std::vector<fs::path>& sources,
                         const FileSet& headers) {
    FileSet files;
    for (const fs::path& source : sources) {
        files.merge(with_includes(source, grading_include_path(assignment)));
    }
    for (const auto& [path, contents] : headers) {
        files.erase(assignment.folder().parent_path() / path);
    }
    return text_of(files);
}

std::string recipe_text(const Recipe& recipe) {
    std::string text = fmt::format("\n{:?} {}", recipe.name, recipe.workers);
    text += recipe.one_rank ? " in one process" : "";
    for (const auto& [key, value] : recipe.settings.values) {
        text += fmt::format(" {:?}={:?}", key, value);
    }
    for (const std::string& file : recipe.files) {
        text += " " + sha256(read_file(file, SIZE_MAX));
    }
    return text;
}

std::string cases_text(const Assignment& assignment) {
    std::string text;
    for (const Case& one : assignment.cases) {
        text += fmt::format("{} {:?} {} {} {}", recipe_text(one), one.stage, one.hidden_copies,
                            one.devices, one.large);
        for (const auto& [key, range] : one.varied) {
            text += fmt::format(" {:?}{}", key, range.index());
            text += std::visit(
                [](auto ends) { return fmt::format(":{}:{}", ends.least, ends.most); }, range);
        }
    }
    return text;
}

std::string points_text(const Assignment& assignment) {
    std::string text;
    for (const Stage& stage : assignment.stages) {
        text += fmt::format("{:?} {}\n", stage.name, stage.points);
    }
    for (const Case& one : assignment.cases) {
        text += one.weight ? fmt::format("{:?} {}\n", one.name, *one.weight) : "";
    }
    return text;
}

std::string timed_text(const Assignment& assignment) {
    std::string text;
    for (const TimedCase& one : assignment.timed) {
        text += recipe_text(one);
    }
    return text;
}

std::string speed_marks_text(const Assignment& assignment) {
    const SpeedMarks& speed = assignment.speed;
    std::string text =
        fmt::format("{} {:?} {} {}", speed.points, speed.target, speed.full_at, speed.zero_at);
    for (const TimedCase& one : assignment.timed) {
        text += fmt::format(" {}", one.weight);
    }
    for (const Scaling& one : assignment.scalings) {
        text += fmt::format(" {:?} {:?} {}{}", one.from, one.to, one.weight,
                            one.strict ? " strict" : "");
    }
    return text;
}

}  // namespace

VersionParts version_parts(const Assignment& assignment) {
    FileSet headers = public_headers(assignment);
    std::erase_if(headers, [](const auto& header) { return is_private(header.first); });
    const CaseLimits& limits = assignment.limits;
    VersionParts parts = {
        {"the cases", cases_text(assignment)},
        {"the points", points_text(assignment)},
        {"the limits",
         fmt::format("{} {} {}", limits.seconds, limits.memory_mib, limits.output_mib)},
        {"the build",
         fmt::format("{}\n{}\n{}", fmt::join(assignment.uses, " "),
                     fmt::join(assignment.flags, " "), fmt::join(assignment.libraries, " "))},
        {"the headers", text_of(headers)},
        {"the driver", program_text(assignment, assignment.driver_sources, headers)},
        {"the judge", program_text(assignment, assignment.judge_sources, headers)},
        {timed_part, timed_text(assignment)},
        {speed_marks_part, speed_marks_text(assignment)}};
    for (auto& [name, text] : parts) {
        text = sha256(text);
    }
    return parts;
}

std::string version_of(const VersionParts& parts) {
    std::string text;
    for (const auto& [name, digest] : parts) {
        text += digest;
    }
    return sha256(text).substr(0, version_digits);
}

bool is_private(const fs::path& file) {
    std::string name = file.filename();
    // The two folders hold whole programs for tests.
    if (name.starts_with('.') || name.ends_with('~') || name == "misbehaving" ||
        name == "programs") {
        return true;
    }
    std::ranges::replace_if(name, [](char one) { return one == '-' || one == '.'; }, '_');
    return std::ranges::any_of(split(name, '_'), [](std::string_view word) {
        return word == "test" || word == "tests" || word == "testing";
    });
}

}  // namespace strand
