#include "grader/apps/classroom/class_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grader/apps/classroom/file_names.hpp"
#include "grader/support/text.hpp"

namespace strand::classroom {

ClassList::ClassList(Download download, const Roster* roster) : platform_(download.platform) {
    for (const std::string& stray : download.strays) {
        warn("This belongs to no student, and was left out: " + stray);
    }
    for (HandIn& hand_in : download.hand_ins) {
        students_.push_back({std::move(hand_in)});
    }
    if (roster != nullptr) {
        match(*roster);
    }
    // Numbers in numerical order.
    std::ranges::sort(students_, {}, [](const Student& student) {
        return std::pair(is_digits(student.id()) ? student.id().size() : SIZE_MAX,
                         std::string_view(student.id()));
    });
    std::map<std::size_t, std::size_t> by_row;
    for (std::size_t index = 0; index < students_.size(); ++index) {
        ids_.add(students_[index].id(), index);
        if (const auto row = students_[index].roster_row) {
            by_row[*row] = index;
        }
    }
    for (std::size_t i = 0; roster != nullptr && i < roster->students().size(); ++i) {
        const Enrolment& enrolment = roster->students()[i];
        aliases_.add(enrolment.id, by_row.at(enrolment.row));
        for (const std::string& alias : enrolment.aliases) {
            aliases_.add(alias, by_row.at(enrolment.row));
        }
    }
}

void ClassList::match(const Roster& roster) {
    if (platform_ != Platform::folders && roster.platform() != Platform::folders &&
        platform_ != roster.platform()) {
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
            student.hand_in.name = enrolment.name.empty() ? student.name() : enrolment.name;
            student.hand_in.late |= enrolment.late;
        }
    };
    // Exact matches go first, so that a folder 007 cannot take the place of the student 7.
    for (Student& student : students_) {
        if (const auto index = ids.find(student.id());
            index && enrolled[*index].id == student.id()) {
            join(student, index);
        }
    }
    for (Student& student : students_) {
        join(student, ids.find(student.id()));
        // A platform's number for one student may well be the registrar's for another.
        join(student, platform_ == Platform::folders ? aliases.find(student.id()) : std::nullopt);
        if (!student.roster_row) {
            student.flags.emplace_back("Unknown: not on the roster.");
            unknown_.push_back(student.id());
        }
    }
    for (std::size_t index = 0; index < enrolled.size(); ++index) {
        if (!is_taken[index]) {
            Student& student = students_.emplace_back();
            student.hand_in.id = enrolled[index].id;
            join(student, index);
        }
    }
    if (roster.has_garbled_names()) {
        warn(
            "The roster is not UTF-8, so reports show some names without their accents. Ids and "
            "the gradebook are not affected. To mend it, save the roster as \"CSV UTF-8\".");
    }
}

Student* ClassList::find(const std::string& id) {
    const std::optional<std::size_t> index = ids_.find(id) ? ids_.find(id) : aliases_.find(id);
    return index ? &students_[*index] : nullptr;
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
            warn(fmt::format("There is a time for {}, who is not in this class.", entry.id));
        } else if (!student->submitted && student->handed_in()) {
            student->submitted = times.submitted(entry, zone);
        }
    }
}

void ClassList::add_extensions(const Terms& terms) {
    for (const auto& [id, due] : terms.extended) {
        if (Student* const student = find(id)) {
            student->extended_to = due;
        } else {
            warn(fmt::format("course.toml gives {} an extension, who is not in this class.", id));
        }
    }
}

void ClassList::add_awards(std::vector<Award> awards) {
    for (Award& award : awards) {
        Student* const student = find(award.id);
        if (student == nullptr) {
            throw InputError(fmt::format("{}: no student has the id '{}'. Use one from grades.csv.",
                                         award.place, printable(award.id)));
        }
        for (const Award& earlier : student->awards) {
            if (earlier.mark && award.mark) {
                throw InputError(fmt::format("{}: this student's mark is also set at {}. Keep one.",
                                             award.place, earlier.place));
            }
            if (earlier.points == award.points && earlier.reason == award.reason) {
                student->flags.emplace_back("The same points were given twice, for one reason.");
            }
        }
        student->awards.push_back(std::move(award));
    }
}

}  // namespace strand::classroom
