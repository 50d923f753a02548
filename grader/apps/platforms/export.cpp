#include "grader/apps/platforms/export.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/apps/platforms/autograde.hpp"
#include "grader/apps/platforms/templates/question.html.hpp"
#include "grader/apps/release/allowlist.hpp"
#include "grader/core/report/markup.hpp"
#include "grader/support/files.hpp"

namespace strand::platforms {
namespace {

constexpr int gradescope_memory_mib = 768;
constexpr int prairielearn_memory_mib = 2048;
constexpr int prairielearn_most_seconds = 600;

std::string settings_script(const Assignment& assignment, const ExportOptions& options) {
    const bool is_gradescope = options.platform == Platform::gradescope;
    const int usual_memory = is_gradescope ? gradescope_memory_mib : prairielearn_memory_mib;
    // The platform's clock also runs while the container starts and while the grader stops.
    const int margin = std::min(30, options.seconds / 4);
    return fmt::format("platform={}\nassignment={:?}\nseconds={}\nmemory_mib={}\n",
                       is_gradescope ? "gradescope" : "prairielearn", assignment.name,
                       options.seconds - margin,
                       options.memory_mib > 0 ? options.memory_mib : usual_memory);
}

void add_under(const fs::path& folder, const FileSet& files, FileSet& package) {
    for (const auto& [path, contents] : files) {
        package[folder / path] = contents;
    }
}

FileSet question_files(const Assignment& assignment, const ExportOptions& options) {
    const std::string image = options.image.empty() ? "strand-" + assignment.name : options.image;
    const Fields fields = {{"summary", assignment.summary},
                           {"name", assignment.name},
                           {"solution", assignment.skeleton().filename().string()}};
    return {{"info.json", question_json(assignment, image, options.seconds)},
            {"question.html", render(embedded::question_html, fields).source()}};
}

}  // namespace

Bundle make_autograder(const Course& course, const Assignment& assignment,
                       const ExportOptions& options) {
    if (options.platform == Platform::prairielearn && options.seconds > prairielearn_most_seconds) {
        throw InputError(fmt::format("PrairieLearn allows {} seconds at most. Lower --seconds.",
                                     prairielearn_most_seconds));
    }
    const Bundle bundle =
        make_bundle(course, {assignment},
                    {.recording = {.timing = false}, .allowed_quotes = options.allowed_quotes});
    const auto from_template = [&](const char* name) {
        return FileSet::value_type(name, read_file(strand_sources(course) / "grader" / "apps" /
                                                   "platforms" / "templates" / name));
    };
    const Report unfinished = unchecked_report("the autograder stopped before any stage was done.");
    FileSet grader = {
        from_template("setup.sh"),
        from_template("grade.sh"),
        {"settings.sh", settings_script(assignment, options)},
        {"unfinished.json", results_json(options.platform, feedback_on(assignment, unfinished))}};
    add_under("course", bundle.files, grader);

    Bundle package = {{}, bundle.warnings};
    FileSet secrets;
    if (const std::optional<std::string> secret = course.secret()) {
        secrets["seed"] = *secret;
    } else {
        package.warnings.emplace_back(
            "there will be no hidden cases, since course.toml has no `seed`.");
    }
    if (options.platform == Platform::gradescope) {
        package.files = {from_template("run_autograder")};
        package.files.merge(grader);
        package.files.merge(secrets);
        return package;
    }
    // The image may have to be public, so the seed goes with the question.
    grader.insert({from_template("Dockerfile"), from_template("entrypoint")});
    const fs::path question = fs::path("questions") / assignment.name;
    add_under("image", grader, package.files);
    add_under(question, question_files(assignment, options), package.files);
    add_under(question / "tests", secrets, package.files);
    return package;
}

}  // namespace strand::platforms
