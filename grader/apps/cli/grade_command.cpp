// `strand grade`, and the command that its further processes run.
#include "grader/apps/classroom/grade.hpp"
#include "grader/apps/classroom/task.hpp"
#include "grader/apps/cli/commands.hpp"
#include "grader/apps/cli/options.hpp"

namespace strand::cli {
namespace {

struct GradeRequest {
    std::string assignment;
    classroom::GradeOptions options;
};

int grade_command(const GradeRequest& request) {
    const Course course = Course::find(technologies());
    if (!classroom::grade(course, course.assignment(request.assignment), request.options)) {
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
    classroom::GradeOptions& options = request.options;
    add_name(grade, request.assignment)->required();
    grade
        .add_option("SUBMISSIONS", options.submissions,
                    "The download of Canvas or Moodle, or a folder of students' folders")
        ->required();
    grade.add_option("--out", options.out, "Where results go; a rerun resumes there")
        ->type_name("DIR")
        ->required();
    grade
        .add_option("--roster", options.roster,
                    "A CSV class list; a Canvas gradebook or Moodle worksheet is filled in")
        ->type_name("FILE");
    grade.add_option("--column", options.column, "The assignment's heading in that gradebook")
        ->needs("--roster");
    grade.add_option("--times", options.times, "A CSV file with the columns id and submitted")
        ->type_name("FILE");
    add_list(grade, "--only", options.only, "Check this student anew, and nobody else")
        ->type_name("ID");
    add_no_timing(grade, options.no_timing);
    grade.add_flag("--practice", options.practice, "Give reports, but no marks");
    grade
        .add_option("--jobs", options.jobs,
                    "Solutions checked at once; by default one a core and 2 GiB")
        ->check(CLI::Range(1, most_workers));
    add_backend(grade, options.backend);
    add_list(grade, "--gpus", options.gpus, "Time on each of these GPUs, as in 0,1")
        ->delimiter(',');
    grade.add_flag("--slurm", options.slurm, "Spread the class over a Slurm cluster")
        ->excludes("--gpus");
    grade.add_flag("--allow-no-isolation", options.allow_no_isolation,
                   "Run the students' code even where no sandbox works");

    auto [task, file] =
        line.add("grade-task", grade_task_command, "A share of `strand grade`", "FILE");
    task.group("")->add_option("FILE", file)->required();
}

}  // namespace strand::cli
