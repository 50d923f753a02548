// The student bundle.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>

#include "grader/apps/release/bundle_record.hpp"
#include "grader/apps/release/release.hpp"
#include "grader/apps/release/student_copy.hpp"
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
make update BUNDLE=FILE      # take in a corrected or later bundle; your work stays
```

If your course has [a server](docs/students/server.md), run `make login` once. `make check REMOTE=1` then
gives you the report of the machine that marks, speed included, and `make submit REMOTE=1` hands in.

The first `make` takes a minute or two, and offers to install what your machine lacks.
[Windows, a Mac, a cluster or a notebook](docs/students/your-machine.md) has the steps for those. `make` also
puts your solution file in the skeleton's folder, if it is not there yet. Beside it go `./strand`, the
grader, which handouts tell you to run there, and `compile_commands.json`, for
[your editor](docs/students/README.md#your-editor).

In this folder, `make check` checks all your solutions; each fails until you have done its TODOs.
`make docs` builds the handouts, the manual and the API as a site.

{handouts}
Save your write-up beside your solution, as `writeup.md` or `writeup.pdf`. Your own headers go there
too. Changes to any other file are not handed in.

Marking uses the same cases as `make check`, and hidden ones of the same kinds with other data. Speed
is marked on the course's machine, so the speed marks that you see are a guide. `./strand doctor`
says what your machine can run, and `./strand --help` lists all commands.

{pages})";

std::string readme_for(const Course& course, const std::vector<Assignment>& assignments) {
    const std::string name = course.settings().name;
    const std::string heading = name.empty() ? "Strand" : name;
    const Index index = index_of(course, assignments);
    return fmt::format(readme_template, fmt::arg("course", heading),
                       fmt::arg("first", assignments.at(0).name),
                       fmt::arg("case", assignments.at(0).cases.at(0).name),
                       fmt::arg("handouts", index.handouts), fmt::arg("pages", index.pages));
}

void refuse_faults(const std::vector<Assignment>& assignments) {
    std::vector<std::string> faults;
    for (const Assignment& assignment : assignments) {
        std::ranges::copy(faults_of(assignment), std::back_inserter(faults));
    }
    if (!faults.empty()) {
        throw InputError(fmt::format("nothing can be handed out until these are mended:\n  {}",
                                     fmt::join(faults, "\n  ")));
    }
}

/// Each file is listed by the assignments that need it, or else by the frame. None lists what is
/// in `skeletons/`, which is the student's.
void add_records(const Course& course, const std::vector<Assignment>& assignments, FileSet& files) {
    const std::int64_t now = std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
    std::map<std::string, std::string> deadlines = deadlines_of(course);
    std::multimap<fs::path, std::string> owners;
    for (const Assignment& assignment : assignments) {
        const FileSet own = assignment_files(assignment);
        for (const auto& [path, contents] : files) {
            if (own.contains(path) || is_within(path, fs::path("targets") / assignment.name)) {
                owners.emplace(path, assignment.name);
            }
        }
    }
    for (const auto& [path, contents] : files) {
        if (!owners.contains(path)) {
            owners.emplace(path, "");
        }
    }
    BundleRecords records;
    for (const auto& [path, part] : owners) {
        if (!is_within(path, "skeletons")) {
            records.try_emplace(part, BundleRecord{now, deadlines[part]})
                .first->second.digests[path] = digest_of(path, files.at(path));
        }
    }
    for (const auto& [part, record] : records) {
        files[record_path(part)] = to_toml(record);
    }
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
    files["README.md"] = readme_for(course, assignments);
    if (const auto settings = public_course_settings(course.root(), technologies())) {
        files["course.toml"] = *settings;
    }
    refuse_leaks(course, files, allowed_quotes);
    return files;
}

Bundle make_bundle(const Course& course, const std::vector<Assignment>& assignments,
                   const BundleOptions& options) {
    Bundle bundle = {files_for_students(course, assignments, options.allowed_quotes), {}};
    refuse_faults(assignments);
    for (const Assignment& assignment : assignments) {
        record_target(assignment, options, bundle);
        const fs::path solution = assignment.skeleton().lexically_relative(course.root());
        bundle.files[skeleton_kept_for(solution)] = bundle.files.at(solution);
    }
    if (const TomlTable server = course.settings().server; server.has("address")) {
        bundle.files[server_record] =
            fmt::format("format = 1\naddress = {:?}\n", server.text("address"));
    }
    add_records(course, assignments, bundle.files);
    return bundle;
}

FileSet without_solutions(FileSet files) {
    std::erase_if(files, [](const auto& file) {
        return is_within(file.first, "skeletons") && file.first.stem() == "solution";
    });
    return files;
}

}  // namespace strand
