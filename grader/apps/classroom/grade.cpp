#include "grader/apps/classroom/grade.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grader/apps/classroom/carry_over.hpp"
#include "grader/apps/classroom/late_bank.hpp"
#include "grader/apps/classroom/marking_sheets.hpp"
#include "grader/apps/classroom/planning.hpp"
#include "grader/apps/classroom/publish.hpp"
#include "grader/apps/classroom/receipts.hpp"
#include "grader/apps/classroom/results.hpp"
#include "grader/apps/classroom/summary.hpp"
#include "grader/core/report/terminal.hpp"
#include "grader/support/encoding.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/parallel.hpp"
#include "grader/support/progress.hpp"

namespace strand::classroom {
namespace {

const std::string after_failure =
    "\nThis is the machine's fault, and no student's. Do not use the files in --out yet: mend it, "
    "and the same command completes them.";

/// Claims the folder, unless it and the submissions would be mixed up.
FileLock claim_apart(const GradingFolder& folder, const fs::path& submissions,
                     const Assignment& assignment) {
    if (!fs::exists(submissions)) {
        throw InputError(fmt::format("{} does not exist. Check the path.", submissions.string()));
    }
    const fs::path real = fs::canonical(submissions);
    if (is_within(folder.root(), real) || is_within(real, folder.students()) ||
        is_within(real, folder.work()) || is_within(real, folder.similarity()) ||
        real == folder.feedback()) {
        throw InputError("the submissions and the results would be mixed. Choose another --out.");
    }
    return folder.claim(assignment.name);
}

RunOptions recall(const GradingFolder& folder, const GradeOptions& given) {
    RunOptions options(folder, given);
    Terminal(STDERR_FILENO).print(options.reminder());
    if (!given.column.empty() && options->roster.empty()) {
        throw InputError("--column names a column of the --roster. Give that too.");
    }
    if (options->practice && given.regrade) {
        throw InputError("a practice run has no marks to regrade. Pass --forget practice.");
    }
    return options;
}

/// A practice run neither uses nor touches the marks.
Ledger open_ledger(const GradingFolder& folder, bool practice) {
    Ledger ledger(folder);
    if (!ledger.entries().empty()) {
        ledger.save(folder);  // An older folder's marks are only in files that a run overwrites.
    }
    return practice ? Ledger() : std::move(ledger);
}

std::optional<Roster> roster_if_any(const std::string& file) {
    return file.empty() ? std::nullopt : std::optional<Roster>(file);
}

/// One run of `strand grade`, in the order of its steps.
class Grading {
public:
    Grading(const Course& course, const Assignment& assignment, const GradeOptions& given)
        : assignment_(assignment),
          settings_(course.settings()),
          folder_(given.out),
          lock_(claim_apart(folder_, given.submissions, assignment)),
          options_(recall(folder_, given)),
          ledger_(open_ledger(folder_, options_->practice)),
          roster_(roster_if_any(options_->roster)),
          scratch_(folder_.scratch()),
          list_(read_class()),
          resemblances_(assignment, earlier_terms(), list_.warnings),
          checks_(plan_checks(course, assignment, options_, folder_)),
          rules_{0, settings_.terms[assignment.name], settings_.late, options_->practice} {
        list_.warnings += options_.warnings() + checks_.notes;
        if (checks_.obstacle_to_timing &&
            ledger_.automatic_maximum().value_or(0) <= checks_.maximum) {
            list_.warnings.push_back(
                fmt::format("Speed was not measured, since {}.", *checks_.obstacle_to_timing));
        }
    }

    bool run() {
        Results results(folder_, ledger_, checks_.conditions, checks_.maximum);
        rules_.automatic_maximum = results.standing_maximum();
        const std::set<const Student*> chosen = chosen_students();
        if (!chosen.empty() && !results.can_add()) {
            refuse_other_maximum();
        }
        list_.add_replacements(folder_.replacements());
        carry_over_hand_ins(ledger_, chosen, list_.students);
        read_staff_files();
        take_in_everyone();

        std::vector<Student> regraded = options_->regrade ? list_.students : std::vector<Student>();
        weigh_everyones_lateness(list_.students, false);
        weigh_everyones_lateness(regraded, true);
        options_.remember();
        checks_.task.jobs = results.plan(list_.students, chosen, options_->regrade);
        perform(checks_, options_);
        results.assign(list_.students, false);
        results.assign(regraded, true);
        const std::optional<std::string> preview =
            options_->regrade ? regrade(std::move(regraded)) : std::nullopt;
        results.adopt(list_.students);
        if (!preview) {
            list_.warnings += results.warnings(list_.students);
        }
        Terminal(STDOUT_FILENO).print(return_marks() + preview.value_or(""));

        if (options_->accept && preview) {
            throw InputError(
                "no mark was regraded, since you had not yet seen this list. Read it, and run the "
                "same command again.");
        }
        if (options_->accept) {
            fs::remove(folder_.regrade());
        }
        if (!options_->regrade && std::ranges::any_of(ledger_.entries(), awaits_regrade)) {
            refuse_other_maximum();
        }
        return std::ranges::all_of(checks_.task.jobs, [&](const Job& job) {
            return fs::exists(folder_.result_file(job.key));
        });
    }

private:
    static bool awaits_regrade(const Entry& entry) {
        return !entry.sha256.empty() && entry.result_key.empty() && !entry.score;
    }

    [[nodiscard]] ClassList read_class() const {
        const Roster* const roster = roster_ ? &*roster_ : nullptr;
        const std::optional<Roster> groups = roster_if_any(options_->groups);
        ClassList list(read_submissions(assignment_, options_->submissions,
                                        scratch_.path() / "download", options_->form, roster),
                       roster, groups ? &*groups : nullptr);
        // With no roster to say who is in the class, whoever has had a mark still is.
        if (roster == nullptr) {
            list.add_formers(former_students(ledger_, list.students));
        }
        for (Student& student : list.students) {
            student.identities = identities_of(student, list.platform);
        }
        return list;
    }

    std::vector<EarlierSolution> earlier_terms() {
        return read_earlier_terms(assignment_, options_->earlier,
                                  {folder_.root(), fs::canonical(options_->submissions)},
                                  scratch_.path(), list_.warnings);
    }

    /// A group is checked as one.
    std::set<const Student*> chosen_students() {
        std::set<const Student*> chosen;
        for (const std::string& id : options_->only) {
            const std::vector<Student*> members = list_.members(id);
            for (const Student* one :
                 list_.partners(members.empty() ? list_.at(id) : *members[0])) {
                chosen.insert(one);
            }
        }
        return chosen;
    }

    void read_staff_files() {
        if (options_->practice) {
            return;
        }
        give_awards(read_awards(folder_.points(), rules_.terms.rubric), list_);
        list_.add_extensions(rules_.terms);
        if (!options_->times.empty()) {
            const Roster times(options_->times);
            if (!times.has_times() || !rules_.terms.due) {
                throw InputError(
                    fmt::format("--times needs a column 'submitted' in {}, and `due` "
                                "under [assignments.{}] in course.toml.",
                                options_->times, assignment_.name));
            }
            list_.add_times(times, settings_.time_zone);
        }
        if (roster_) {
            const Roster& roster = *roster_;
            read_roster_times(roster);
            find_column(roster);
        }
        list_.measure_delays(rules_.terms, settings_);
    }

    void read_roster_times(const Roster& roster) {
        try {
            if (rules_.terms.due) {
                list_.add_times(roster, settings_.time_zone);
            }
        } catch (const InputError& error) {
            if (rules_.late) {
                throw;
            }
            list_.warnings.emplace_back(error.what());  // No mark depends on it.
        }
    }

    void find_column(const Roster& roster) {
        column_ =
            roster.find_column(options_->column.empty() ? rules_.terms.column : options_->column,
                               {assignment_.name, assignment_.title});
        if (!column_ && roster.platform() != Platform::folders) {
            list_.warnings.emplace_back(
                roster.platform() == Platform::canvas
                    ? "The gradebook was not filled in, since no single column is named "
                      "after this assignment. Run this again with --column HEADING."
                    : "The worksheet was not filled in, since it is marked on a scale. Set "
                      "the assignment to be graded in points, and download it again.");
        }
    }

    void take_in_everyone() {
        std::vector<Student>& students = list_.students;
        for_each_index(students.size(), checks_.task.jobs_at_once(), [&](std::size_t index) {
            throw_if_interrupted();
            progress(fmt::format("reading submission {} of {}", index + 1, students.size()));
            take_in_student(students[index]);
        });
    }

    void take_in_student(Student& student) const {
        if (student.is_carried_over) {
            return;
        }
        const fs::path home = folder_.students() / student.id();
        fs::remove_all(home / "submission");
        fs::remove_all(home / "documents");
        if (!student.handed_in()) {
            student.problem = "Nothing was handed in.";
            return;
        }
        HandIn hand_in = student.hand_in;
        if (!student.replacement.empty()) {
            hand_in = {};
            hand_in.pieces.push_back({student.replacement, ""});
            hand_in.remarks.emplace_back("The files in replacements/ were graded.",
                                         FlagKind::hand_in);
        }
        const TemporaryDirectory scratch(scratch_.path());
        const Intake intake = take_in(assignment_, hand_in, scratch.path());
        student.status = intake.status;
        student.problem = intake.problem;
        student.flags.insert(student.flags.end(), intake.remarks.begin(), intake.remarks.end());
        for (const fs::path& document : intake.documents) {
            fs::path name = document.filename();
            for (int copy = 2; fs::exists(home / "documents" / name); ++copy) {
                name = fmt::format("{}{}", copy, document.extension().string());
            }
            write_files({{name, read_file(document)}}, home / "documents");
        }
        if (intake.submission) {
            student.label = intake.submission->label;
            student.sha256 = folder_.keep(*intake.submission);
            write_files(intake.submission->files, home / "submission");
        }
    }

    void weigh_everyones_lateness(std::vector<Student>& students, bool as_regraded) const {
        const LateBank bank(settings_, assignment_.name, folder_, options_->bank_from, students);
        for (Student& student : students) {
            std::optional<Lateness> fresh;
            if (student.hand_in.delay && student.handed_in()) {
                fresh = weigh_lateness(*student.hand_in.delay, rules_.late.value_or(LatePolicy()),
                                       bank.balance_of(student));
            }
            const Entry* const entry = ledger_.find(student.id());
            carry_over_lateness(entry, fresh, as_regraded, student);
            if (rules_.late && fresh) {
                carry_over_time(entry, student);
            }
        }
    }

    /// Takes `regraded` for the class if the instructor accepts, and has seen, what that does.
    /// Otherwise writes that down, and returns it for the summary.
    std::optional<std::string> regrade(std::vector<Student> regraded) {
        Rules rules = rules_;
        rules.automatic_maximum = checks_.maximum;
        const std::vector<Move> moves =
            moves_between(entries_of(list_.students, rules_, folder_),
                          entries_of(regraded, rules, folder_), folder_);
        const std::string table = moves_table(moves);
        const bool was_seen =
            fs::exists(folder_.regrade()) && read_file(folder_.regrade()) == table;
        if (options_->accept && (was_seen || moves.empty())) {
            list_.students = std::move(regraded);
            rules_ = rules;
            return std::nullopt;
        }
        update_file(folder_.regrade(), table);
        return moves.empty()
                   ? "A regrade would move no mark. With --accept, its reports replace the old.\n"
                   : summary_of(moves, "A regrade would move these marks", "regrade.csv") +
                         "None has moved. To give the new marks, run this again with --accept.\n";
    }

    /// Writes all that goes back, and returns the summary.
    std::string return_marks() {
        resemblances_.flag(list_.students, folder_);
        std::vector<Move> moves;
        const Overview overview =
            publish(list_, assignment_, rules_, checks_.task.backend, folder_, resemblances_,
                    [&](std::vector<Entry> now) {
                        if (!rules_.practice) {
                            moves = moves_between(ledger_.entries(), now, folder_);
                            ledger_.record(std::move(now), rules_.automatic_maximum,
                                           log_rows(moves), folder_);
                        }
                    });
        if (std::ranges::any_of(moves, &Move::changes_late_days)) {
            list_.warnings.emplace_back(
                "The late days spent here have changed. If later assignments have marks, grade "
                "them again, in the order of their deadlines.");
        }
        const std::string gradebook = write_gradebook(overview);
        update_file(
            folder_.class_page(),
            overview.to_page(settings_.name.empty() ? assignment_.name
                                                    : settings_.name + ": " + assignment_.name,
                             list_.warnings, resemblances_.to_markup()));
        return fmt::format(
            "{}{}{}Wrote grades.csv, class.html, {}students/ and similarity/ in {}\n{}",
            summary_of(list_, overview, checks_.task.jobs.size()),
            summary_of(moves, "Marks that have moved", "changes.csv"),
            rules_.practice ? "" : write_marking_sheets(list_, rules_.terms, folder_),
            fs::exists(folder_.feedback()) ? "feedback.zip, " : "", options_->out, gradebook);
    }

    [[noreturn]] void refuse_other_maximum() const {
        throw InputError(fmt::format(
            "nothing can be checked for this folder, whose automatic marks are out of {:g}: a "
            "check now would be out of {:g}, {} speed. Go back to the earlier points, machine or "
            "options (see --forget), or see with --regrade what the change does to the class.",
            rules_.automatic_maximum, checks_.maximum, checks_.task.timed ? "with" : "without"));
    }

    /// Returns a line for the summary.
    [[nodiscard]] std::string write_gradebook(const Overview& overview) const {
        if (!roster_ || !column_) {
            // One from an earlier run may hold other marks.
            if (std::error_code absent;
                !fs::equivalent(options_->roster, folder_.gradebook(), absent)) {
                fs::remove(folder_.gradebook());
            }
            return "";
        }
        update_file(folder_.gradebook(), filled_gradebook(*roster_, *column_, overview));
        const double maximum = column_->maximum.value_or(0);
        return fmt::format(
            "gradebook.csv is your file with the marks under '{}'{}.\n", one_line(column_->heading),
            maximum <= 0 ? ", unscaled, since the file gives no maximum"
            : maximum == rules_.maximum()
                ? ""
                : fmt::format(", scaled from {:g} to {:g}", rules_.maximum(), maximum));
    }

    const Assignment& assignment_;
    CourseSettings settings_;
    GradingFolder folder_;
    FileLock lock_;
    RunOptions options_;
    Ledger ledger_;
    std::optional<Roster> roster_;
    TemporaryDirectory scratch_;
    ClassList list_;
    Resemblances resemblances_;
    PlannedChecks checks_;
    Rules rules_;
    std::optional<MarkColumn> column_;
};

}  // namespace

bool grade(const Course& course, const Assignment& assignment, const GradeOptions& options) {
    progress("reading the submissions");
    try {
        return Grading(course, assignment, options).run();
    } catch (const InputError&) {
        throw;
    } catch (const std::runtime_error& error) {
        throw MachineError(error.what() + after_failure);
    }
}

}  // namespace strand::classroom
