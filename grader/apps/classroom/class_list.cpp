#include "grader/apps/classroom/class_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grader/apps/classroom/file_names.hpp"
#include "grader/apps/classroom/matching.hpp"
#include "grader/support/encoding.hpp"
#include "grader/support/text.hpp"

namespace strand::classroom {

ClassList::ClassList(Download download, const Roster* roster, const Roster* groups) {
    for (const std::string& stray : download.strays) {
        warnings.emplace_back("This belongs to no student, and was left out: " + stray);
    }
    Matching matching = match(std::move(download), roster, groups);
    platform = matching.platform;
    students = std::move(matching.students);
    unknown = std::move(matching.unknown);
    warnings.insert(warnings.end(), matching.warnings.begin(), matching.warnings.end());
    if (roster != nullptr && roster->has_garbled_names()) {
        warnings.emplace_back(
            "The roster is not UTF-8, so reports show some names without their accents. Ids and "
            "the gradebook are not affected. To mend it, save the roster as \"CSV UTF-8\".");
    }
    sort_and_index();
    description = describe();
}

std::string ClassList::describe() const {
    std::size_t alone = 0;
    std::set<std::string> groups;
    for (const Student& student : students) {
        if (student.handed_in() && student.hand_in.group.empty()) {
            ++alone;
        } else if (student.handed_in()) {
            groups.insert(student.hand_in.group);
        }
    }
    return fmt::format("Read as {}, with the work of {}{}{}.", title_of(platform),
                       groups.empty() ? "" : counted(groups.size(), "group"),
                       groups.empty() || alone == 0 ? "" : " and ",
                       groups.empty() || alone > 0 ? counted(alone, "student") : "");
}

void ClassList::add_formers(std::vector<HandIn> formers) {
    std::set<std::string> present;
    for (const Student& student : students) {
        present.insert(student.id());
    }
    for (HandIn& former : formers) {
        if (present.insert(former.id).second) {
            students.push_back({std::move(former)});
        }
    }
    sort_and_index();
}

void ClassList::sort_and_index() {
    index_ = {};
    groups_.clear();
    std::ranges::sort(students, {}, [](const Student& one) { return id_order(one.id()); });
    for (std::size_t index = 0; index < students.size(); ++index) {
        index_.ids.add(students[index].id(), index);
        for (const std::string& alias : students[index].aliases) {
            index_.aliases.add(alias, index);
        }
        if (!students[index].hand_in.group.empty()) {
            groups_[students[index].hand_in.group].push_back(index);
        }
    }
}

Student* ClassList::find(const std::string& id) {
    const std::optional<std::size_t> index = index_.find(id);
    return index ? &students[*index] : nullptr;
}

Student& ClassList::at(const std::string& id, const std::string& place) {
    if (Student* const student = find(id)) {
        return *student;
    }
    throw InputError(fmt::format("{}no student has the id '{}'. Use one from grades.csv.", place,
                                 printable(id)));
}

std::vector<Student*> ClassList::members(const std::string& id) {
    if (Student* const student = find(id)) {
        return {student};
    }
    const auto group = groups_.find(id);
    return group == groups_.end() ? std::vector<Student*>() : partners(students[group->second[0]]);
}

std::vector<Student*> ClassList::partners(Student& student) {
    const auto group = groups_.find(student.hand_in.group);
    // One whose hand-in is carried over from an earlier run may have been in another group then.
    if (group == groups_.end() ||
        std::ranges::count(group->second, static_cast<std::size_t>(&student - students.data())) ==
            0) {
        return {&student};
    }
    std::vector<Student*> found;
    for (const std::size_t index : group->second) {
        found.push_back(&students[index]);
    }
    return found;
}

void ClassList::add_replacements(const fs::path& folder) {
    for (const fs::path& entry : std::set<fs::path>(fs::directory_iterator(folder), {})) {
        if (is_litter(entry)) {
            continue;
        }
        const std::vector<Student*> named = members(entry.filename());
        if (named.empty() || !fs::is_directory(entry)) {
            throw InputError(fmt::format(
                "{} is not a folder named after a student's id. Rename it or remove it.",
                printable(entry.string())));
        }
        for (Student* student : partners(*named[0])) {
            if (!student->replacement.empty()) {
                throw InputError(
                    fmt::format("{} and {} both stand in for the work of {}. Keep one.",
                                printable(student->replacement.string()), printable(entry.string()),
                                student->id()));
            }
            student->replacement = entry;
            // The staff have said whose files these are.
            student->hand_in.doubts.clear();
        }
    }
}

void ClassList::add_times(const Roster& times, const std::string& zone) {
    std::set<const Student*> timed;
    for (Student& student : students) {
        if (student.submitted) {
            std::ranges::copy(partners(student), std::inserter(timed, timed.end()));
        }
    }
    for (const Enrolment& entry : times.students()) {
        const std::optional<std::size_t> index = index_.find(entry);
        const std::vector<Student*> named =
            index ? std::vector{&students[*index]} : members(entry.id);
        if (named.empty()) {
            warnings.emplace_back(
                fmt::format("There is a time for {}, who is not in this class.", entry.id));
        }
        for (Student* student : named) {
            for (const std::string& text : entry.deadlines) {
                if (const auto due = parse_moment(text, zone, BareDate::end_of_day)) {
                    student->extended_to = std::max(student->extended_to, due);
                } else {
                    unread_deadlines_[student->id()] = text;
                }
            }
            if (!timed.contains(student) && student->handed_in()) {
                student->submitted = times.submitted(entry, zone);
            }
        }
    }
}

void ClassList::add_extensions(const Terms& terms) {
    for (const auto& [id, due] : terms.extended) {
        const std::vector<Student*> named = members(one_line(id));
        if (named.empty()) {
            warnings.emplace_back(fmt::format(
                "course.toml gives {} an extension, who is not in this class.", one_line(id)));
        } else if (due < terms.due) {
            warnings.emplace_back(fmt::format(
                "The extension that course.toml gives {} ends before the deadline, so the deadline "
                "holds.",
                one_line(id)));
        }
        for (Student* student : named) {
            student->extended_to = std::max({student->extended_to, terms.due, std::optional(due)});
            extended_by_course_.insert(student->id());
        }
    }
}

void ClassList::measure_delays(const Terms& terms, const CourseSettings& settings) {
    if (!terms.due) {
        return;
    }
    std::size_t timeless = 0;
    bool is_any_late = false;
    for (Student& student : students) {
        if (const std::vector<Student*> group = partners(student); group[0] == &student) {
            measure_delay(group, *terms.due, settings);
        }
        timeless += student.handed_in() && !student.submitted ? 1 : 0;
        is_any_late |= student.hand_in.delay > settings.late.value_or(LatePolicy()).grace;
    }
    if (settings.late && timeless > 0) {
        warnings.emplace_back(
            fmt::format("The late policy was not applied to {} whose time of submission is not "
                        "known. Give the times with --times.",
                        counted(timeless, "student")));
    }
    if (settings.late && is_any_late &&
        (platform == Platform::gradescope || platform == Platform::canvas)) {
        warnings.emplace_back(fmt::format(
            "Some work is late, and {} names no extensions. If you gave any there, put them in "
            "course.toml.",
            title_of(platform)));
    }
}

/// A group has one time, and the latest of its members' deadlines.
void ClassList::measure_delay(const std::vector<Student*>& group, Moment due,
                              const CourseSettings& settings) {
    std::optional<Moment> extended;
    std::set<Moment> given;
    std::set<Moment> downloaded;
    std::string unread;
    for (const Student* member : group) {
        extended = std::max(extended, member->extended_to);
        if (member->submitted) {
            given.insert(*member->submitted);
        } else if (member->hand_in.submitted) {
            downloaded.insert(*member->hand_in.submitted);
        }
        if (unread_deadlines_.contains(member->id()) &&
            !extended_by_course_.contains(member->id())) {
            unread = unread_deadlines_.at(member->id());
        }
    }
    const std::set<Moment>& times = given.empty() ? downloaded : given;
    const auto delay_of = [&](Moment time) {
        return calendar_delay(std::max(due, extended.value_or(due)), time, settings.time_zone);
    };
    const auto days_late = [&](Moment time) {
        return settings.late && delay_of(time) > settings.late->grace ? days_begun(delay_of(time))
                                                                      : 0;
    };
    for (Student* member : group) {
        HandIn& hand_in = member->hand_in;
        member->extended_to = extended > due ? extended : std::nullopt;
        if (times.empty()) {
            if (settings.late && hand_in.late && member->handed_in()) {
                hand_in.doubts.emplace_back(
                    "The platform says that this is late, but not by how much. Give the time with "
                    "--times.");
            }
            continue;
        }
        member->submitted = *times.rbegin();
        hand_in.delay = delay_of(*times.rbegin());
        if (days_late(*times.begin()) != days_late(*times.rbegin())) {
            hand_in.doubts.emplace_back(
                "The members handed in on different days. Give the group one time with --times.");
        } else if (!unread.empty() && days_late(*times.rbegin()) > 0) {
            hand_in.doubts.push_back(fmt::format(
                "The platform gives an extension that cannot be read: '{}'. Put it in course.toml.",
                unread));
        }
    }
}

}  // namespace strand::classroom
