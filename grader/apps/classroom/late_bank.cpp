#include "grader/apps/classroom/late_bank.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace strand::classroom {
namespace {

using FoldersByAssignment = std::map<std::string, std::vector<fs::path>>;

FoldersByAssignment folders_beside(const GradingFolder& folder) {
    FoldersByAssignment found;
    std::error_code unreadable;
    for (const fs::path& path :
         std::set<fs::path>(fs::directory_iterator(folder.root().parent_path(), unreadable), {})) {
        try {
            if (const GradingFolder other(path); fs::exists(other.grades(), unreadable)) {
                found[other.assignment()].push_back(path);
            }
        } catch (const std::runtime_error&) {
            continue;  // It is somebody else's. If it was needed, its absence is reported.
        }
    }
    return found;
}

/// A doubt about the hand-in may be one about its time.
bool is_unsettled(const Entry& entry) {
    return !entry.lateness.doubt.empty() || (!entry.doubts.empty() && !entry.score);
}

Balance in_doubt(const std::string& reason) {
    return {.doubt = "It is not known how many late days are left, since " + reason};
}

}  // namespace

LateBank::LateBank(const CourseSettings& settings, const std::string& assignment,
                   const GradingFolder& folder, const std::vector<std::string>& named,
                   const std::vector<Student>& students)
    : days_(settings.bank.days), most_here_(settings.bank.most_for(assignment)) {
    const auto own = settings.terms.find(assignment);
    if (most_here_ == 0 || own == settings.terms.end() || !own->second.due) {
        return;
    }
    FoldersByAssignment folders;
    for (const std::string& path : named) {
        folders[GradingFolder(path).assignment()].emplace_back(path);
    }
    folders.merge(folders_beside(folder));
    for (const auto& [name, terms] : settings.terms) {
        if (terms.due && std::tie(terms.due, name) < std::tie(own->second.due, assignment) &&
            settings.bank.most_for(name) > 0) {
            add_earlier(name, folders[name], students);
        }
    }
}

void LateBank::add_earlier(const std::string& assignment, const std::vector<fs::path>& folders,
                           const std::vector<Student>& students) {
    Earlier earlier = {assignment, {}};
    std::vector<std::string> with_marks;
    for (const fs::path& path : folders) {
        const GradingFolder folder(path);
        if (const Ledger ledger(folder); !ledger.entries().empty()) {
            earlier.entries = ledger.entries();
            with_marks.push_back(path.filename());
        }
    }
    if (with_marks.size() != 1) {
        doubt_ = with_marks.empty()
                     ? fmt::format(
                           "no grading folder of {0} lies beside this one. Grade {0} "
                           "first, or name its folder with --bank-from.",
                           assignment)
                     : fmt::format(
                           "{} has several grading folders: {}. Name the one that counts "
                           "with --bank-from.",
                           assignment, fmt::join(with_marks, ", "));
        return;
    }
    if (std::ranges::all_of(earlier.entries, [](const Entry& entry) {
            return entry.lateness.days_spent == 0 && !is_unsettled(entry);
        })) {
        return;
    }
    for (std::size_t index = 0; index < earlier.entries.size(); ++index) {
        for (const std::string& identity : earlier.entries[index].identities) {
            earlier.by_identity.emplace(identity, index);
        }
    }
    earlier.shares_students = std::ranges::any_of(
        students, [&](const Student& student) { return !earlier.entries_of(student).empty(); });
    earlier_.push_back(std::move(earlier));
}

std::vector<const Entry*> LateBank::Earlier::entries_of(const Student& student) const {
    std::set<const Entry*> found;
    for (const std::string& identity : student.identities) {
        for (auto [one, end] = by_identity.equal_range(identity); one != end; ++one) {
            found.insert(&entries[one->second]);
        }
    }
    // A platform's number for one student may well be the registrar's for another.
    const auto has_same_id = [&](const Entry* entry) { return entry->id == student.id(); };
    if (const auto same = std::ranges::find_if(found, has_same_id); same != found.end()) {
        return {*same};
    }
    return {found.begin(), found.end()};
}

Balance LateBank::balance_of(const Student& student) const {
    if (!doubt_.empty()) {
        return in_doubt(doubt_);
    }
    int left = days_;
    for (const Earlier& earlier : earlier_) {
        const std::vector<const Entry*> found = earlier.entries_of(student);
        if (found.size() > 1 || student.identities.empty() || !earlier.shares_students) {
            return in_doubt(
                fmt::format("this student cannot be told among those of {}. Grade both with a "
                            "roster that has logins or addresses.",
                            earlier.assignment));
        }
        if (!found.empty() && is_unsettled(*found.front())) {
            return in_doubt(fmt::format("that is open in {} too. Close the mark there first.",
                                        earlier.assignment));
        }
        left = std::max(0, left - (found.empty() ? 0 : found.front()->lateness.days_spent));
    }
    return {left, std::min(left, most_here_)};
}

}  // namespace strand::classroom
