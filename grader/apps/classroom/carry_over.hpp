/// \file
/// What a run takes from the one before, so that no mark moves for what this run was not given.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "grader/apps/classroom/class_list.hpp"
#include "grader/apps/classroom/ledger.hpp"

namespace strand::classroom {

/// Those of the ledger who are not among `students`, with nothing handed in.
std::vector<HandIn> former_students(const Ledger& ledger, const std::vector<Student>& students);

/// Gives back their earlier hand-in to those who have none now, unless they are `chosen`.
void carry_over_hand_ins(const Ledger& ledger, const std::set<const Student*>& chosen,
                         std::vector<Student>& students);

/// Sets the student's lateness to `fresh`, which is absent if the time or the deadline is unknown.
/// What was returned stands instead if `fresh` knows less, and also, but for a regrade, if nothing
/// that it is worked out from has changed.
void carry_over_lateness(const Entry* entry, const std::optional<Lateness>& fresh, bool is_regrade,
                         Student& student);

/// Flags a solution that has changed while its time of submission has not.
void carry_over_time(const Entry* entry, Student& student);

}  // namespace strand::classroom
