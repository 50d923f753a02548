// What the commands ask of the program strand-estimate, which holds the model of a GPU.
#include <fcntl.h>

#include <array>

#include "grader/apps/cli/commands.hpp"
#include "grader/core/check/marks.hpp"
#include "grader/core/report/json.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/progress.hpp"
#include "grader/support/resources.hpp"

namespace strand::cli {

Arguments estimator_for(const std::string& errand, const fs::path& course_root) {
    return {built_helper("strand-estimate", "the model of a GPU"), errand,
            "course=" + course_root.string()};
}

bool can_estimate(const Workshop& workshop) {
    return workshop.plan().backend == "sim" && !workshop.assignment().timed.empty();
}

std::vector<std::string> timed_among(const Assignment& assignment, std::vector<std::string> names) {
    std::erase_if(names, [&](const std::string& name) {
        return std::ranges::count(assignment.timed, name, &TimedCase::name) == 0;
    });
    return names;
}

Estimation::Estimation(const Assignment& assignment, const Submission& submission,
                       const std::vector<std::string>& cases)
    : course_root_(assignment.course_root),
      words_{"assignment=" + assignment.name, "folder=" + folder_.path().string(),
             "main=" + submission.main.string(), submission.is_reference ? "rung=yes" : "rung="} {
    write_files(submission.files, folder_.path() / "files");
    for (const std::string& name : cases) {
        words_.push_back("case=" + name);
    }
    // While the solution compiles for its checks, a second core has nothing else to do.
    if (usable_cores() > 1 && is_helper_ready("strand-estimate")) {
        start();
    }
}

Process& Estimation::start() {
    std::array<int, 2> ends{};
    checked(::pipe2(ends.data(), O_CLOEXEC), "make a pipe");
    const Descriptor waits(ends[0]);
    holds_back_ = Descriptor(ends[1]);
    return process_.emplace(Command{.arguments = estimator_for("solution", course_root_) + words_,
                                    .channel = waits.get()});
}

void Estimation::add_to(Report& report) {
    if (!is_correct(report)) {
        return;
    }
    try {
        Process& process = process_ ? *process_ : start();
        progress("estimating the speed");
        holds_back_ = Descriptor();
        process.wait();
        if (process.status() != 0) {
            throw MachineError(excerpt(trim(process.output())));
        }
        const Report found =
            report_from_json(read_file(folder_.path() / "report.json")).value_or(Report());
        report.estimates = found.estimates;
        report.outlook = found.outlook;
        report.notes.insert(report.notes.begin(), found.notes.begin(), found.notes.end());
    } catch (const MachineError& error) {
        report.notes.push_back(
            std::string("Speed could not be estimated, through no fault of the solution: ") +
            error.what());
    }
}

}  // namespace strand::cli
