/// \file
/// Who is in the class: a plain list, a Canvas gradebook or a Moodle grading worksheet. The other
/// exports of the platforms are plain lists with headings of their own.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/apps/classroom/download.hpp"
#include "grader/apps/classroom/sheet.hpp"
#include "grader/core/course/moment.hpp"

namespace strand::classroom {

struct Enrolment {
    std::string id;
    std::string name;
    std::vector<std::string> aliases;  ///< Logins and the like, which a folder may be named after.
    bool late = false;                 ///< By the platform's word.
    std::size_t row = 0;
    bool has_submitted = false;  ///< By the platform's word.
    bool is_draft = false;       ///< Uploaded, but not submitted.
    /// The deadlines that the platform gives this student, as it writes them.
    std::vector<std::string> deadlines = {};
    std::string repository = {};  ///< In GitHub Classroom. A group's members have the same.
};

/// The column of a gradebook that an assignment's marks go in.
struct MarkColumn {
    std::size_t index = 0;
    std::string heading;
    std::optional<double> maximum;
    bool decimal_comma = false;
};

class Roster {
public:
    /// Tells the kind of file by itself. Throws InputError.
    explicit Roster(const fs::path& file);

    [[nodiscard]] Platform platform() const { return platform_; }
    [[nodiscard]] const std::vector<Enrolment>& students() const { return students_; }
    /// Whether some name is not UTF-8, and so shows without its accents.
    [[nodiscard]] bool has_garbled_names() const { return has_garbled_names_; }

    /// The group of each of students(); empty for those who have none. In a worksheet that is not
    /// in English, the column is the one in which some cell `is_group`.
    [[nodiscard]] std::vector<std::string> groups(
        const std::function<bool(const std::string&)>& is_group) const;

    [[nodiscard]] bool has_times() const { return submitted_.has_value(); }
    /// When a student handed in, if the file says. Throws InputError if that cannot be read.
    [[nodiscard]] std::optional<Moment> submitted(const Enrolment& student,
                                                  const std::string& zone) const;

    /// The gradebook's column with the heading `chosen`; InputError if there is not exactly one.
    /// With none chosen, the column that is plainly meant, given the assignment's `titles`.
    [[nodiscard]] std::optional<MarkColumn> find_column(
        const std::string& chosen, const std::vector<std::string>& titles) const;

    /// The file with marks filled in, by Enrolment::row. Excused students stay excused. Of a
    /// Canvas gradebook only the columns that identify students go with it, since importing the
    /// others would undo every change made to them since the export.
    [[nodiscard]] std::string filled(const MarkColumn& column,
                                     const std::map<std::size_t, double>& marks) const;

private:
    void recognise();
    void recognise_worksheet();
    void enrol(std::size_t index);
    void read_status(const Row& row, Enrolment& student) const;
    [[nodiscard]] MarkColumn describe(std::size_t index) const;

    Sheet sheet_;
    Platform platform_ = Platform::folders;
    std::optional<std::size_t> id_;
    std::optional<std::size_t> name_;
    std::optional<std::size_t> first_name_;
    std::optional<std::size_t> last_name_;
    std::optional<std::size_t> submitted_;
    std::optional<std::size_t> status_;
    std::optional<std::size_t> group_;
    std::optional<std::size_t> due_;
    std::optional<std::size_t> repository_;
    std::optional<std::size_t> grade_;
    std::optional<std::size_t> maximum_;
    std::vector<std::size_t> aliases_;
    std::vector<Enrolment> students_;
    bool has_garbled_names_ = false;
    bool is_translated_ = false;  ///< A worksheet that is not in English.
};

/// Finds students by id, even where a spreadsheet has changed its case or dropped leading zeros.
class IdIndex {
public:
    void add(const std::string& id, std::size_t student);
    /// Nothing if `id` fits nobody, or several.
    [[nodiscard]] std::optional<std::size_t> find(const std::string& id) const;

private:
    std::map<std::string, std::optional<std::size_t>> exact_;
    std::map<std::string, std::optional<std::size_t>> loose_;
};

/// Finds students by id, or else by a login or an address.
struct RosterIndex {
    RosterIndex() = default;
    explicit RosterIndex(const std::vector<Enrolment>& students);

    [[nodiscard]] std::optional<std::size_t> find(const std::string& id) const;
    /// The student of whom a row in another file speaks.
    [[nodiscard]] std::optional<std::size_t> find(const Enrolment& row) const;

    IdIndex ids;
    IdIndex aliases;
};

}  // namespace strand::classroom
