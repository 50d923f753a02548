#include "grader/apps/classroom/term.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numeric>
#include <set>

#include "grader/support/text.hpp"

namespace strand::classroom {
namespace {

/// A latest mark that lies this far below the student's earlier ones is a sign of trouble.
constexpr double telling_drop_percent = 30;

/// The same for "Doe, Jane", "Jane Doe" and Canvas's "doejane".
std::string letters_of(const std::string& name) {
    std::string letters = lower_case(name);
    std::erase_if(letters,
                  [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; });
    std::ranges::sort(letters);
    return letters;
}

/// One that several rows have, such as "-" for a lacking number, tells nobody apart. It still
/// stands for the student whose id it is.
std::vector<std::vector<std::string>> telling_identities(const std::vector<GradedRow>& rows) {
    std::map<std::string, std::set<const GradedRow*>> holders;
    for (const GradedRow& row : rows) {
        for (const std::string& identity : row.identities) {
            holders[identity].insert(&row);
        }
    }
    std::vector<std::vector<std::string>> identities;
    for (const GradedRow& row : rows) {
        std::erase_if(identities.emplace_back(row.identities), [&](const std::string& one) {
            return one != row.id && holders[one].size() > 1;
        });
    }
    return identities;
}

void doubt(TermStudent& student, std::string why) {
    student.is_in_doubt = true;
    student.notes.push_back(std::move(why));
}

/// The marks that are closed, of some assignments together.
struct Earnings {
    double earned = 0;
    double possible = 0;

    [[nodiscard]] double percent() const { return 100 * earned / possible; }
};

}  // namespace

double TermStudent::so_far() const {
    double sum = 0;
    for (const Share& share : shares) {
        sum += share.earned.value_or(0);
    }
    return sum;
}

std::optional<double> TermStudent::total() const {
    const bool is_closed =
        std::ranges::all_of(shares, [](const Share& share) { return share.earned.has_value(); });
    return is_closed && !is_in_doubt ? std::optional(so_far()) : std::nullopt;
}

std::string TermStudent::address() const {
    const auto found = std::ranges::find_if(
        identities, [](const std::string& one) { return one.find('@') != std::string::npos; });
    return found == identities.end() ? "" : *found;
}

Term::Term(std::vector<TermPart> parts, const Roster* roster, double behind_percent)
    : parts_(std::move(parts)) {
    if (roster != nullptr) {
        std::vector<GradedRow> rows;
        for (const Enrolment& one : roster->students()) {
            rows.push_back({one.id, one.name, identities_on(*roster, one)});
            students_[add_student(one.id, one.name)].roster_row = one.row;
        }
        for (std::size_t index = 0;
             std::vector<std::string> & identities : telling_identities(rows)) {
            for (const std::string& identity : identities) {
                known_.add(identity, index);
            }
            students_[index++].identities = std::move(identities);
        }
    }
    for (std::size_t part = 0; part < parts_.size(); ++part) {
        join(part);
    }
    require_common_students(roster != nullptr);
    doubt_namesakes();
    for (TermStudent& student : students_) {
        if (roster != nullptr && !student.roster_row) {
            student.notes.emplace_back("Not on the roster.");
        }
        weigh(student);
        find_signs(student, behind_percent);
    }
    std::ranges::sort(students_, {}, [](const TermStudent& student) {
        return std::pair(id_order(student.id), std::string_view(student.name));
    });
}

std::size_t Term::add_student(const std::string& id, const std::string& name) {
    students_.push_back({.id = id, .name = name, .shares = std::vector<Share>(parts_.size())});
    return students_.size() - 1;
}

void Term::join(std::size_t part) {
    const Graded& graded = parts_[part].graded;
    const auto identities = telling_identities(graded.rows);
    // The rows of one folder are different students, so none is looked for among the others.
    const IdIndex known_before = known_;
    for (std::size_t index = 0; index < graded.rows.size(); ++index) {
        const GradedRow& row = graded.rows[index];
        std::set<std::size_t> fitting;
        for (const std::string& identity : identities[index]) {
            if (const std::optional<std::size_t> found = known_before.find(identity)) {
                fitting.insert(*found);
            }
        }
        const bool is_clear =
            fitting.size() == 1 && students_[*fitting.begin()].shares[part].row == nullptr;
        const std::size_t chosen = is_clear ? *fitting.begin() : add_student(row.id, row.name);
        const auto is_disputed = [&](const std::string& one) { return disputed_.contains(one); };
        if (!is_clear &&
            (!fitting.empty() || std::ranges::any_of(identities[index], is_disputed))) {
            disputed_.insert(identities[index].begin(), identities[index].end());
            fitting.insert(chosen);
            for (const std::size_t one : fitting) {
                doubt(students_[one],
                      fmt::format("It is unclear who {} of {} is: ids and logins disagree. Grade "
                                  "every assignment with the same roster.",
                                  row.id, graded.assignment));
            }
        }
        TermStudent& student = students_[chosen];
        student.shares[part].row = &row;
        // Where a download has no names, the id stands in.
        const bool has_name = !row.name.empty() && row.name != row.id;
        if (student.name.empty() || (has_name && student.name == student.id)) {
            student.name = row.name;
        } else if (has_name && letters_of(row.name) != letters_of(student.name)) {
            student.notes.push_back(
                fmt::format("In {} the name is {}.", graded.assignment, row.name));
        }
        for (const std::string& identity : identities[index]) {
            known_.add(identity, chosen);
            student.identities.push_back(identity);
        }
    }
}

void Term::require_common_students(bool has_roster) const {
    for (std::size_t part = 0; part < parts_.size() && (has_roster || parts_.size() > 1); ++part) {
        const bool has_common = std::ranges::any_of(students_, [&](const TermStudent& student) {
            const auto rows = std::ranges::count_if(
                student.shares, [](const Share& share) { return share.row != nullptr; });
            return student.shares[part].row != nullptr && (rows > 1 || student.roster_row);
        });
        if (!has_common) {
            throw InputError(fmt::format(
                "no student of {} is in another folder{}, so its ids are of another kind. Moodle's "
                "change with each assignment. Grade every assignment with a --roster that has "
                "logins or addresses.",
                parts_[part].graded.folder.string(), has_roster ? " or on the roster" : ""));
        }
    }
}

/// Two of one name, whom no folder has side by side, may be one student under two ids. Each would
/// get 0 for what the other handed in.
void Term::doubt_namesakes() {
    std::map<std::string, std::vector<TermStudent*>> by_name;
    for (TermStudent& student : students_) {
        if (!student.name.empty() && std::ranges::count(student.shares, nullptr, &Share::row) > 0) {
            by_name[letters_of(student.name)].push_back(&student);
        }
    }
    const auto are_never_together = [](const TermStudent& one, const TermStudent& other) {
        return !(one.roster_row && other.roster_row) &&
               std::ranges::equal(one.shares, other.shares, [](const Share& a, const Share& b) {
                   return a.row == nullptr || b.row == nullptr;
               });
    };
    for (const auto& [letters, namesakes] : by_name) {
        for (TermStudent* const student : namesakes) {
            const auto other = std::ranges::find_if(namesakes, [&](const TermStudent* one) {
                return one != student && are_never_together(*student, *one);
            });
            if (other != namesakes.end()) {
                doubt(*student, fmt::format("This may be the same student as {}. Grade every "
                                            "assignment with a roster that tells.",
                                            (*other)->id));
            }
        }
    }
}

void Term::weigh(TermStudent& student) const {
    for (std::size_t index = 0; index < parts_.size(); ++index) {
        const auto& [graded, weight, bonus_points] = parts_[index];
        Share& share = student.shares[index];
        const GradedRow* const row = share.row;
        if (row == nullptr && student.is_in_doubt) {
            continue;
        }
        if (row == nullptr) {
            share.earned = 0;
            student.notes.push_back(
                fmt::format("Not in the folder of {}, which counts as 0.", graded.assignment));
        } else if (!row->score) {
            student.notes.push_back(fmt::format("The mark of {} is open.", graded.assignment));
        } else if (*row->score > graded.maximum + bonus_points) {
            student.notes.push_back(fmt::format(
                "{} has {:g} of {:g}. Correct its points, or set `bonus_points` in course.toml.",
                graded.assignment, *row->score, graded.maximum));
        } else if (row->is_excused && row->is_missing && row->score == 0) {
            student.notes.push_back(fmt::format(
                "Excused in the gradebook of {}. Give a `mark` in its points/, or work this total "
                "out yourself.",
                graded.assignment));
        } else {
            share.earned = weight * *row->score / graded.maximum;
        }
    }
}

void Term::find_signs(TermStudent& student, double behind_percent) const {
    Earnings earlier;
    Earnings latest;
    std::string latest_name;
    bool missed_latest = false;
    for (std::size_t index = 0; index < parts_.size(); ++index) {
        if (const Share& share = student.shares[index]; share.earned && parts_[index].weight > 0) {
            earlier = {earlier.earned + latest.earned, earlier.possible + latest.possible};
            latest = {*share.earned, parts_[index].weight};
            latest_name = parts_[index].graded.assignment;
            missed_latest = share.is_missing() && share.earned == 0;
        }
    }
    const Earnings all = {earlier.earned + latest.earned, earlier.possible + latest.possible};
    if (all.possible > 0 && all.percent() < behind_percent) {
        student.signs.push_back(fmt::format("Has {:.0f} % so far.", std::floor(all.percent())));
    }
    if (missed_latest) {
        student.signs.push_back(fmt::format("Handed nothing in for {}.", latest_name));
    } else if (earlier.possible > 0 &&
               earlier.percent() - latest.percent() >= telling_drop_percent) {
        student.signs.push_back(fmt::format("Fell from {:.0f} % to {:.0f} % in {}.",
                                            earlier.percent(), latest.percent(), latest_name));
    }
}

double Term::maximum() const {
    return std::accumulate(parts_.begin(), parts_.end(), 0.0,
                           [](double sum, const TermPart& part) { return sum + part.weight; });
}

std::string Term::summary() const {
    return fmt::format(
        "{}, {}, out of {}: {} open, {} falling behind.", counted(students_.size(), "student"),
        counted(parts_.size(), "assignment"), format_marks(maximum()),
        counted(std::ranges::count(students_, std::optional<double>(), &TermStudent::total),
                "total"),
        std::ranges::count_if(students_,
                              [](const TermStudent& one) { return !one.signs.empty(); }));
}

std::string Term::to_csv() const {
    std::string csv = "id,name,total,out_of,so_far";
    for (const TermPart& part : parts_) {
        csv += "," + csv_text(part.graded.assignment);
    }
    csv += ",email,behind,notes\n";
    for (const TermStudent& student : students_) {
        csv += fmt::format("{},{},{},{},{}", csv_text(student.id), csv_text(student.name),
                           format_marks(student.total()), format_marks(maximum()),
                           format_marks(student.so_far()));
        for (const Share& share : student.shares) {
            csv += "," + format_marks(share.earned);
        }
        csv += fmt::format(",{},{},{}\n", csv_text(student.address()),
                           csv_text(fmt::to_string(fmt::join(student.signs, " "))),
                           csv_text(fmt::to_string(fmt::join(student.notes, " "))));
    }
    return csv;
}

}  // namespace strand::classroom
