#include "grader/apps/classroom/grade.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "grader/apps/classroom/dispatch.hpp"
#include "grader/apps/classroom/publish.hpp"
#include "grader/core/check/timing.hpp"
#include "grader/core/report/terminal.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/parallel.hpp"
#include "grader/support/progress.hpp"
#include "grader/support/sha256.hpp"

namespace strand::classroom {
namespace {

constexpr std::size_t most_lines_of_a_kind = 20;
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

/// One run of `strand grade`, in the order of its steps.
class Grading {
public:
    Grading(const Course& course, const Assignment& assignment, const GradeOptions& options)
        : assignment_(assignment),
          options_(options),
          settings_(course.settings()),
          slurm_(read_slurm_settings(settings_.slurm)),
          roster_(options.roster.empty() ? std::nullopt : std::optional<Roster>(options.roster)),
          folder_(options.out),
          lock_(claim_apart(folder_, options.submissions, assignment)),
          scratch_(folder_.scratch()),
          list_(read_download(options.submissions, scratch_.path() / "download"),
                roster_ ? &*roster_ : nullptr) {
        plan(course);
        read_staff_files();
    }

    bool run() {
        std::set<const Student*> chosen;
        for (const std::string& id : options_.only) {
            chosen.insert(&list_.at(id));
        }
        take_in_everyone();
        choose_jobs(chosen);
        if (options_.slurm) {
            perform_on_slurm(task_, slurm_);
        } else if (!options_.gpus.empty()) {
            perform_on_gpus(task_, options_.gpus);
        } else {
            perform(task_);
        }
        const Overview overview = publish(list_, assignment_, rules_, task_.backend, folder_);
        const std::string gradebook = write_gradebook(overview);
        update_file(
            folder_.class_page(),
            overview.to_page(settings_.name.empty() ? assignment_.name
                                                    : settings_.name + ": " + assignment_.name,
                             list_.warnings));
        print_summary(overview, gradebook);
        return std::ranges::all_of(
            task_.jobs, [&](const Job& job) { return fs::exists(folder_.result_file(job.key)); });
    }

private:
    /// This machine's plan, or as much as is known of that of the machines that will check.
    [[nodiscard]] Plan plan_of_checks() const {
        const bool needs_gpu = assignment_.extension() == ".cu";
        if (!options_.gpus.empty() && (!needs_gpu || options_.backend == "sim")) {
            throw InputError("--gpus is of no use to this run, which needs no GPU. Leave it out.");
        }
        if (!options_.slurm && options_.gpus.empty()) {
            return make_plan(assignment_, options_.backend);
        }
        const bool has_gpus = !options_.gpus.empty() || !slurm_.gpus.empty();
        if (needs_gpu && options_.backend != "gpu" && (options_.backend == "sim" || !has_gpus)) {
            return make_plan(assignment_, "sim", false);
        }
        // What a login node lacks, the cluster's nodes may have.
        Plan plan;
        plan.backend = needs_gpu ? "gpu" : "cpu";
        return plan;
    }

    /// Decides once how everyone is checked, and out of how many marks.
    void plan(const Course& course) {
        const fs::path submissions = fs::canonical(options_.submissions);
        task_.course = course.root();
        task_.assignment = assignment_.name;
        task_.folder = folder_.root();
        task_.hidden = {folder_.root(),
                        fs::is_directory(submissions) ? submissions : submissions.parent_path()};
        if (!options_.practice) {
            task_.secret = course.secret().value_or(folder_.own_seed());
        }
        const Plan checks = plan_of_checks();
        task_.backend = checks.backend;
        list_.warnings += checks.notes;
        task_.allows_no_isolation = options_.allow_no_isolation;
        task_.threads = options_.jobs;

        const std::optional<std::string> obstacle = obstacle_to_timing(assignment_, checks);
        task_.timed = !options_.no_timing && !obstacle;
        task_.recipe = recipe_for(assignment_, task_);
        if (!task_.timed && !options_.no_timing && !assignment_.timed.empty()) {
            list_.warnings.emplace_back(
                fmt::format("Speed was not measured, since {}.", obstacle.value_or("")));
        }
        slurm_.exclusive = slurm_.exclusive.value_or(task_.timed);
        slurm_.gpus = task_.backend != "gpu" ? "" : slurm_.gpus.empty() ? "1" : slurm_.gpus;

        rules_.automatic_maximum =
            assignment_.correctness_points() + (task_.timed ? assignment_.speed.points : 0);
        rules_.terms = settings_.terms[assignment_.name];
        rules_.late = settings_.late;
        rules_.practice = options_.practice;
    }

    void read_staff_files() {
        list_.add_replacements(folder_.replacements());
        if (options_.practice) {
            return;
        }
        list_.add_awards(read_awards(folder_.points()));
        list_.add_extensions(rules_.terms);
        if (!options_.times.empty()) {
            const Roster times(options_.times);
            if (!times.has_times() || !rules_.terms.due) {
                throw InputError(
                    fmt::format("--times needs a column 'submitted' in {}, and `due` "
                                "under [assignments.{}] in course.toml.",
                                options_.times, assignment_.name));
            }
            list_.add_times(times, settings_.time_zone);
        }
        if (roster_) {
            read_roster_times(*roster_);
            find_column(*roster_);
        }
        const auto timeless = std::ranges::count_if(list_.students, [](const Student& student) {
            return student.handed_in() && !student.submitted;
        });
        if (rules_.late && rules_.terms.due && timeless > 0) {
            list_.warnings.emplace_back(
                fmt::format("The late policy was not applied to {} whose time of submission is not "
                            "known. Give the times with --times.",
                            counted(timeless, "student")));
        }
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
            roster.find_column(options_.column.empty() ? rules_.terms.column : options_.column,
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
        for_each_index(students.size(), task_.jobs_at_once(), [&](std::size_t index) {
            throw_if_interrupted();
            progress(fmt::format("reading submission {} of {}", index + 1, students.size()));
            take_in_student(students[index]);
        });
    }

    void take_in_student(Student& student) const {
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
            hand_in.remarks.emplace_back("The files in replacements/ were graded.");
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

    /// Equal solutions share a result, until --only gives a student one of their own.
    void choose_jobs(const std::set<const Student*>& chosen) {
        std::set<std::string> seen;
        for (Student& student : list_.students) {
            if (student.sha256.empty()) {
                continue;
            }
            const std::string shared = sha256(task_.recipe + student.sha256);
            const std::string own = sha256(shared + student.id());
            const bool is_chosen = chosen.contains(&student);
            student.result_key = is_chosen || fs::exists(folder_.result_file(own)) ? own : shared;
            if (is_chosen) {
                fs::remove(folder_.result_file(own));
            }
            if ((chosen.empty() || is_chosen) && seen.insert(student.result_key).second &&
                !is_settled(folder_.result(student.result_key))) {
                task_.jobs.push_back({student.result_key, student.sha256, student.id()});
            }
        }
    }

    /// Returns a line for the summary.
    [[nodiscard]] std::string write_gradebook(const Overview& overview) const {
        if (!roster_ || !column_) {
            // One from an earlier run may hold other marks.
            if (std::error_code absent;
                !fs::equivalent(options_.roster, folder_.gradebook(), absent)) {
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

    void print_summary(const Overview& overview, const std::string& gradebook) const {
        std::vector<std::string> missing;
        std::vector<std::string> looks;
        std::size_t open = 0;
        for (const Standing& standing : overview.standings) {
            const Student& student = *standing.student;
            open += standing.mark.score || rules_.practice ? 0 : 1;
            if (!student.handed_in()) {
                missing.push_back(student.id());
            } else if (!standing.flags.empty()) {
                looks.push_back(
                    fmt::format("{}: {}", student.id(), fmt::join(standing.flags, " ")));
            }
        }
        std::string text = fmt::format("{}\nChecked now: {}.\n", overview.summary(),
                                       counted(task_.jobs.size(), "distinct solution"));
        for (const auto& [title, ids] :
             {std::pair{"Missing", missing}, {"Unknown", list_.unknown}}) {
            text += ids.empty()
                        ? ""
                        : one_line(fmt::format("{}: {}", title, fmt::join(ids, ", "))) + "\n";
        }
        text += some_lines("Worth a look", looks) + some_lines("Warnings", list_.warnings);
        if (open > 0) {
            text += fmt::format("Open: {}. docs/instructors/grading.md says how to close them.\n",
                                counted(open, "mark"));
        }
        Terminal(STDOUT_FILENO)
            .print(fmt::format("{}Wrote grades.csv, class.html, {}students/ and "
                               "similarity/ in {}\n{}",
                               text, fs::exists(folder_.feedback()) ? "feedback.zip, " : "",
                               options_.out, gradebook));
    }

    static std::string some_lines(std::string_view title, const std::vector<std::string>& lines) {
        std::string text = lines.empty() ? "" : fmt::format("{}:\n", title);
        for (std::size_t i = 0; i < std::min(lines.size(), most_lines_of_a_kind); ++i) {
            text += fmt::format("  {}\n", one_line(lines[i]));
        }
        if (lines.size() > most_lines_of_a_kind) {
            text +=
                fmt::format("  and {} more in class.html\n", lines.size() - most_lines_of_a_kind);
        }
        return text;
    }

    const Assignment& assignment_;
    const GradeOptions& options_;
    CourseSettings settings_;
    SlurmSettings slurm_;
    std::optional<Roster> roster_;
    GradingFolder folder_;
    FileLock lock_;
    TemporaryDirectory scratch_;
    ClassList list_;
    Task task_;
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
