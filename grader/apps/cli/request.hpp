/// \file
/// The command line, parsed, and the commands that act on it. Each returns the exit status.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/apps/classroom/grade_options.hpp"

namespace strand::cli {

inline constexpr int bad_usage = 2;
inline constexpr int machine_failed = 3;

struct Request {
    std::string assignment;
    std::string solution;
    std::string reference;
    std::string stage;
    std::string backend = "auto";
    std::vector<std::string> inputs;
    std::vector<std::string> settings;
    std::vector<std::string> only;
    std::vector<std::string> rungs;
    std::vector<std::string> peers;
    std::vector<std::string> arguments;  ///< All that followed the program's name.
    std::vector<std::string> write_up;
    std::vector<std::string> assignments;
    std::vector<std::string> allowed_quotes;
    std::vector<std::string> program_arguments;
    std::optional<int> workers;
    std::string output;
    std::string json;
    std::string html;
    std::string replay;
    std::string hostfile;
    std::string launcher;
    std::string platform;
    std::string image;
    std::string kind = "threads";
    std::string source_course;
    int seconds = 600;
    int memory_mib = 0;
    classroom::GradeOptions grade;
    bool serial = false;
    bool empty = false;
    bool no_timing = false;
    bool gdb = false;
    bool student_edition = false;
    bool prebuilt = false;
    bool nvcc = false;
    bool full = false;
    bool misbehaving = false;
};

/// Parses the arguments of main(), and runs the command that they name.
int execute(int count, char** arguments);

int list_command(const Request& request);
int doctor_command(const Request& request);
int check_command(const Request& request);
int watch_command(const Request& request);
int hint_command(const Request& request);
int prepare_command(const Request& request);
int docs_command(const Request& request);
int overview_command(const Request& request);
int run_command(const Request& request);
int bench_command(const Request& request);
int submit_command(const Request& request);
int release_command(const Request& request);
int export_command(const Request& request);
int autograde_command(const Request& request);
int grade_command(const Request& request);
int grade_task_command(const Request& request);
int verify_command(const Request& request);
int new_command(const Request& request);
int init_command(const Request& request);
int skeleton_command(const Request& request);
int handout_command(const Request& request);
int sim_command(const Request& request);

}  // namespace strand::cli
