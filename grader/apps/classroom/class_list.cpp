#include "grader/apps/classroom/class_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grader/apps/classroom/file_names.hpp"
#include "grader/support/text.hpp"

namespace strand::classroom {

ClassList::ClassList(Download download, const Roster* roster, const Roster* /*groups*/)
    : platform(download.platform) {
    for (const std::string& stray : download.strays) {
        warnings.emplace_back("This belongs to no student, and was left out: " + stray);
    }
    for (HandIn& hand_in : download.hand_ins) {
        students.push_back({std::move(hand_in)});
    }
    if (roster != nullptr) {
        match(*roster);
    }
    sort_and_index();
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
    ids_ = aliases_ = {};
    // Numbers in numerical order.
    std::ranges::sort(students, {}, [](const Student& student) {
        return std::pair(is_digits(student.id()) ? student.id().size() : SIZE_MAX,
                         std::string_view(student.id()));
    });
    for (std::size_t index = 0; index < students.size(); ++index) {
        ids_.add(students[index].id(), index);
        for (const std::string& alias : students[index].aliases) {
            aliases_.add(alias, index);
        }
    }
}

void ClassList::match(const Roster& roster) {
    if (platform != Platform::folders && roster.platform() != Platform::folders &&
        platform != roster.platform()) {
        throw InputError(
            "the submissions and the roster come from different platforms, whose ids do not "
            "match. Download both from the same one.");
    }
    const std::vector<Enrolment>& enrolled = roster.students();
    IdIndex ids;
    IdIndex aliases;
    for (std::size_t index = 0; index < enrolled.size(); ++index) {
        ids.add(enrolled[index].id, index);
        for (const std::string& alias : enrolled[index].aliases) {
            aliases.add(alias, index);
        }
    }
    std::vector<bool> is_taken(enrolled.size());
    const auto join = [&](Student& student, std::optional<std::size_t> index) {
        if (index && !is_taken[*index] && !student.roster_row) {
            const Enrolment& enrolment = enrolled[*index];
            is_taken[*index] = true;
            student.roster_row = enrolment.row;
            student.aliases = enrolment.aliases;
            student.aliases.push_back(enrolment.id);
            student.hand_in.name = enrolment.name.empty() ? student.name() : enrolment.name;
            student.hand_in.late |= enrolment.late;
        }
    };
    // Exact matches go first, so that a folder 007 cannot take the place of the student 7.
    for (Student& student : students) {
        if (const auto index = ids.find(student.id());
            index && enrolled[*index].id == student.id()) {
            join(student, index);
        }
    }
    for (Student& student : students) {
        join(student, ids.find(student.id()));
        // A platform's number for one student may well be the registrar's for another.
        join(student, platform == Platform::folders ? aliases.find(student.id()) : std::nullopt);
        if (!student.roster_row) {
            student.flags.emplace_back("Unknown: not on the roster.");
            unknown.push_back(student.id());
        }
    }
    for (std::size_t index = 0; index < enrolled.size(); ++index) {
        if (!is_taken[index]) {
            Student& student = students.emplace_back();
            student.hand_in.id = enrolled[index].id;
            join(student, index);
        }
    }
    if (roster.has_garbled_names()) {
        warnings.emplace_back(
            "The roster is not UTF-8, so reports show some names without their accents. Ids and "
            "the gradebook are not affected. To mend it, save the roster as \"CSV UTF-8\".");
    }
}

Student* ClassList::find(const std::string& id) {
    const std::optional<std::size_t> index = ids_.find(id) ? ids_.find(id) : aliases_.find(id);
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
    std::vector<Student*> found;
    for (Student& student : students) {
        if (!id.empty() && student.hand_in.group == id) {
            found.push_back(&student);
        }
    }
    return found;
}

std::vector<Student*> ClassList::partners(Student& student) {
    return student.hand_in.group.empty() ? std::vector{&student} : members(student.hand_in.group);
}

void ClassList::add_replacements(const fs::path& folder) {
    for (const fs::path& entry : std::set<fs::path>(fs::directory_iterator(folder), {})) {
        if (is_litter(entry)) {
            continue;
        }
        Student* const student = find(entry.filename());
        if (student == nullptr || !fs::is_directory(entry)) {
            throw InputError(fmt::format(
                "{} is not a folder named after a student's id. Rename it or remove it.",
                entry.string()));
        }
        student->replacement = entry;
    }
}

void ClassList::add_times(const Roster& times, const std::string& zone) {
    for (const Enrolment& entry : times.students()) {
        Student* const student = find(entry.id);
        if (student == nullptr) {
            warnings.emplace_back(
                fmt::format("There is a time for {}, who is not in this class.", entry.id));
        } else if (!student->submitted && student->handed_in()) {
            student->submitted = times.submitted(entry, zone);
        }
    }
}

void ClassList::add_extensions(const Terms& terms) {
    for (const auto& [id, due] : terms.extended) {
        if (Student* const student = find(id)) {
            student->extended_to = std::max(due, terms.due.value_or(due));
        } else {
            warnings.emplace_back(
                fmt::format("course.toml gives {} an extension, who is not in this class.", id));
        }
    }
}

void ClassList::measure_delays(const Terms& terms, const CourseSettings& settings) {
    std::size_t timeless = 0;
    for (Student& student : students) {
        if (terms.due && student.submitted) {
            student.hand_in.delay = calendar_delay(student.extended_to.value_or(*terms.due),
                                                   *student.submitted, settings.time_zone);
        } else if (student.handed_in()) {
            ++timeless;
        }
    }
    if (settings.late && terms.due && timeless > 0) {
        warnings.emplace_back(
            fmt::format("The late policy was not applied to {} whose time of submission is not "
                        "known. Give the times with --times.",
                        counted(timeless, "student")));
    }
}

}  // namespace strand::classroom
