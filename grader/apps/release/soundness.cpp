// What must hold of an assignment before students get it.
#include <fmt/format.h>

#include "grader/apps/release/release.hpp"
#include "grader/core/check/workshop.hpp"
#include "grader/core/toolchain/trusted.hpp"
#include "grader/support/progress.hpp"
#include "grader/support/sha256.hpp"

namespace strand {
namespace {

/// A case's hidden copies may draw any value of its ranges, whatever the seed is. These are the
/// copies with all values at one end, and with all but one.
std::map<std::string, CaseSpec> extreme_copies(const Case& one) {
    std::vector<std::string> odd_ones = {""};
    for (const auto& [key, range] : one.varied) {
        odd_ones.push_back(key);
    }
    std::map<std::string, CaseSpec> copies;
    for (const std::string& odd_one : odd_ones) {
        for (const bool is_high : {false, true}) {
            CaseSpec spec = spec_for(one, seed_from(one.name));
            std::string values;
            for (const auto& [key, range] : one.varied) {
                const bool takes_most = is_high != (key == odd_one);
                spec.settings.values[key] = std::visit(
                    [&](auto ends) { return fmt::to_string(takes_most ? ends.most : ends.least); },
                    range);
                values += fmt::format(", {} = {}", key, spec.settings.values[key]);
            }
            copies.emplace(values, spec);
        }
    }
    return copies;
}

}  // namespace

std::vector<std::string> faults_of(const Assignment& assignment) {
    std::vector<std::string> faults;
    if (has_stale_marks(assignment)) {
        faults.push_back(
            fmt::format("{}: its marks differ from assignment.toml. Run `strand handout {}`.",
                        fs::proximate(assignment.handout()).string(), assignment.name));
    }
    JudgeClient judge([&] { return build_judge(assignment); });
    const TemporaryDirectory folder;
    const auto can_make = [&](const std::string& what, const CaseSpec& spec) {
        progress(fmt::format("{}: making {}", assignment.name, spec.name));
        const std::string place =
            fmt::format("{}: {} cannot be made: ",
                        fs::proximate(assignment.folder() / "assignment.toml").string(), what);
        try {
            judge.ask({.question = harness::Question::generate,
                       .spec = spec,
                       .input = folder.path() / "input"});
            return true;
        } catch (const InputError& error) {
            faults.push_back(place + error.what());
            return false;
        } catch (const MachineError& error) {
            throw MachineError(place + error.what());
        }
    };
    for (const Case& one : assignment.cases) {
        if (!can_make(fmt::format("the case '{}'", one.name),
                      spec_for(one, seed_from(assignment.name + "/" + one.name))) ||
            one.hidden_copies == 0 || one.varied.empty()) {
            continue;
        }
        for (const auto& [values, spec] : extreme_copies(one)) {
            if (!can_make(fmt::format("a hidden copy of '{}'{},", one.name, values), spec)) {
                break;
            }
        }
    }
    for (const TimedCase& one : assignment.timed) {
        CaseSpec spec = spec_for(one, seed_from(one.name));
        spec.timed = true;
        can_make(fmt::format("the timed workload '{}'", one.name), spec);
    }
    return faults;
}

}  // namespace strand
