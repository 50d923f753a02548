#include "grader/apps/classroom/resemblances.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "grader/support/interrupt.hpp"
#include "grader/support/progress.hpp"

namespace strand::classroom {

using similarity::Origin;

Resemblances::Resemblances(const Assignment& assignment,
                           const std::vector<EarlierSolution>& earlier,
                           std::vector<std::string>& warnings)
    : assignment_(assignment), fingerprinter_(assignment) {
    const auto add_or_warn = [&](const std::string& label, Origin origin,
                                 std::function<Submission()> load) {
        try {
            add({label, "", std::move(load)}, origin);
        } catch (const similarity::Incomparable& error) {
            warnings.push_back(
                fmt::format("Nobody was compared with {}, which {}.", label, error.what()));
        }
    };
    for (const std::string& rung : assignment.ladder) {
        if (assignment.has_rung(rung)) {
            add_or_warn(rung, Origin::rung, [&, rung] { return load_rung(assignment, rung); });
        }
    }
    const std::size_t rungs = entries_.size();
    for (const EarlierSolution& old : earlier) {
        add_or_warn(old.label, Origin::earlier,
                    [&, file = old.file] { return load_submission(assignment, file); });
    }
    if (!earlier.empty() &&
        std::all_of(entries_.begin() + rungs, entries_.end(),
                    [](const auto& entry) { return entry.profile.pieces.empty(); })) {
        warnings.push_back(fmt::format(
            "What --earlier names holds no code for {}. Is it that of another assignment?",
            assignment.name));
    }
}

void Resemblances::add(Source source, Origin origin, const std::string& team) {
    throw_if_interrupted();
    entries_.push_back({origin, team, fingerprinter_(source.load()).profile});
    sources_.push_back(std::move(source));
}

void Resemblances::flag(std::vector<Student>& students, const GradingFolder& folder) {
    progress("looking for copies");
    std::vector<std::pair<Student*, std::size_t>> compared;
    for (Student& student : students) {
        if (student.sha256.empty()) {
            continue;
        }
        try {
            add({student.id(), student.name(),
                 [this, folder, hash = student.sha256] { return folder.kept(assignment_, hash); }},
                Origin::classmate, student.hand_in.group);
            compared.emplace_back(&student, entries_.size() - 1);
        } catch (const similarity::Incomparable& error) {
            student.flags.emplace_back(
                fmt::format("This solution {} to be compared with others. Read it.", error.what()),
                FlagKind::resembles);
        }
    }
    matches_ = similarity::find_matches(entries_);
    for (const auto& [student, entry] : compared) {
        if (!matches_[entry].empty()) {
            student->flags.emplace_back(flag_text(matches_[entry]), FlagKind::resembles);
        }
    }
}

std::string Resemblances::flag_text(const similarity::Matches& matches) const {
    std::vector<std::string_view> labels;
    for (const std::vector<similarity::Match>* kind : {&matches.rungs, &matches.others}) {
        for (const similarity::Match& match : *kind) {
            labels.emplace_back(sources_[match.entry].label);
        }
    }
    // No count and no percentage: a script would take a number for an id.
    return fmt::format("This resembles {}{}.", fmt::join(labels, ", "),
                       matches.more_others > 0 ? ", and more" : "");
}

}  // namespace strand::classroom
