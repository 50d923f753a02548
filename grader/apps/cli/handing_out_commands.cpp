// `strand init`, `release`, `docs` and `export`: the course, in the forms in which others get it.
// `strand autograde` is what an export runs.
#include <algorithm>

#include "grader/apps/cli/commands.hpp"
#include "grader/apps/platforms/platforms.hpp"
#include "grader/apps/release/package.hpp"
#include "grader/apps/release/release.hpp"
#include "grader/apps/site/site.hpp"

namespace strand::cli {
namespace {

struct InitRequest {
    std::string output;
    std::vector<std::string> assignments;
    std::string source_course;
    bool empty = false;
};

struct ReleaseRequest : BundleOptions {
    std::vector<std::string> assignments;
    std::string output;
};

struct PlatformRequest : platforms::PlatformOptions {
    std::string assignment;
    std::string folder;
    std::string output;

    /// What both commands take.
    void declare(CLI::App& command) {
        command.add_option("PLATFORM", platform, "The course platform")
            ->check(CLI::IsMember({"gradescope", "prairielearn"}))
            ->required();
        add_name(command, assignment)->required();
        add_value(command, "--memory MIB", memory_mib, "The platform's memory limit")
            ->check(CLI::Range(256, 1 << 20));
    }
};

int init_command(const InitRequest& request) {
    if (request.output.empty()) {
        throw InputError("the folder's name is empty. Give one, as in `strand init course`.");
    }
    const Course source = request.source_course.empty()
                              ? Course::own(technologies())
                              : Course(request.source_course, technologies());
    const std::vector<Assignment> assignments =
        request.empty ? std::vector<Assignment>() : source.assignments(request.assignments);
    const std::size_t added = lay_out_course(source, assignments, request.output);

    const bool has_answers = std::ranges::any_of(
        assignments, [](const Assignment& one) { return one.has_rung("baseline"); });
    Terminal().print("added {} to {}: {}{}\n", counted(added, "file"), request.output,
                     counted(assignments.size(), "assignment"),
                     has_answers ? " with references, so keep it from students" : "");
    Terminal().print("In that folder, start with `{}`.\n",
                     assignments.empty() ? "strand new NAME"
                                         : "make -C skeletons/" + assignments[0].name + " check");
    return 0;
}

int release_command(const ReleaseRequest& request) {
    const Course course = this_course();
    const std::vector<Assignment> assignments = course.assignments(request.assignments);
    const bool is_archive = request.output.ends_with(".zip") || request.output.ends_with(".tar.gz");
    is_archive ? require_place_for_zip(request.output) : require_place_for_folder(request.output);

    const Bundle bundle = make_bundle(course, assignments, request);
    is_archive ? zip_package(under("strand", without_solutions(bundle.files)), request.output)
               : write_package(bundle.files, request.output);
    print_warnings(bundle.warnings);
    Terminal().print("wrote {}: {}, {}\n", request.output,
                     counted(assignments.size(), "assignment"),
                     counted(bundle.files.size(), "file"));
    Terminal().print("Students who have a copy take it in with `make update BUNDLE=...`.{}\n",
                     is_archive ? ""
                                : "\nA folder has fresh solution files, so they must not copy it "
                                  "over theirs. A .zip from --out has none.");
    return 0;
}

int docs_command(const site::SiteOptions& options) {
    print_warnings(site::build_site(this_course(), options));
    Terminal().print("Open {} in a browser.\n", (options.out / "index.html").string());
    return 0;
}

int export_command(const PlatformRequest& request) {
    const Course course = this_course();
    const Assignment assignment = course.assignment(request.assignment);
    require_place_for_zip(request.output);
    const Bundle package = platforms::make_autograder(course, assignment, request);
    zip_package(package.files, request.output);

    print_warnings(package.warnings);
    Terminal().print(
        "wrote {}\n{}\nIt marks correctness, out of {:g}. docs/instructors/platforms.md has the "
        "steps.\n",
        request.output,
        request.is_gradescope()
            ? "Upload it under Configure Autograder, and give it to no student."
            : "Build and publish the Docker image in its image/ folder, and copy "
              "its questions/ into your course.",
        assignment.correctness_points());
    return 0;
}

int autograde_command(const PlatformRequest& request) {
    const Course course = this_course();
    const platforms::Results results =
        platforms::autograde(course.assignment(request.assignment), course.secret(), request,
                             request.folder, request.output);
    Terminal().print(results.log);
    return results.has_mark ? 0 : machine_failed;
}

}  // namespace

void add_init(CommandLine& line) {
    auto [init, request] =
        line.add("init", init_command, "Lay out a course folder to work in", "course");
    init.add_option("DIR", request.output, "A new folder, or a course to add to")->required();
    init.add_option("NAME", request.assignments, "The assignments; by default all");
    add_value(init, "--from DIR", request.source_course, "Copy this course or bundle instead");
    init.add_flag("--empty", request.empty, "Copy no assignment")->excludes("NAME");
}

void add_release(CommandLine& line) {
    auto [release, request] =
        line.add("release", release_command, "Make the students' bundle, with no answers in it",
                 "--out ../handout");
    release.add_option("NAME", request.assignments, "The assignments; by default all");
    add_value(release, "--out DIR", request.output, "A new folder, or a .zip or .tar.gz file")
        ->required();
    release.add_flag("--prebuilt", request.prebuilt, "Include each target rung as a program");
    release.add_flag("--no-timing", request.no_timing, "Record no expected speed-ups");
    add_allowed_quotes(release, request.allowed_quotes);
}

void add_docs(CommandLine& line) {
    auto [docs, options] =
        line.add("docs", docs_command, "Build the handouts, manual and API as a site",
                 "--student --out ../site");
    add_value(docs, "--out DIR", options.out, "A new folder, or an earlier site")->required();
    docs.add_flag("--student", options.for_students, "Hold only what a bundle does");
    add_allowed_quotes(docs, options.allowed_quotes);
}

void add_export(CommandLine& line) {
    auto [command, request] =
        line.add("export", export_command, "Make a course platform's autograder",
                 "gradescope NAME --out autograder.zip");
    request.declare(command);
    add_value(command, "--out FILE", request.output, "The zip file to write")->required();
    command.add_option("--seconds", request.seconds, "The platform's time limit; by default 600")
        ->check(CLI::Range(4, 2400));
    command.add_option("--image", request.image, "The name of PrairieLearn's Docker image");
    add_allowed_quotes(command, request.allowed_quotes);
}

void add_autograde(CommandLine& line) {
    auto [command, request] =
        line.add("autograde", autograde_command, "Mark one hand-in, as an exported autograder does",
                 "gradescope NAME submission --memory 768 --out results.json");
    request.declare(command);
    command.get_option("--memory")->required();
    command.add_option("FOLDER", request.folder, "What the student handed in")->required();
    add_value(command, "--out FILE", request.output, "The platform's results file")->required();
}

}  // namespace strand::cli
