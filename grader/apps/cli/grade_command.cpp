// `strand grade`, and the command that its further processes run.
#include "grader/apps/classroom/download.hpp"
#include "grader/apps/classroom/grade.hpp"
#include "grader/apps/classroom/task.hpp"
#include "grader/apps/cli/commands.hpp"

namespace strand::cli {
namespace {

struct GradeRequest : classroom::GradeOptions {
    std::string assignment;
};

int grade_command(const GradeRequest& request) {
    const Course course = this_course();
    if (!classroom::grade(course, course.assignment(request.assignment), request)) {
        throw MachineError("some solutions have no result. The same command goes on with them.");
    }
    return 0;
}

int grade_task_command(const std::string& file) {
    classroom::perform_file(file);
    return 0;
}

}  // namespace

void add_grade(CommandLine& line) {
    auto [grade, request] =
        line.add("grade", grade_command, "Grade a class, and prepare what goes back",
                 "NAME submissions.zip --out marks --roster gradebook.csv");
    add_name(grade, request.assignment)->required();
    grade
        .add_option("SUBMISSIONS", request.submissions,
                    "A course platform's download, a server's data folder, or a folder of "
                    "students' folders")
        ->required();
    add_value(grade, "--out DIR", request.out, "Where results go; a rerun resumes there")
        ->required();
    add_value(grade, "--roster FILE", request.roster,
              "A CSV class list; a Canvas gradebook or Moodle worksheet is filled in");
    grade.add_option("--column", request.column, "The assignment's heading in that gradebook");
    add_value(grade, "--groups FILE", request.groups,
              "Who works with whom: a platform's export, or the columns id and group");
    add_value(grade, "--form NAME", request.form, "The form of the download, if Strand cannot tell")
        ->check(CLI::IsMember(classroom::form_names()));
    add_value(grade, "--times FILE", request.times, "A CSV file with the columns id and submitted");
    add_value(grade, "--only ID", request.only, "Check this student anew, and nobody else");
    add_value(grade, "--bank-from DIR", request.bank_from,
              "An earlier assignment's grading folder, for the late days spent there");
    add_value(grade, "--earlier PATH", request.earlier,
              "An earlier term's grading folder or download, to look for copies of");
    add_value(grade, "--forget OPTION", request.forget,
              "Drop an option that --out remembers from an earlier run")
        ->check(CLI::IsMember(classroom::rememberable_options()));
    grade
        .add_flag("--regrade", request.regrade,
                  "Show whose marks today's assignment and Strand would move; changes none")
        ->excludes("--only");
    grade.add_flag("--accept", request.accept, "Give the marks that --regrade has shown")
        ->each([&regrade = request.regrade](const std::string&) { regrade = true; })
        ->excludes("--only");
    add_no_timing(grade, request.no_timing);
    grade.add_flag("--practice", request.practice, "Give reports, but no marks");
    grade
        .add_option("--jobs", request.jobs,
                    "Solutions checked at once; by default one a core and 2 GiB")
        ->check(CLI::Range(1, most_workers));
    add_backend(grade, request.backend);
    add_value(grade, "--gpus TEXT", request.gpus, "Time on each of these GPUs, as in 0,1")
        ->delimiter(',');
    grade.add_flag("--slurm", request.slurm, "Spread the class over a Slurm cluster")
        ->excludes("--gpus");
    grade.add_flag("--allow-no-isolation", request.allow_no_isolation,
                   "Run the students' code even where no sandbox works");

    auto [task, file] =
        line.add("grade-task", grade_task_command, "A share of `strand grade`", "FILE");
    task.group("")->add_option("FILE", file)->required();
}

}  // namespace strand::cli
