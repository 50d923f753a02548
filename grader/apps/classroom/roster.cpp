#include "grader/apps/classroom/roster.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>
#include <set>

#include "grader/apps/classroom/file_names.hpp"
#include "grader/core/report/json.hpp"
#include "grader/support/encoding.hpp"
#include "grader/support/text.hpp"

namespace strand::classroom {
namespace {

/// Identifier, status, grade, maximum, "can be changed" and two times, in whatever language.
constexpr std::ptrdiff_t fewest_worksheet_columns = 7;
constexpr std::size_t longest_id_shown = 200;

const Headings alias_headings = {
    "sisuserid",  "sisloginid", "idnumber", "username", "login",        "loginid", "netid",
    "sid",        "uid",        "uin",      "email",    "emailaddress", "github",  "githubusername",
    "githublogin"};

/// In the order in which Canvas wants them back.
const Headings canvas_identity = {"student",   "lastname",   "firstname",     "id",
                                  "sisuserid", "sisloginid", "integrationid", "rootaccount",
                                  "section"};

bool is_roster_header(const Row& row) {
    return row.column(id_headings) || std::ranges::count(row.cells, false, [](const Cell& cell) {
                                          return cell.text.empty();
                                      }) >= fewest_worksheet_columns;
}

/// Where the number starts in "Participant 123".
std::size_t number_start(const std::string& identifier) {
    return identifier.find_last_not_of("0123456789") + 1;
}

/// "Last modified (submission)", in whatever language.
bool is_time_heading(const Cell& cell) {
    return cell.text.ends_with(')');
}

bool is_points_possible(const Row& row) {
    return row.column({"pointspossible"}).has_value();
}

/// "Threads (1234)" as "Threads".
std::string canvas_title(const std::string& heading) {
    return heading.substr(0, heading.rfind(" ("));
}

std::string loose_id(const std::string& id) {
    return is_digits(id) ? id.substr(std::min(id.find_first_not_of('0'), id.size()))
                         : lower_case(id);
}

/// The date in a worksheet's status, or nothing. In any language only an extension names a year.
std::string date_in(const std::string& status) {
    static const std::regex year(R"((^|\D)20\d\d(\D|$))");
    std::smatch found;
    if (status.find(':') == std::string::npos || !std::regex_search(status, found, year)) {
        return "";
    }
    const std::size_t colon = status.rfind(": ", found.position());
    const std::size_t start = colon == std::string::npos ? 0 : colon + 2;
    return status.substr(start, status.find(" - ", found.position()) - start);
}

bool has_participants(const Sheet& sheet) {
    std::set<std::string> words;
    for (const Row& row : sheet.rows()) {
        const std::size_t start = number_start(row.at(0));
        words.insert(start < row.at(0).size() ? row.at(0).substr(0, start) : "");
    }
    // Ids such as s123 are no word.
    return words.size() == 1 && words.begin()->size() > std::string_view("stud").size();
}

std::optional<std::size_t> column_of_one_number(const Sheet& sheet) {
    const std::vector<Row>& rows = sheet.rows();
    // From the right, since in a class of one an id number is such a column too.
    for (std::size_t after = 3; !rows.empty() && after + 3 < sheet.header().cells.size(); ++after) {
        const std::size_t column = sheet.header().cells.size() - 1 - after;
        const std::string first = rows[0].at(column);
        if (parse_decimal(first) &&
            std::ranges::all_of(rows, [&](const Row& row) { return row.at(column) == first; })) {
            return column;
        }
    }
    return std::nullopt;
}

}  // namespace

Roster::Roster(const fs::path& file)
    : sheet_(file, is_roster_header, "'id' and, if you like, 'name'") {
    recognise();
    std::map<std::string, std::size_t> lines;
    for (std::size_t index = 0; index < sheet_.rows().size(); ++index) {
        const Row& row = sheet_.rows()[index];
        // Canvas puts "Points Possible" and "Manual Posting" among the students.
        if (platform_ == Platform::canvas && row.at(id_).empty()) {
            continue;
        }
        enrol(index);
        if (const auto [first, is_new] = lines.emplace(students_.back().id, row.line); !is_new) {
            sheet_.refuse(row, fmt::format("the id '{}' is also on line {}. Keep one of them",
                                           printable(first->first), first->second));
        }
    }
}

void Roster::recognise() {
    const Row& header = sheet_.header();
    id_ = header.column(id_headings);
    name_ = header.column({"name", "fullname", "student", "studentname"});
    first_name_ = header.column({"firstname", "givenname"});
    last_name_ = header.column({"lastname", "surname", "familyname"});
    submitted_ = header.column({"submitted", "submittedat", "submissiontime", "submissiondate"});
    repository_ = header.column({"studentrepositoryname"});
    group_ = header.column({"group", "groupname", "team", "teamname"});
    for (const std::string_view key : alias_headings) {
        if (const auto column = header.column({key})) {
            aliases_.push_back(*column);
        }
    }
    const bool is_english_worksheet = header.column({"identifier"}) && header.column({"grade"});
    if (is_english_worksheet ||
        (std::ssize(header.cells) >= fewest_worksheet_columns && has_participants(sheet_) &&
         std::ranges::any_of(header.cells, is_time_heading))) {
        recognise_worksheet();
    } else if (header.column({"id"}) && header.column({"section"}) &&
               (header.column({"student", "lastname"}) == 0U ||
                std::ranges::any_of(sheet_.rows(), is_points_possible))) {
        platform_ = Platform::canvas;
    } else if (!id_) {
        sheet_.refuse(header, "no column says which student a row is about. Name that one 'id'");
    }
}

void Roster::recognise_worksheet() {
    const Row& header = sheet_.header();
    platform_ = Platform::moodle;
    status_ = header.column({"status"});
    if (header.column({"identifier"}) && header.column({"grade"})) {
        id_ = header.column({"identifier"});
        grade_ = header.column({"scale"}) ? std::nullopt : header.column({"grade"});
        maximum_ = header.column({"maximumgrade"});
        submitted_ = header.column({"lastmodifiedsubmission"});
        due_ = header.column({"duedate"});
        return;
    }
    // In other languages the columns are known by their order, and by what they hold.
    is_translated_ = true;
    id_ = 0;
    name_ = status_ == 1U ? std::nullopt : std::optional<std::size_t>(1);
    maximum_ = column_of_one_number(sheet_);
    grade_ = maximum_ ? std::optional(*maximum_ - 1) : std::nullopt;
    submitted_ = std::ranges::find_if(header.cells, is_time_heading) - header.cells.begin();
    for (std::size_t column = 2; column < submitted_; ++column) {
        if (sheet_.rows().at(0).at(column).find('@') != std::string::npos) {
            aliases_.push_back(column);
        }
    }
}

void Roster::enrol(std::size_t index) {
    const Row& row = sheet_.rows()[index];
    std::string id = row.id_at(id_);
    if (platform_ == Platform::moodle) {
        id.erase(0, number_start(id));
    }
    // Gradescope and GitHub Classroom list students whose number they were never told.
    if (id.empty() && id_ == sheet_.header().column({"sid", "rosteridentifier"})) {
        for (const std::size_t column : aliases_) {
            id = id.empty() ? row.at(column) : id;
        }
    }
    if (!is_usable_id(id)) {
        sheet_.refuse(row, fmt::format("'{}' cannot be a student's id, which also names a folder. "
                                       "Correct it, or remove the row",
                                       excerpt(row.at(id_), longest_id_shown)));
    }
    const std::string name =
        name_ ? row.at(name_) : std::string(trim(row.at(first_name_) + " " + row.at(last_name_)));
    Enrolment student = {.id = one_line(id), .name = one_line(name), .aliases = {}, .row = index};
    has_garbled_names_ |= as_utf8(name) != name;
    for (const std::size_t column : aliases_) {
        student.aliases.push_back(one_line(row.id_at(column)));
    }
    student.repository = one_line(row.at(repository_));
    if (platform_ == Platform::moodle) {
        read_status(row, student);
    }
    students_.push_back(std::move(student));
}

/// Moodle joins all that it has to say: "Submitted for grading - 2 hours late - Graded - Extension
/// granted until: Monday, 8 February 2027, 11:59 PM".
void Roster::read_status(const Row& row, Enrolment& student) const {
    const std::string status = row.at(status_);
    student.late = status.find(" late") != std::string::npos;
    student.has_submitted = status.starts_with("Submitted for grading");
    student.is_draft = status.starts_with("Draft");
    if (!row.at(due_).empty() && row.at(due_) != "-") {
        student.deadlines.push_back(one_line(row.at(due_)));
    }
    for (std::size_t column = 1; column < sheet_.header().cells.size(); ++column) {
        if (status_ ? column == status_ : is_translated_ && column < grade_) {
            if (const std::string date = date_in(one_line(row.at(column))); !date.empty()) {
                student.deadlines.push_back(date);
            }
        }
    }
}

std::vector<std::string> Roster::groups(
    const std::function<bool(const std::string&)>& is_group) const {
    std::optional<std::size_t> column = group_;
    // From the right, since the students' names come before it.
    for (std::size_t after = is_translated_ ? grade_.value_or(submitted_.value_or(0)) : 0;
         !column && after > 2; --after) {
        if (std::ranges::any_of(sheet_.rows(),
                                [&](const Row& row) { return is_group(row.at(after - 1)); })) {
            column = after - 1;
        }
    }
    std::vector<std::string> names;
    for (const Enrolment& student : students_) {
        const std::string name = one_line(sheet_.rows()[student.row].id_at(column));
        // What people and Moodle write for those who have none.
        const bool is_none = name == "-" || lower_case(name) == "none" ||
                             lower_case(name) == "n/a" ||
                             name.starts_with("Not a member of any group") ||
                             name.starts_with("Member of more than one group");
        names.push_back(is_none ? "" : name);
    }
    return names;
}

std::optional<Moment> Roster::submitted(const Enrolment& student, const std::string& zone) const {
    const Row& row = sheet_.rows().at(student.row);
    const std::string text = row.at(submitted_);
    const std::optional<Moment> moment = parse_moment(text, zone, BareDate::start_of_day);
    if (!moment && !text.empty() && text != "-") {
        sheet_.refuse(row, fmt::format("'{}' is not a time that can be read in only one way. Write "
                                       "it as in 2027-02-01 23:59, here or in a file for --times",
                                       printable(text)));
    }
    return moment;
}

MarkColumn Roster::describe(std::size_t index) const {
    const std::vector<Row>& rows = sheet_.rows();
    const bool is_moodle = platform_ == Platform::moodle;
    const auto row = std::ranges::find_if(rows, [&](const Row& one) {
        return is_moodle ? !one.at(maximum_).empty() : is_points_possible(one);
    });
    const std::optional<std::size_t> column = is_moodle ? maximum_ : index;
    const std::string maximum = row == rows.end() ? "" : row->at(column);
    const std::size_t mark = maximum.find_last_of(".,");
    return {index, one_line(sheet_.header().at(index)),
            maximum.empty() ? std::nullopt : sheet_.number(*row, column),
            mark == std::string::npos ? sheet_.separator() == ';' : maximum[mark] == ','};
}

std::optional<MarkColumn> Roster::find_column(const std::string& chosen,
                                              const std::vector<std::string>& titles) const {
    if (platform_ != Platform::canvas) {
        // A worksheet belongs to one assignment. One that is marked on a scale takes no number.
        return grade_ ? std::optional(describe(*grade_)) : std::nullopt;
    }
    const Row& header = sheet_.header();
    std::vector<std::size_t> fitting;
    std::vector<std::string> headings;
    for (std::size_t index = 0; index < header.cells.size(); ++index) {
        const std::string heading = header.at(index);
        // Canvas's own totals have no assignment's number in brackets.
        const bool is_assignment = heading.ends_with(')');
        const auto is_named = [&](const std::string& title) {
            return heading_key(heading).find(heading_key(title)) != std::string::npos;
        };
        if (chosen.empty() ? is_assignment && std::ranges::any_of(titles, is_named)
                           : chosen == heading || chosen == canvas_title(heading)) {
            fitting.push_back(index);
        }
        if (is_assignment) {
            headings.push_back("'" + printable(heading) + "'");
        }
    }
    if (fitting.size() != 1 && !chosen.empty()) {
        sheet_.refuse(header, fmt::format("{} have the heading '{}'. Choose one of: {}",
                                          counted(fitting.size(), "column"), printable(chosen),
                                          fmt::join(headings, ", ")));
    }
    return fitting.size() == 1 ? std::optional(describe(fitting[0])) : std::nullopt;
}

std::string Roster::filled(const MarkColumn& column,
                           const std::map<std::size_t, double>& marks) const {
    std::map<std::size_t, std::string> texts;
    for (const auto& [row, mark] : marks) {
        if (lower_case(sheet_.rows().at(row).at(column.index)) != "ex") {
            std::string& text = texts[row] = format_marks(mark);
            std::ranges::replace(text, '.', column.decimal_comma ? ',' : '.');
        }
    }
    if (platform_ != Platform::canvas) {
        return sheet_.filled(column.index, texts);
    }
    std::vector<std::size_t> identity;
    for (const std::string_view heading : canvas_identity) {
        if (const auto index = sheet_.header().column({heading})) {
            identity.push_back(*index);
        }
    }
    return sheet_.filled_beside(identity, column.index, texts);
}

void IdIndex::add(const std::string& id, std::size_t student) {
    const auto enter = [&](auto& map, const std::string& key) {
        if (const auto [entry, is_new] = map.emplace(key, student); entry->second != student) {
            entry->second.reset();
        }
    };
    if (!id.empty()) {
        enter(exact_, id);
        enter(loose_, loose_id(id));
    }
}

std::optional<std::size_t> IdIndex::find(const std::string& id) const {
    if (const auto found = exact_.find(id); found != exact_.end()) {
        return found->second;
    }
    const auto found = loose_.find(loose_id(id));
    return found == loose_.end() || id.empty() ? std::nullopt : found->second;
}

RosterIndex::RosterIndex(const std::vector<Enrolment>& students) {
    for (std::size_t index = 0; index < students.size(); ++index) {
        ids.add(students[index].id, index);
        for (const std::string& alias : students[index].aliases) {
            aliases.add(alias, index);
        }
    }
}

std::optional<std::size_t> RosterIndex::find(const std::string& id) const {
    const std::optional<std::size_t> index = ids.find(id);
    return index ? index : aliases.find(id);
}

std::optional<std::size_t> RosterIndex::find(const Enrolment& row) const {
    // An address is the same in every system, while one's number for a student may be another's
    // for someone else.
    for (const std::string& alias : row.aliases) {
        if (alias.find('@') != std::string::npos && find(alias)) {
            return find(alias);
        }
    }
    return find(row.id);
}

}  // namespace strand::classroom
