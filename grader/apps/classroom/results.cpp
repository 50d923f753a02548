#include "grader/apps/classroom/results.hpp"

#include <fmt/format.h>

#include <cmath>

#include "grader/support/sha256.hpp"
#include "grader/support/text.hpp"

namespace strand::classroom {
namespace {

/// A slash is in no id.
std::string owner_of(const Student& student) {
    return student.hand_in.group.empty() ? student.id() : "/" + student.hand_in.group;
}

bool is_same(std::optional<double> maximum, double other) {
    return maximum && std::abs(*maximum - other) < 1e-6;
}

}  // namespace

Results::Results(const GradingFolder& folder, Ledger& ledger, Conditions conditions, double maximum)
    : folder_(folder),
      ledger_(ledger),
      conditions_(std::move(conditions)),
      hash_(hash_of(conditions_)),
      maximum_(maximum),
      standing_maximum_(ledger.automatic_maximum().value_or(maximum)) {}

bool Results::can_add() const {
    return is_same(maximum_, standing_maximum_);
}

std::optional<double> Results::closed_out_of(const std::string& key) {
    if (!closed_.contains(key)) {
        const std::optional<Report> result = folder_.result(key);
        if (!result || !result->score) {
            return std::nullopt;
        }
        closed_[key] = result->max_score;
    }
    return closed_.at(key);
}

std::optional<StandingResult> Results::standing_for(const Student& student) {
    for (const std::string& owner : {owner_of(student), std::string()}) {
        const StandingResult* const result = ledger_.result(student.sha256, owner);
        if (result != nullptr && is_same(closed_out_of(result->key), standing_maximum_)) {
            return *result;
        }
    }
    return std::nullopt;
}

std::vector<Job> Results::plan(const std::vector<Student>& students,
                               const std::set<const Student*>& chosen, bool is_regrade) {
    std::vector<Job> jobs;
    std::set<std::string> seen;
    for (const Student& student : students) {
        Choice& choice = choices_.emplace_back();
        if (student.sha256.empty()) {
            continue;
        }
        choice.standing = standing_for(student);
        choice.is_chosen = chosen.contains(&student);
        const bool is_due = choice.standing ? is_regrade && choice.standing->conditions != hash_
                                            : is_regrade || can_add();
        if (!choice.is_chosen && !is_due) {
            continue;
        }
        // The key of the result that it would replace is in its own, so none is ever overwritten.
        const StandingResult earlier = choice.standing.value_or(StandingResult());
        const std::string owner = choice.is_chosen ? owner_of(student) : earlier.owner;
        const std::string key = sha256(hash_ + student.sha256 + earlier.key + owner);
        choice.fresh = {student.sha256, owner, key, hash_};
        if ((!chosen.empty() && !choice.is_chosen) || !seen.insert(key).second) {
            continue;
        }
        if (choice.is_chosen) {
            fs::remove(folder_.result_file(key));
            closed_.erase(key);
            jobs.push_back({key, student.sha256, student.id()});
        } else if (!closed_out_of(key)) {
            jobs.push_back({key, student.sha256, student.id(), earlier.key,
                            times_alike(ledger_.conditions_of(earlier), conditions_)});
        }
    }
    return jobs;
}

void Results::assign(std::vector<Student>& students, bool as_regraded) {
    for (std::size_t i = 0; i < students.size(); ++i) {
        Student& student = students[i];
        const auto& [standing, fresh, is_chosen] = choices_[i];
        student.result_key = standing ? standing->key : "";
        const bool takes_fresh = as_regraded || is_chosen || (!standing && can_add());
        if (!fresh || !takes_fresh) {
            continue;
        }
        if (standing && can_add() && !closed_out_of(fresh->key)) {
            const std::optional<Report> failed = folder_.result(fresh->key);
            const CaseResult* const failure = failed ? failed->first_failure() : nullptr;
            student.flags.emplace_back(
                "The new check gave no mark, so the earlier one stands. " +
                    (failure != nullptr ? excerpt(failure->message, 200) : "It did not run."),
                FlagKind::standing);
            continue;
        }
        student.result_key = fresh->key;
        if (is_chosen) {
            student.why_checked = "Checked anew with --only.";
        } else if (standing) {
            student.why_checked =
                fmt::format("Regraded after a change to {}.",
                            what_changed(ledger_.conditions_of(*standing), conditions_));
        }
    }
}

void Results::adopt(const std::vector<Student>& students) {
    for (std::size_t i = 0; i < students.size(); ++i) {
        const std::optional<StandingResult>& fresh = choices_[i].fresh;
        if (fresh && fresh->key == students[i].result_key && closed_out_of(fresh->key)) {
            ledger_.adopt(*fresh, conditions_);
        }
    }
}

std::vector<std::string> Results::warnings(const std::vector<Student>& students) {
    std::map<std::string, std::size_t> outdated;
    for (std::size_t i = 0; i < students.size(); ++i) {
        const std::optional<StandingResult>& standing = choices_[i].standing;
        if (standing && standing->key == students[i].result_key && standing->conditions != hash_) {
            ++outdated[what_changed(ledger_.conditions_of(*standing), conditions_)];
        }
    }
    std::vector<std::string> warnings;
    warnings.reserve(outdated.size());
    for (const auto& [change, count] : outdated) {
        warnings.push_back(
            fmt::format("The marks of {} stand from before a change to {}. --regrade shows whose "
                        "would move, and changes none.",
                        counted(count, "student"), change));
    }
    return warnings;
}

}  // namespace strand::classroom
