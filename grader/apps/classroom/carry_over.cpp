#include "grader/apps/classroom/carry_over.hpp"

#include <fmt/format.h>

namespace strand::classroom {

std::vector<HandIn> former_students(const Ledger& ledger, const std::vector<Student>& students) {
    std::set<const Entry*> present;
    for (const Student& student : students) {
        present.insert(ledger.find(student.id()));
    }
    std::vector<HandIn> formers;
    for (const Entry& entry : ledger.entries()) {
        if (!present.contains(&entry)) {
            formers.push_back({.id = entry.id, .name = entry.name});
        }
    }
    return formers;
}

void carry_over_hand_ins(const Ledger& ledger, const std::set<const Student*>& chosen,
                         std::vector<Student>& students) {
    for (Student& student : students) {
        const Entry* const entry = ledger.find(student.id());
        if (entry == nullptr) {
            continue;
        }
        if (!student.roster_row && (student.name().empty() || student.name() == student.id())) {
            student.hand_in.name = entry->name;
        }
        if (student.handed_in() || entry->status == Status::missing || entry->is_replacement ||
            chosen.contains(&student)) {
            continue;
        }
        student.is_carried_over = true;
        student.hand_in.group = entry->group;
        student.hand_in.doubts = entry->doubts;
        student.status = entry->status;
        student.problem = entry->problem;
        student.label = entry->label;
        student.sha256 = entry->sha256;
        if (entry->submitted && !student.submitted) {
            student.submitted = Moment(std::chrono::seconds(*entry->submitted));
        }
        student.flags.emplace_back("Not in this download, so the earlier hand-in stands.",
                                   FlagKind::standing);
    }
}

void carry_over_lateness(const Entry* entry, const std::optional<Lateness>& fresh, bool is_regrade,
                         Student& student) {
    student.lateness = fresh.value_or(Lateness{.delay = student.hand_in.late ? "yes" : ""});
    if (entry == nullptr || !student.handed_in()) {
        return;
    }
    const Lateness& returned = entry->lateness;
    if (!fresh || (!fresh->doubt.empty() && fresh->delay == returned.delay && entry->score)) {
        if (fresh || returned.percent > 0 || returned.days_spent > 0 || !returned.doubt.empty()) {
            student.lateness = returned;
            student.flags.emplace_back(
                "The lateness stands as it was. " +
                    (fresh ? fresh->doubt
                           : "This run knows no deadline, or no time of submission."),
                FlagKind::standing);
        }
        return;
    }
    // A folder that recorded no grounds is taken to have had today's.
    if (!is_regrade && entry->score && entry->sha256 == student.sha256 &&
        fresh->percent != returned.percent &&
        (returned.grounds.empty() || returned.grounds == fresh->grounds)) {
        student.lateness = returned;
        student.lateness.grounds = fresh->grounds;
        student.flags.emplace_back(
            fmt::format("Lateness costs {:g} %, as was returned. After --regrade it would cost "
                        "{:g} %.",
                        returned.percent, fresh->percent),
            FlagKind::standing);
    }
}

void carry_over_time(const Entry* entry, Student& student) {
    student.time_is_older =
        entry != nullptr && student.submitted && student.replacement.empty() &&
        entry->submitted == student.submitted->time_since_epoch().count() &&
        (entry->time_is_older || (entry->sha256 != student.sha256 && !entry->is_replacement));
    if (student.time_is_older) {
        student.flags.emplace_back(
            "The solution has changed, and its time of submission has not. If it came later, give "
            "the new times.",
            FlagKind::standing);
    }
}

}  // namespace strand::classroom
