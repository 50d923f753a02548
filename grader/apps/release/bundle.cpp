// The student bundle.
#include <fmt/format.h>

#include <algorithm>

#include "grader/apps/release/release.hpp"
#include "grader/core/course/check_settings.hpp"
#include "grader/support/errors.hpp"
#include "grader/support/progress.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand {
namespace {

constexpr std::string_view readme_template = R"(# {course}: your assignments

Each assignment has a handout to read and one file to edit. The grader that marks your work is
here too. It runs on Linux, and needs no GPU.

```sh
cd skeletons/{first}
make check                   # build what is needed, then check your solution and mark it
make watch                   # check again whenever you save; Ctrl-C stops
make check CASE={case:<12} # run one case or stage alone
make hint                    # one more hint for the stage that fails
make bench                   # measure it
make submit                  # check it, and pack it with your write-up for handing in
```

The first `make` takes a minute or two, and offers to install what your machine lacks.
[Windows, a Mac, a cluster or a notebook](docs/students/your-machine.md) has the steps for those. `make` also
leaves two files in the skeleton's folder: `./strand`, the grader, which handouts tell you to run
there, and `compile_commands.json`, for [your editor](docs/students/README.md#your-editor).

In this folder, `make check` checks all your solutions; each fails until you have done its TODOs.
`make docs` builds the handouts, the manual and the API as a site.

| Handout | Your file | About |
|---|---|---|
{rows}
Save your write-up beside your solution, as `writeup.md` or `writeup.pdf`. Your own headers go there
too. Changes to any other file are not handed in.

Marking uses the same cases as `make check`, and hidden ones of the same kinds with other data. Speed
is marked on the course's machine, so the speed marks that you see are a guide. `./strand doctor`
says what your machine can run, and `./strand --help` lists all commands.

| Page | Topic |
|---|---|
| [students](docs/students/README.md) | watching, hints, single cases, the debugger, your editor |
| [installing](docs/students/installing.md) | packages, and conda if you are not root |
| [input-files](docs/students/input-files.md) | running on your own files |
| [marking](docs/students/marking.md) | how correctness and speed become marks |
| [reports](docs/students/reports.md) | verdicts, and the page with plots |
| [simulator](docs/students/simulator.md) | what CUDA it runs, and where it differs from a GPU |
)";

std::string readme_for(const std::string& course, const std::vector<Assignment>& assignments) {
    const std::string heading = course.empty() ? "Strand" : course;
    std::string rows;
    for (const Assignment& assignment : assignments) {
        rows += fmt::format(
            "| [{0}](assignments/{1}/README.md) | `skeletons/{1}/solution{2}` | {3} |\n",
            assignment.title, assignment.name, assignment.extension(), assignment.summary);
    }
    return fmt::format(
        readme_template, fmt::arg("course", heading), fmt::arg("first", assignments.at(0).name),
        fmt::arg("case", assignments.at(0).cases.at(0).name), fmt::arg("rows", rows));
}

void refuse_leaks(const Course& course, const FileSet& files,
                  const std::vector<std::string>& allowed_quotes) {
    progress("looking for answers in the bundle");
    std::string places;
    for (const Leak& leak : find_leaks(course, files)) {
        const bool is_meant = std::ranges::any_of(allowed_quotes, [&](const fs::path& allowed) {
            return allowed.lexically_normal() == leak.file ||
                   fs::weakly_canonical(allowed) == course.root() / leak.file;
        });
        if (!is_meant) {
            places += fmt::format("  {}:{} {}\n", leak.file.string(), leak.line, leak.what);
        }
    }
    if (!places.empty()) {
        throw InputError(fmt::format(
            "nothing can be handed out, since students would get answers:\n{}Rewrite these "
            "places. For a file that quotes on purpose, add --allow-quote FILE.",
            places));
    }
}

}  // namespace

FileSet files_for_students(const Course& course, const std::vector<Assignment>& assignments,
                           const std::vector<std::string>& allowed_quotes) {
    if (assignments.empty()) {
        throw InputError(
            "this course has no assignments to hand out. Start one with `strand new`.");
    }
    for (const Assignment& assignment : assignments) {
        if (!assignment.has_rung("baseline")) {
            throw InputError(fmt::format(
                "{} is missing, and the skeleton is made from it. Run this in the instructor's "
                "copy of the course.",
                assignment.rung("baseline").string()));
        }
    }
    FileSet files = allowed_files(course, assignments);
    files["README.md"] = readme_for(course.settings().name, assignments);
    if (const auto settings = public_course_settings(course.root(), technologies())) {
        files["course.toml"] = *settings;
    }
    refuse_leaks(course, files, allowed_quotes);
    return files;
}

Bundle make_bundle(const Course& course, const std::vector<Assignment>& assignments,
                   const BundleOptions& options) {
    Bundle bundle = {files_for_students(course, assignments, options.allowed_quotes), {}};
    for (const Assignment& assignment : assignments) {
        record_target(assignment, options, bundle);
    }
    return bundle;
}

}  // namespace strand
