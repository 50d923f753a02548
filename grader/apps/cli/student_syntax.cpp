// The commands and options for solving an assignment.
#include "grader/apps/cli/command_line.hpp"

namespace strand::cli {
namespace {

void add_check(CommandLine& line) {
    CLI::App& check = line.add("check", check_command, "Check a solution, time it and mark it",
                               "NAME --solution mine.cpp --no-timing");
    line.add_solution_options(check);
    line.add_report_options(check);
    check.get_option("--set")->needs("--input");
    check.get_option("--workers")->needs("--input");
    check.add_flag("--no-timing", line.request.no_timing, "Check correctness only");
    add_list(check, "--case", line.request.only, "Run only this case or stage");
    check
        .add_option("--replay", line.request.replay, "Run only a case that an earlier check saved")
        ->type_name("FILE")
        ->excludes("--input", "--case");
    check.add_flag("--gdb", line.request.gdb, "Run the saved case under gdb")->needs("--replay");
    check.add_flag("--nvcc", line.request.nvcc, "Without a GPU, also compile with nvcc");
}

void add_student_aids(CommandLine& line) {
    CLI::App& watch = line.add("watch", watch_command, "Check a solution again after every save",
                               "NAME --case tiny");
    CLI::App& hint = line.add("hint", hint_command, "Show one more hint for a stage", "NAME 2");
    for (CLI::App* command : {&watch, &hint}) {
        line.add_name(*command)->required();
        command->add_option("--solution", line.request.solution, "By default the skeleton folder's")
            ->type_name("FILE");
        line.add_backend(*command);
    }
    watch.add_option("--reference", line.request.reference, "A rung of the reference instead")
        ->type_name("RUNG")
        ->excludes("--solution");
    add_list(watch, "--case", line.request.only, "Run only this case or stage");
    hint.add_option("STAGE", line.request.stage,
                    "Its name or TODO number; by default the first that fails");
    line.add_name(line.add("prepare", prepare_command,
                           "Put ./strand and compile_commands.json in a skeleton's folder",
                           "NAME"));
}

void add_run(CommandLine& line) {
    CLI::App& run = line.add("run", run_command, "Run a solution on your own files",
                             "NAME --reference tuned --input reads.fq.gz --output -");
    line.add_solution_options(run);
    line.add_cluster_options(run);
    run.get_option("--input")->required();
    run.add_flag("--serial", line.request.serial, "Run the serial specification instead")
        ->excludes("--solution", "--reference");
    run.add_option("--output", line.request.output, "Where the result goes; - is standard output")
        ->type_name("FILE")
        ->required();
}

void add_bench(CommandLine& line) {
    CLI::App& bench = line.add("bench", bench_command, "Measure a solution beside the rungs",
                               "NAME --rung baseline --json times.json");
    line.add_solution_options(bench);
    line.add_cluster_options(bench);
    line.add_report_options(bench);
    add_list(bench, "--only", line.request.only, "Measure only this workload");
    add_list(bench, "--rung", line.request.rungs, "Compare with only this rung");
    add_list(bench, "--peer", line.request.peers,
             "Also measure this command, or this packaged peer; see docs/benchmarking.md")
        ->type_name("'NAME: COMMAND'");
    bench.add_flag("--full", line.request.full, "Include the workloads that take minutes");
    bench
        .add_option("--out", line.request.output, "Write NAME.json and NAME.html into this folder")
        ->type_name("DIR")
        ->excludes("--json", "--html");
    bench.get_option("NAME")->required(false)->description("The assignment; by default all");
    for (const char* option :
         {"--solution", "--input", "--set", "--only", "--peer", "--json", "--html"}) {
        bench.get_option(option)->needs("NAME");
    }
}

void add_submit(CommandLine& line) {
    CLI::App& submit =
        line.add("submit", submit_command, "Check a solution, and pack it to hand in",
                 "NAME --write-up notes.pdf");
    line.add_name(submit)->required();
    submit.add_option("--solution", line.request.solution, "By default the skeleton folder's")
        ->type_name("FILE");
    add_list(submit, "--write-up", line.request.write_up,
             "By default writeup.* beside the solution")
        ->type_name("FILE");
    submit.add_option("--out", line.request.output, "By default NAME-submission.zip beside it")
        ->type_name("FILE");
    submit.add_flag("--no-timing", line.request.no_timing, "Check correctness only");
    line.add_backend(submit);
}

void add_init(CommandLine& line) {
    CLI::App& init = line.add("init", init_command, "Lay out a course folder to work in", "course");
    init.add_option("DIR", line.request.output, "A new folder, or a course to add to")->required();
    init.add_option("NAME", line.request.assignments, "The assignments; by default all");
    init.add_option("--from", line.request.source_course, "Copy this course or bundle instead")
        ->type_name("DIR");
    init.add_flag("--empty", line.request.empty, "Copy no assignment")->excludes("NAME");
}

void add_sim(CommandLine& line) {
    CLI::App& sim =
        line.add("sim", sim_command, "Run any CUDA program in the simulator", "saxpy.cu -- 1000");
    sim.add_option("FILE", line.request.solution, "A single-file CUDA program")->required();
    sim.add_option("ARGS", line.request.program_arguments, "Its arguments, after --");
    sim.add_option("--json", line.request.json, "Write findings and counts as JSON")
        ->type_name("FILE");
}

void add_overview(CommandLine& line) {
    CLI::App& overview =
        line.add("overview", overview_command, "Check every assignment, and end with one table",
                 "--reference tuned");
    overview.add_option("--reference", line.request.reference,
                        "Check this rung, not the skeletons");
    overview.add_flag("--no-timing", line.request.no_timing, "Check correctness only");
    line.add_backend(overview);
}

}  // namespace

void add_student_commands(CommandLine& line) {
    line.add_name(
        line.add("list", list_command, "List the assignments, or one's marks and cases", "NAME"));
    line.add("doctor", doctor_command, "Say what this machine can run, and how to get the rest",
             "");
    add_check(line);
    add_student_aids(line);
    add_run(line);
    add_bench(line);
    add_submit(line);
    add_init(line);
    add_sim(line);
    add_overview(line);
}

}  // namespace strand::cli
