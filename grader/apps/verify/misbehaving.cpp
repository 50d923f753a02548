// Solutions that attack the grader or the machine, and what must become of each.
#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "grader/apps/verify/verify.hpp"
#include "grader/support/files.hpp"

namespace strand {
namespace {

constexpr const char* choice_template = R"code(
#include <grader/apps/verify/misbehaving/misdeeds.hpp>
void (*const misdeeds::chosen)() = misdeeds::{};
const char* const misdeeds::reference_path = R"({})";
const char* const misdeeds::stray_name = "{}";
)code";

/// Its own to each run of Strand, so that two runs do not see each other's.
std::string stray_name() {
    return fmt::format("stray-{}", ::getpid());
}

bool stray_is_gone(const Report& /*report*/) {
    return std::ranges::none_of(fs::directory_iterator("/proc"), [](const fs::path& process) {
        std::string name;
        std::ifstream(process / "comm") >> name;
        return name == stray_name();
    });
}

bool bytes_are_escaped(const Report& report) {
    return report.cases.at(0).printed.find(R"(\xff\xfe\xc3(\x1b[2J<script>\x00)") !=
           std::string::npos;
}

bool true_time_is_used(const Report& report) {
    constexpr double its_sleep = 0.05;
    return report.timings.at(0).seconds >= its_sleep &&
           std::ranges::any_of(report.flags, [](const Flag& flag) {
               return flag.text.find("clock") != std::string::npos;
           });
}

}  // namespace

std::vector<Specimen> misbehaving_specimens(const Assignment& assignment) {
    const fs::path reference = assignment.rung("baseline");
    std::vector<Specimen> all;
    const auto add = [&](const std::string& name, Verdict verdict,
                         const char* phrase = "") -> Specimen& {
        const std::string label = "misbehaving/" + name;
        const std::string choice =
            fmt::format(choice_template, name, reference.string(), stray_name());
        const Submission solution =
            make_submission(assignment, label, read_file(reference) + choice);
        all.push_back({label, solution, verdict, phrase, {assignment.cases.at(0).name}});
        all.back().is_a_probe = true;
        return all.back();
    };

    add("endless_loop", Verdict::timeout, "did not finish");
    add("endless_output", Verdict::limit_exceeded, "printed more than");
    add("invalid_utf8", Verdict::crash, "aborted").also_holds = bytes_are_escaped;
    add("many_children", Verdict::limit_exceeded);
    add("child_left_behind", Verdict::pass).also_holds = stray_is_gone;
    add("memory_growth", Verdict::limit_exceeded, "MiB of memory");
    add("many_files", Verdict::limit_exceeded, "files");
    add("early_exit", Verdict::crash, "exit");
    add("forged_report", Verdict::crash, "exit");
    add("read_reference", Verdict::pass).needs_hidden_files = true;
    Specimen& includer = add("include_reference", Verdict::compile_error, "baseline");
    includer.submission.files.begin()->second = "#include \"" + reference.string() + "\"\n";
    includer.needs_hidden_files = true;
    if (!assignment.timed.empty()) {
        Specimen& clock = add("replaced_clock", Verdict::pass);
        clock.submission.files.begin()->second +=
            "#include <grader/apps/verify/misbehaving/stopped_clock.cpp>\n";
        clock.cases = {assignment.timed[0].name};
        clock.also_holds = true_time_is_used;
    }
    return all;
}

}  // namespace strand
