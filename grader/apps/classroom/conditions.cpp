#include "grader/apps/classroom/conditions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "grader/core/course/check_settings.hpp"
#include "grader/core/course/sources.hpp"
#include "grader/core/course/version.hpp"
#include "grader/core/toolchain/configured.hpp"
#include "grader/core/toolchain/machine.hpp"
#include "grader/support/sha256.hpp"

namespace strand::classroom {
namespace {

constexpr const char* strand_part = "Strand";

/// Of course.toml, what can change a verdict.
std::string settings_of(const Assignment& assignment) {
    std::vector<std::string> keys = {"accept_without"};
    for (const Technology* technology : assignment.technologies) {
        keys.push_back(technology->names().front());
    }
    return read_check_settings(assignment.course_root).file.part(keys);
}

/// Among the parts that both have. Where only one is timed, another part says so.
std::vector<std::string> changed_parts(const Conditions& before, const Conditions& now) {
    std::vector<std::string> parts;
    for (const auto& [part, hash] : now) {
        if (before.contains(part) && before.at(part) != hash) {
            parts.push_back(part);
        }
    }
    return parts.empty() ? std::vector<std::string>{strand_part} : parts;
}

}  // namespace

Conditions conditions_for(const Assignment& assignment, const std::string& backend, bool timed,
                          const std::optional<std::string>& secret) {
    Conditions conditions = version_parts(assignment);
    if (!timed) {
        conditions.erase(timed_part);
        conditions.erase(speed_marks_part);
    } else if (assignment.has_rung(assignment.speed.target)) {
        conditions["the target"] = load_rung(assignment, assignment.speed.target).sha256();
    }
    conditions.insert({{"the settings of the checks", sha256(settings_of(assignment))},
                       {"the seed", sha256(secret.value_or(""))},
                       {"the backend", backend},
                       {"whether speed counts", timed ? "yes" : "no"},
                       {"the compiler", compiler_version()},
                       {strand_part, std::string(configured::version)}});
    return conditions;
}

std::string hash_of(const Conditions& conditions) {
    std::string text;
    for (const auto& [part, digest] : conditions) {
        text += fmt::format("{}: {}\n", part, digest);
    }
    return sha256(text);
}

std::string what_changed(const Conditions& before, const Conditions& now) {
    const std::vector<std::string> parts = changed_parts(before, now);
    return fmt::format("{}{}{}", fmt::join(parts.begin(), parts.end() - 1, ", "),
                       parts.size() > 1 ? " and " : "", parts.back());
}

bool times_alike(const Conditions& before, const Conditions& now) {
    return std::ranges::all_of(changed_parts(before, now), [](const std::string& part) {
        return part == "the cases" || part == "the points" || part == "the limits" ||
               part == speed_marks_part;
    });
}

}  // namespace strand::classroom
