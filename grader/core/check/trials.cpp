#include "grader/core/check/trials.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "grader/support/progress.hpp"
#include "grader/support/sha256.hpp"

namespace strand {
namespace {

std::string draw(const Range<std::int64_t>& range, std::uint64_t seed) {
    const std::uint64_t choices = static_cast<std::uint64_t>(range.most) - range.least + 1;
    return std::to_string(range.least + static_cast<std::int64_t>(seed % choices));
}

std::string draw(const Range<double>& range, std::uint64_t seed) {
    return fmt::to_string(
        std::lerp(range.least, range.most, std::ldexp(static_cast<double>(seed), -64)));
}

CaseSpec hidden_spec(const Case& one, const std::string& seed_text) {
    CaseSpec spec = spec_for(one, seed_from(seed_text));
    for (const auto& [key, range] : one.varied) {
        const std::uint64_t seed = seed_from(seed_text + key);
        spec.settings.values[key] = std::visit([&](auto ends) { return draw(ends, seed); }, range);
    }
    return spec;
}

}  // namespace

void require_known_cases(const Assignment& assignment, const std::vector<std::string>& wanted) {
    std::vector<std::string> known;
    std::ranges::transform(assignment.cases, std::back_inserter(known), &Case::name);
    std::ranges::transform(assignment.stages, std::back_inserter(known), &Stage::name);
    std::ranges::transform(assignment.timed, std::back_inserter(known), &TimedCase::name);
    for (const std::string& name : wanted) {
        if (std::ranges::count(known, name) == 0) {
            throw InputError(fmt::format("{} has no case or stage named '{}'. Use one of: {}.",
                                         assignment.name, printable(name), fmt::join(known, ", ")));
        }
    }
}

std::vector<Trial> prepare_trials(Workshop& workshop, const std::optional<std::string>& secret,
                                  const std::vector<std::string>& only) {
    const Assignment& assignment = workshop.assignment();
    require_known_cases(assignment, only);
    std::vector<Trial> trials;
    for (const Case& one : assignment.cases) {
        if (!only.empty() &&
            std::ranges::count(only, one.name) + std::ranges::count(only, one.stage) == 0) {
            continue;
        }
        for (int copy = 0; copy <= (secret ? one.hidden_copies : 0); ++copy) {
            Trial trial = {.blank = {.name = one.name, .stage = one.stage, .about = one.about},
                           .input = {},
                           .devices = one.devices,
                           .large = one.large,
                           .profile = one.profile && copy == 0,
                           .runs = !one.large || !workshop.plan().main().is_slow};
            CaseSpec spec = spec_for(one, seed_from(assignment.name + "/" + one.name));
            if (secret && copy > 0) {
                trial.blank.name = fmt::format("{}/hidden-{}", one.name, copy);
                trial.blank.hidden = true;
                spec = hidden_spec(
                    one, fmt::format("{}/{}/{}", *secret, assignment.name, trial.blank.name));
            }
            if (trial.runs) {
                trial.input = workshop.prepare(harness::Question::generate, spec);
            }
            trials.push_back(std::move(trial));
        }
    }
    return trials;
}

Trial import_trial(Workshop& workshop, const CaseSpec& spec) {
    constexpr std::uintmax_t most_bytes_for_sanitizers = std::uintmax_t{1} << 20;
    progress("reading the input");
    // Apart, because g++ 12 destroys a nested member twice if a later initialiser throws.
    PreparedInput input = workshop.prepare(harness::Question::import, spec);
    Trial trial = {.blank = {.name = "input",
                             .stage = input_stage,
                             .about = printable(fmt::to_string(fmt::join(spec.files, ", ")))},
                   .input = std::move(input)};
    trial.large = fs::file_size(trial.input.file) > most_bytes_for_sanitizers;
    return trial;
}

}  // namespace strand
