/// \file
/// The commands of `strand`.
#pragma once

#include "grader/apps/cli/command_line.hpp"

namespace strand::cli {

// What it takes to solve an assignment.
void add_list(CommandLine& line);
void add_doctor(CommandLine& line);
void add_check(CommandLine& line);
void add_watch(CommandLine& line);
void add_hint(CommandLine& line);
void add_prepare(CommandLine& line);
void add_run(CommandLine& line);
void add_bench(CommandLine& line);
void add_submit(CommandLine& line);
void add_sim(CommandLine& line);
void add_overview(CommandLine& line);

/// What it takes to write, hand out and grade one. Where that is not built, as in a student's
/// bundle, each of these commands says how to get it.
void add_instructor_commands(CommandLine& line);
void add_init(CommandLine& line);
void add_new(CommandLine& line);
void add_verify(CommandLine& line);
void add_release(CommandLine& line);
void add_docs(CommandLine& line);
void add_grade(CommandLine& line);
void add_export(CommandLine& line);
void add_autograde(CommandLine& line);
void add_skeleton(CommandLine& line);
void add_handout(CommandLine& line);

}  // namespace strand::cli
