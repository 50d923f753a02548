#include "grader/apps/classroom/matching.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "grader/apps/classroom/canvas.hpp"
#include "grader/apps/classroom/file_names.hpp"
#include "grader/support/text.hpp"

namespace strand::classroom {
namespace {

/// The words of a name, in lower case and without the punctuation that platforms drop or replace.
std::vector<std::string> words_of(std::string name) {
    // Moodle writes & as &amp; and then drops the &.
    for (std::size_t at = 0; (at = name.find("amp;", at)) != std::string::npos;) {
        name.erase(at, std::string_view("amp;").size());
    }
    std::vector<std::string> words(1);
    for (const unsigned char byte : lower_case(name)) {
        if (byte >= 0x80 || std::isalnum(byte) != 0) {
            words.back() += static_cast<char>(byte);
        } else if (std::string_view(" ,_-").find(byte) != std::string_view::npos) {
            words.emplace_back();
        }
    }
    std::erase(words, "");
    return words;
}

std::string spelling_of(const std::string& name, std::string_view joint = " ") {
    return fmt::to_string(fmt::join(words_of(name), joint));
}

/// Whether all the words of one name are in the other. A download's name may have no spaces.
bool may_be_one_name(const std::string& one, const std::string& other) {
    const auto holds = [](const std::string& whole, const std::string& part) {
        const std::string letters = spelling_of(whole, "");
        return std::ranges::all_of(words_of(part), [&](const std::string& word) {
            return letters.find(word) != std::string::npos;
        });
    };
    return holds(one, other) || holds(other, one);
}

struct Group {
    std::string name;
    std::vector<std::size_t> members = {};     ///< Indices into the roster.
    std::vector<const HandIn*> hand_ins = {};  ///< Those that are filed under its name.
};

class Matcher {
public:
    Matcher(Download download, const Roster& roster, const Roster* groups)
        : download_(std::move(download)),
          roster_(roster),
          enrolled_(roster.students()),
          index_(enrolled_),
          result_{download_.platform},
          own_(enrolled_.size()),
          has_groups_file_(groups != nullptr) {
        const auto has_own_ids = [](Platform platform) {
            return platform == Platform::canvas || platform == Platform::moodle;
        };
        if (has_own_ids(result_.platform) && has_own_ids(roster.platform()) &&
            result_.platform != roster.platform()) {
            throw InputError(
                "the submissions and the roster come from different platforms, whose ids do not "
                "match. Download both from the same one.");
        }
        form_groups(groups != nullptr ? groups_from(*groups) : groups_in_roster());
    }

    Matching match() {
        if (result_.platform == Platform::moodle) {
            are_moodle_groups_ = has_moodle_groups();
        } else if (result_.platform == Platform::classroom ||
                   (result_.platform == Platform::folders &&
                    download_.authors == Authors::unsaid)) {
            find_prefix();
        }
        assign_hand_ins();
        for (std::size_t index = 0; index < enrolled_.size(); ++index) {
            result_.students.push_back(student_for(index));
        }
        const bool shares = members_hand_in_for_all();
        for (const Group& group : groups_) {
            if (shares || !group.hand_ins.empty()) {
                share(group);
            }
        }
        doubt_the_absent();
        add_the_unknown();
        return std::move(result_);
    }

private:
    [[nodiscard]] std::vector<std::string> groups_in_roster() const {
        std::set<std::string> names;
        for (const HandIn& hand_in : download_.hand_ins) {
            names.insert(spelling_of(hand_in.name));
        }
        return roster_.groups([&](const std::string& cell) {
            return result_.platform == Platform::moodle && names.contains(spelling_of(cell));
        });
    }

    std::vector<std::string> groups_from(const Roster& file) {
        const std::vector<std::string> theirs = file.groups([](const auto&) { return false; });
        if (std::ranges::all_of(theirs, &std::string::empty)) {
            throw InputError(
                "the file given as --groups names no group. It needs a column 'group'.");
        }
        std::vector<std::string> ours(enrolled_.size());
        for (std::size_t row = 0; row < theirs.size(); ++row) {
            if (const auto index = index_.find(file.students()[row])) {
                ours[*index] = theirs[row];
            } else if (!theirs[row].empty()) {
                result_.warnings.push_back(
                    fmt::format("{} is in the group {}, but not on the roster.",
                                file.students()[row].id, theirs[row]));
            }
        }
        return ours;
    }

    void form_groups(const std::vector<std::string>& names) {
        std::map<std::string, std::size_t> numbers;
        for (std::size_t index = 0; index < names.size(); ++index) {
            if (names[index].empty()) {
                continue;
            }
            // People type "Team A" and "team a" for one group, but a platform's names are exact.
            const bool is_typed = roster_.platform() != Platform::moodle;
            const auto [entry, is_new] =
                numbers.emplace(is_typed ? lower_case(names[index]) : names[index], groups_.size());
            if (is_new) {
                groups_.push_back({names[index]});
                exact_groups_.add(names[index], entry->second);
                spelt_groups_.add(spelling_of(names[index]), entry->second);
                squeezed_groups_.add(spelling_of(names[index], ""), entry->second);
            }
            groups_[entry->second].members.push_back(index);
        }
    }

    [[nodiscard]] std::optional<std::size_t> group_named(const std::string& name) const {
        for (const auto& found : {exact_groups_.find(name), spelt_groups_.find(spelling_of(name)),
                                  squeezed_groups_.find(spelling_of(name, ""))}) {
            if (found) {
                return found;
            }
        }
        return std::nullopt;
    }

    /// Those whose number is a student's, and whose name is not that student's.
    [[nodiscard]] bool is_misnamed(const HandIn& hand_in) const {
        const std::optional<std::size_t> index = index_.ids.find(hand_in.id);
        return index && !may_be_one_name(hand_in.name, enrolled_[*index].name);
    }

    /// Moodle numbers groups and participants alike, so the names must tell.
    [[nodiscard]] bool has_moodle_groups() const {
        if (download_.authors != Authors::unsaid) {
            return download_.authors == Authors::groups;
        }
        std::size_t groups = 0;
        std::size_t students = 0;
        std::vector<const HandIn*> misnamed;
        for (const HandIn& hand_in : download_.hand_ins) {
            // The default group has no number.
            if (group_named(hand_in.name) || !is_digits(hand_in.id)) {
                ++groups;
            } else if (is_misnamed(hand_in)) {
                misnamed.push_back(&hand_in);
            } else if (index_.ids.find(hand_in.id)) {
                ++students;
            }
        }
        if (groups == 0 && misnamed.size() > students) {
            const HandIn& example = *misnamed[0];
            throw InputError(fmt::format(
                "the download gives the number {} to '{}', and the roster to '{}'. If these are "
                "groups, give this assignment's grading worksheet, which names them, as --roster. "
                "If they are the same students, give --form moodle.",
                example.id, example.name, enrolled_[index_.ids.find(example.id).value_or(0)].name));
        }
        return groups > students;
    }

    /// GitHub Classroom names a repository ASSIGNMENT-LOGIN or ASSIGNMENT-GROUP. Takes the prefix
    /// that leaves the most known names, unless as many are known without one.
    void find_prefix() {
        const auto is_known = [&](const std::string& name) {
            return index_.find(name) || group_named(name);
        };
        for (std::size_t index = 0; index < enrolled_.size(); ++index) {
            repositories_.emplace(lower_case(enrolled_[index].repository), index);
        }
        bool are_listed = false;
        std::map<std::string, std::size_t> known;
        for (const HandIn& hand_in : download_.hand_ins) {
            const std::string& id = hand_in.id;
            are_listed |= repositories_.contains(lower_case(id));
            known[""] += is_known(id) && result_.platform == Platform::folders ? 1 : 0;
            for (std::size_t end = 0; (end = id.find('-', end) + 1) != 0;) {
                known[id.substr(0, end)] += is_known(id.substr(end)) ? 1 : 0;
            }
        }
        std::size_t most = 0;
        for (const auto& [prefix, count] : known) {
            if (count > most) {
                prefix_ = prefix;
                most = count;
            }
        }
        // Where lab-a-b is by a-b or by b, one of them would get the other's mark.
        if (!prefix_.empty() &&
            std::ranges::count(known, most, [](const auto& entry) { return entry.second; }) > 1) {
            prefix_.clear();
        }
        result_.platform = prefix_.empty() && !are_listed ? result_.platform : Platform::classroom;
    }

    [[nodiscard]] std::string key_of(const HandIn& hand_in) const {
        return hand_in.id.substr(hand_in.id.starts_with(prefix_) ? prefix_.size() : 0);
    }

    [[nodiscard]] std::optional<std::size_t> author_of(const HandIn& hand_in) const {
        switch (result_.platform) {
            case Platform::canvas:
            case Platform::moodle:
                // A platform's number for one student may well be the registrar's for another.
                return are_moodle_groups_ ? std::nullopt : index_.ids.find(hand_in.id);
            case Platform::gradescope:
                if (const auto by_address = index_.find(hand_in.address)) {
                    return by_address;
                }
                return roster_.platform() == Platform::folders ? index_.find(hand_in.id)
                                                               : index_.aliases.find(hand_in.id);
            default:
                if (const auto listed = repositories_.find(lower_case(hand_in.id));
                    listed != repositories_.end()) {
                    return listed->second;
                }
                const auto found = index_.find(key_of(hand_in));
                return found ? found : index_.find(hand_in.id);
        }
    }

    /// The group that a hand-in is filed under, if it is not filed under a student.
    [[nodiscard]] std::optional<std::size_t> team_of(const HandIn& hand_in) const {
        if (result_.platform == Platform::moodle) {
            return are_moodle_groups_ ? group_named(hand_in.name) : std::nullopt;
        }
        if (result_.platform == Platform::canvas || result_.platform == Platform::gradescope) {
            return std::nullopt;
        }
        const std::optional<std::size_t> group = group_named(key_of(hand_in));
        const std::optional<std::size_t> student = author_of(hand_in);
        if (!group || !student || has_groups_file_ ||
            std::ranges::count(groups_[*group].members, *student) > 0) {
            return student && download_.authors == Authors::students ? std::nullopt : group;
        }
        if (download_.authors == Authors::unsaid) {
            throw InputError(fmt::format(
                "{} is the name of both a student and a group. If the submissions are named after "
                "students, give --form {}. If after groups, give the roster as --groups too.",
                key_of(hand_in), form_of(result_.platform)));
        }
        return download_.authors == Authors::groups ? group : std::nullopt;
    }

    void assign_hand_ins() {
        // Exact matches go first, so that a folder 007 cannot take the place of the student 7.
        std::ranges::sort(download_.hand_ins, {}, [&](const HandIn& hand_in) {
            const std::optional<std::size_t> index = author_of(hand_in);
            return std::pair(!index || enrolled_[*index].id != hand_in.id, hand_in.id);
        });
        for (HandIn& hand_in : download_.hand_ins) {
            if (are_moodle_groups_) {
                hand_in.moodle_group = is_digits(hand_in.id) ? hand_in.id : "";
            }
            const std::optional<std::size_t> index = author_of(hand_in);
            if (const std::optional<std::size_t> group = team_of(hand_in)) {
                groups_[*group].hand_ins.push_back(&hand_in);
            } else if (index && own_[*index] == nullptr) {
                own_[*index] = &hand_in;
            } else {
                unknown_.push_back(&hand_in);
                if (index) {
                    own_[*index]->doubts.push_back(
                        fmt::format("{} may be this student's too. Remove one of the two from the "
                                    "submissions.",
                                    hand_in.id));
                }
            }
        }
    }

    [[nodiscard]] Student student_for(std::size_t index) const {
        const Enrolment& enrolment = enrolled_[index];
        Student student = {own_[index] != nullptr ? *own_[index] : HandIn{enrolment.id, ""}};
        HandIn& hand_in = student.hand_in;
        student.roster_row = enrolment.row;
        student.aliases = enrolment.aliases;
        student.aliases.insert(student.aliases.end(), {enrolment.id, hand_in.id, hand_in.address});
        if (result_.platform == Platform::classroom || hand_in.id == hand_in.address) {
            hand_in.id = enrolment.id;
        }
        hand_in.name = enrolment.name.empty() ? hand_in.name : enrolment.name;
        hand_in.late |= enrolment.late;
        if (enrolment.is_draft) {
            hand_in.remarks.emplace_back(
                "Draft: this was uploaded, but never submitted for grading.", FlagKind::hand_in);
        }
        return student;
    }

    /// All that a group and its members handed in, each thing once.
    [[nodiscard]] std::vector<const HandIn*> work_of(const Group& group) const {
        std::vector<const HandIn*> work = group.hand_ins;
        std::set<std::string> shared;
        for (const std::size_t member : group.members) {
            const HandIn* const own = own_[member];
            if (own != nullptr && (own->group.empty() || shared.insert(own->group).second)) {
                work.push_back(own);
            }
        }
        return work;
    }

    /// A roster's groups may as well be tutorials, or be for another assignment.
    bool members_hand_in_for_all() {
        if (has_groups_file_ || download_.authors == Authors::groups || groups_.empty()) {
            return true;
        }
        if (roster_.platform() == Platform::moodle && result_.platform == Platform::moodle &&
            !are_moodle_groups_) {
            return false;  // Moodle would have filed a group's work under the group.
        }
        if (download_.authors == Authors::students) {
            result_.warnings.emplace_back(
                "By --form, a student's hand-in counts for nobody else. To share it with the "
                "student's group, give the roster as --groups too.");
            return false;
        }
        std::size_t once = 0;
        std::size_t several = 0;
        for (const Group& group : groups_) {
            const std::size_t count = group.members.size() > 1 ? work_of(group).size() : 0;
            once += count == 1 ? 1 : 0;
            several += count > 1 ? 1 : 0;
        }
        if (several > std::max<std::size_t>(once, 1)) {
            throw InputError(fmt::format(
                "the roster has groups, but in {} of them several members handed in. If everyone "
                "worked alone, give --form {}. If each group is to get one mark, give the roster "
                "as --groups too.",
                several, form_of(result_.platform)));
        }
        return true;
    }

    /// Several hand-ins go into a folder each, and must then agree on the solution.
    static HandIn joined(const std::vector<const HandIn*>& work) {
        if (work.size() == 1) {
            return *work[0];
        }
        HandIn all;
        std::vector<std::string> ids;
        for (const HandIn* one : work) {
            for (Piece piece : one->pieces) {
                piece.name = one->id / piece.name;
                all.pieces.push_back(std::move(piece));
            }
            std::ranges::copy(one->refusals, std::back_inserter(all.refusals));
            std::ranges::copy(one->remarks, std::back_inserter(all.remarks));
            std::ranges::copy(one->doubts, std::back_inserter(all.doubts));
            all.late |= one->late;
            all.moodle_group = one->moodle_group;
            ids.push_back(one->id);
        }
        all.is_joined = true;
        all.remarks.emplace_back(
            fmt::format("The group handed in more than once: {}.", fmt::join(ids, ", ")),
            FlagKind::hand_in);
        return all;
    }

    void share(const Group& group) {
        const std::vector<const HandIn*> work = work_of(group);
        const HandIn all = work.empty() ? HandIn() : joined(work);
        for (const std::size_t member : group.members) {
            HandIn& hand_in = result_.students[member].hand_in;
            HandIn copy = all;
            copy.id = hand_in.id;
            copy.name = hand_in.name;
            copy.address = hand_in.address;
            copy.submitted = hand_in.submitted;
            copy.late |= hand_in.late;
            copy.group = group.name;
            for (const Flag& remark : hand_in.remarks) {
                if (std::ranges::count(copy.remarks, remark) == 0) {
                    copy.remarks.push_back(remark);
                }
            }
            if (copy.moodle_group == "" && group.members.size() > 1) {
                copy.remarks.emplace_back(
                    "Moodle lets all who have no group share this hand-in, so all get its mark.",
                    FlagKind::hand_in);
            }
            hand_in = std::move(copy);
        }
    }

    /// Why those who seem to have handed in nothing may yet have, if there is a reason.
    std::string reason_to_doubt_absence() {
        const std::vector<HandIn>& all = download_.hand_ins;
        if (!all.empty() && unknown_.size() == all.size()) {
            return fmt::format(
                "No hand-in fits the roster; one is filed under {}. Give a roster "
                "that has such ids, logins or groups.",
                are_moodle_groups_ ? all[0].name : all[0].id);
        }
        if (are_moodle_groups_ && !unknown_.empty()) {
            return fmt::format("The roster has no group '{}'. Download the worksheet again.",
                               unknown_[0]->name);
        }
        if (result_.platform != Platform::canvas || !groups_.empty() ||
            download_.authors == Authors::students) {
            return "";
        }
        // Canvas files a group's work under the group's name and one member's id.
        std::size_t misnamed = 0;
        bool are_groups = download_.authors == Authors::groups;
        for (const HandIn& hand_in : all) {
            misnamed += is_misnamed(hand_in) ? 1 : 0;
            are_groups |= is_misnamed(hand_in) && sounds_like_group(hand_in.name);
        }
        const bool are_most_absent = 3 * enrolled_.size() >= 5 * all.size();
        return are_groups || (2 * misnamed > all.size() && are_most_absent)
                   ? "The download seems to hold groups' work. Give Canvas's export of the groups "
                     "as --groups, or --form canvas if there are none."
                   : "";
    }

    void doubt_the_absent() {
        const std::string reason = reason_to_doubt_absence();
        if (!reason.empty()) {
            result_.warnings.push_back(reason);
        }
        for (std::size_t index = 0; index < enrolled_.size(); ++index) {
            Student& student = result_.students[index];
            if (student.handed_in()) {
                continue;
            }
            if (!reason.empty()) {
                student.hand_in.doubts.push_back(reason);
            } else if (enrolled_[index].has_submitted) {
                student.hand_in.doubts.emplace_back(
                    "The worksheet says that this student submitted, but the download holds "
                    "nothing of theirs. Download all submissions again.");
            }
        }
    }

    /// Two numberings meet here, and ids name folders, so one that is taken gets a prefix.
    void add_the_unknown() {
        std::set<std::string> taken;
        const auto make_unique = [&](std::string& id, const std::string& prefix) {
            while (!taken.insert(id).second) {
                id.insert(0, prefix);
            }
        };
        for (const bool has_own : {true, false}) {
            for (std::size_t index = 0; index < enrolled_.size(); ++index) {
                if ((own_[index] != nullptr) == has_own) {
                    make_unique(result_.students[index].hand_in.id, "roster-");
                }
            }
        }
        for (const HandIn* hand_in : unknown_) {
            Student& student = result_.students.emplace_back(Student{*hand_in});
            student.hand_in.id.insert(0, are_moodle_groups_ ? "group-" : "");
            make_unique(student.hand_in.id, "unknown-");
            student.flags.emplace_back("Unknown: not on the roster.", FlagKind::hand_in);
            result_.unknown.push_back(student.id());
        }
    }

    Download download_;
    const Roster& roster_;
    const std::vector<Enrolment>& enrolled_;
    RosterIndex index_;
    Matching result_;
    std::vector<HandIn*> own_;  ///< For each who is enrolled, what is filed under them, or null.
    std::vector<const HandIn*> unknown_;
    std::vector<Group> groups_;
    IdIndex exact_groups_;
    IdIndex spelt_groups_;
    IdIndex squeezed_groups_;
    std::map<std::string, std::size_t> repositories_;  ///< The first student who has each.
    std::string prefix_;
    bool has_groups_file_;
    bool are_moodle_groups_ = false;
};

}  // namespace

Matching match(Download download, const Roster* roster, const Roster* groups) {
    if (roster != nullptr || groups != nullptr) {
        return Matcher(std::move(download), roster != nullptr ? *roster : *groups, groups).match();
    }
    Matching matching = {download.platform};
    for (HandIn& hand_in : download.hand_ins) {
        if (download.platform == Platform::moodle && !is_digits(hand_in.id)) {
            hand_in.moodle_group = "";
        }
        Student& student = matching.students.emplace_back(Student{std::move(hand_in)});
        student.aliases = {student.hand_in.address};
    }
    return matching;
}

}  // namespace strand::classroom
