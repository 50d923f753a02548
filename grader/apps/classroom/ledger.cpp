#include "grader/apps/classroom/ledger.hpp"

#include <algorithm>

#include "grader/apps/classroom/moves.hpp"
#include "grader/apps/classroom/released_folder.hpp"
#include "grader/apps/classroom/stored.hpp"
#include "grader/core/report/json.hpp"

namespace strand::classroom {

NLOHMANN_JSON_SERIALIZE_ENUM(Status, {{Status::pending, "pending"},
                                      {Status::graded, "graded"},
                                      {Status::missing, "missing"},
                                      {Status::unclear, "unclear"},
                                      {Status::refused, "refused"}})

STRAND_KEYS_OF(Lateness, delay, percent, days_spent, days_left, doubt, grounds)
STRAND_KEYS_OF(Entry, id, name, group, identities, status, problem, label, sha256, doubts,
               is_replacement, submitted, time_is_older, result_key, lateness, automatic, points,
               score, maximum)
STRAND_KEYS_OF(StandingResult, sha256, owner, key, conditions)
STRAND_KEYS_OF(Ledger::Contents, automatic_maximum, entries, results, conditions, newest_changes)

Entry entry_for(const Student& student, const Mark& mark, const Report& report) {
    const auto open = std::ranges::find(report.flags, FlagKind::open, &Flag::kind);
    return {.id = student.id(),
            .name = student.name(),
            .group = student.hand_in.group,
            .identities = student.identities,
            .status = student.status,
            .problem = student.problem.empty() && open != report.flags.end() ? open->text
                                                                             : student.problem,
            .label = student.label,
            .sha256 = student.sha256,
            .doubts = student.hand_in.doubts,
            .is_replacement = !student.replacement.empty(),
            .submitted = student.submitted
                             ? std::optional(student.submitted->time_since_epoch().count())
                             : std::nullopt,
            .time_is_older = student.time_is_older,
            .result_key = student.result_key,
            .why_checked = student.why_checked,
            .lateness = student.lateness,
            .automatic = mark.automatic,
            .points = mark.points,
            .score = mark.score,
            .maximum = report.max_score};
}

Ledger::Ledger(const GradingFolder& folder)
    : contents_(
          fs::exists(folder.ledger())
              ? read_record<Contents>(folder.ledger(), "the marks are then taken from grades.csv")
              : ReleasedFolder(folder).ledger()) {
    index();
}

void Ledger::index() {
    by_id_.clear();
    for (std::size_t i = 0; i < contents_.entries.size(); ++i) {
        by_id_[as_utf8(contents_.entries[i].id)] = i;
    }
    for (std::size_t i = 0; i < contents_.results.size(); ++i) {
        by_solution_[{contents_.results[i].sha256, as_utf8(contents_.results[i].owner)}] = i;
    }
}

const Entry* Ledger::find(const std::string& id) const {
    const auto found = by_id_.find(as_utf8(id));
    return found == by_id_.end() ? nullptr : &contents_.entries[found->second];
}

std::optional<double> Ledger::automatic_maximum() const {
    const bool is_bound = std::ranges::any_of(contents_.entries, [&](const Entry& entry) {
        return entry.status == Status::graded && entry.score;
    });
    return is_bound ? std::optional(contents_.automatic_maximum) : std::nullopt;
}

const StandingResult* Ledger::result(const std::string& sha256, const std::string& owner) const {
    const auto found = by_solution_.find({sha256, as_utf8(owner)});
    return found == by_solution_.end() ? nullptr : &contents_.results[found->second];
}

Conditions Ledger::conditions_of(const StandingResult& result) const {
    const auto found = contents_.conditions.find(result.conditions);
    return found == contents_.conditions.end() ? Conditions() : found->second;
}

void Ledger::adopt(const StandingResult& result, const Conditions& conditions) {
    contents_.conditions.try_emplace(result.conditions, conditions);
    const auto [place, is_new] =
        by_solution_.try_emplace({result.sha256, as_utf8(result.owner)}, contents_.results.size());
    contents_.results.resize(contents_.results.size() + (is_new ? 1 : 0));
    contents_.results[place->second] = result;
}

void Ledger::record(std::vector<Entry> entries, double automatic_maximum,
                    const std::string& changes, const GradingFolder& folder) {
    contents_.entries = std::move(entries);
    contents_.automatic_maximum = automatic_maximum;
    if (!changes.empty()) {
        contents_.newest_changes = changes;
    }
    index();
    save(folder);
}

void Ledger::save(const GradingFolder& folder) const {
    // The marks and their changes are stored in one step, and the log follows.
    write_record(folder.ledger(), contents_);
    const std::string log =
        fs::exists(folder.changes()) ? read_file(folder.changes(), SIZE_MAX) : log_heading;
    if (!log.ends_with(contents_.newest_changes)) {
        write_file(folder.changes(), log + contents_.newest_changes);
    }
}

}  // namespace strand::classroom
