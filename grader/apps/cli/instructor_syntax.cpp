// The commands and options for writing, handing out and grading an assignment.
#include "grader/apps/cli/command_line.hpp"

namespace strand::cli {
namespace {

void add_new(CommandLine& line) {
    CLI::App& command = line.add("new", new_command, "Start an assignment from a small working one",
                                 "my-lab --uses mpi");
    line.add_name(command)->required();
    command.add_option("--uses", line.request.kind, "What it teaches; by default threads")
        ->transform(CLI::IsMember({"threads", "mpi", "cuda"}, CLI::ignore_case));
}

void add_verify(CommandLine& line) {
    CLI::App& verify = line.add("verify", verify_command,
                                "Test an assignment: skeleton, rungs and known-wrong solutions",
                                "NAME --only wrong/");
    line.add_name(verify);
    line.add_backend(verify);
    add_list(verify, "--only", line.request.only, "Run only the tests with this in their name");
    verify.add_flag("--misbehaving", line.request.misbehaving,
                    "Also try solutions that attack the grader");
    verify.add_flag("--nvcc", line.request.nvcc,
                    "Without a GPU, compile skeleton, target and top rung with nvcc");
}

void add_allowed_quotes(CommandLine& line, CLI::App& command) {
    add_list(command, "--allow-quote", line.request.allowed_quotes,
             "A file that shows part of an answer on purpose")
        ->type_name("FILE");
}

void add_release(CommandLine& line) {
    CLI::App& release =
        line.add("release", release_command, "Make the students' bundle, with no answers in it",
                 "--out ../handout");
    release.add_option("NAME", line.request.assignments, "The assignments; by default all");
    release.add_option("--out", line.request.output, "A new folder, or a .zip or .tar.gz file")
        ->type_name("DIR")
        ->required();
    release.add_flag("--prebuilt", line.request.prebuilt, "Include each target rung as a program");
    release.add_flag("--no-timing", line.request.no_timing, "Record no expected speed-ups");
    add_allowed_quotes(line, release);
}

void add_docs(CommandLine& line) {
    CLI::App& docs = line.add("docs", docs_command, "Build the handouts, manual and API as a site",
                              "--student --out ../site");
    docs.add_option("--out", line.request.output, "A new folder, or an earlier site")
        ->type_name("DIR")
        ->required();
    docs.add_flag("--student", line.request.student_edition, "Hold only what a bundle does");
    add_allowed_quotes(line, docs);
}

void add_grade(CommandLine& line) {
    classroom::GradeOptions& options = line.request.grade;
    CLI::App& grade = line.add("grade", grade_command, "Grade a class, and prepare what goes back",
                               "NAME submissions.zip --out marks --roster gradebook.csv");
    line.add_name(grade)->required();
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
    grade.add_flag("--no-timing", options.no_timing, "Check correctness only");
    grade.add_flag("--practice", options.practice, "Give reports, but no marks");
    grade.add_option("--jobs", options.jobs, "Solutions checked at once; by default one a core")
        ->check(CLI::Range(1, most_workers));
    line.add_backend(grade);
    add_list(grade, "--gpus", options.gpus, "Time on each of these GPUs, as in 0,1")
        ->delimiter(',');
    grade.add_flag("--slurm", options.slurm, "Spread the class over a Slurm cluster")
        ->excludes("--gpus");
    grade.add_flag("--allow-no-isolation", options.allow_no_isolation,
                   "Run the students' code even where no sandbox works");

    CLI::App& task =
        line.add("grade-task", grade_task_command, "A share of `strand grade`", "FILE");
    task.group("")->add_option("FILE", line.request.inputs)->required();
}

void add_platform(CommandLine& line, CLI::App& command) {
    command.add_option("PLATFORM", line.request.platform, "The course platform")
        ->check(CLI::IsMember({"gradescope", "prairielearn"}))
        ->required();
    line.add_name(command)->required();
    command.add_option("--memory", line.request.memory_mib, "The platform's memory limit")
        ->type_name("MIB")
        ->check(CLI::Range(256, 1 << 20));
}

void add_export(CommandLine& line) {
    CLI::App& command = line.add("export", export_command, "Make a course platform's autograder",
                                 "gradescope NAME --out autograder.zip");
    add_platform(line, command);
    command.add_option("--out", line.request.output, "The zip file to write")
        ->type_name("FILE")
        ->required();
    command
        .add_option("--seconds", line.request.seconds, "The platform's time limit; by default 600")
        ->check(CLI::Range(4, 2400));
    command.add_option("--image", line.request.image, "The name of PrairieLearn's Docker image");
    add_allowed_quotes(line, command);
}

void add_autograde(CommandLine& line) {
    CLI::App& command =
        line.add("autograde", autograde_command, "Mark one hand-in, as an exported autograder does",
                 "gradescope NAME submission --memory 768 --out results.json");
    add_platform(line, command);
    command.get_option("--memory")->required();
    command.add_option("FOLDER", line.request.solution, "What the student handed in")->required();
    command.add_option("--out", line.request.output, "The platform's results file")
        ->type_name("FILE")
        ->required();
}

}  // namespace

void add_instructor_commands(CommandLine& line) {
    add_new(line);
    add_verify(line);
    add_release(line);
    add_docs(line);
    add_grade(line);
    add_export(line);
    add_autograde(line);
    line.add_name(
        line.add("skeleton", skeleton_command, "Write a skeleton anew from its baseline", "NAME"));
    line.add_name(line.add("handout", handout_command,
                           "Write a handout's marks anew from assignment.toml", "NAME"));
}

}  // namespace strand::cli
