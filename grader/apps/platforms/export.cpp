// A platform's autograder package.
#include <fmt/format.h>

#include <algorithm>
#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <nlohmann/json.hpp>

#include "grader/apps/platforms/platforms.hpp"
#include "grader/apps/platforms/templates/question.html.hpp"
#include "grader/apps/release/package.hpp"
#include "grader/support/files.hpp"

namespace strand::platforms {
namespace {

constexpr int gradescope_memory_mib = 768;
constexpr int prairielearn_memory_mib = 2048;
constexpr int prairielearn_most_seconds = 600;

std::string settings_script(const Assignment& assignment, const PlatformOptions& options) {
    const int usual_memory =
        options.is_gradescope() ? gradescope_memory_mib : prairielearn_memory_mib;
    // The platform's clock also runs while the container starts and while the grader stops.
    const int margin = std::min(30, options.seconds / 4);
    return fmt::format("platform={}\nassignment={:?}\nseconds={}\nmemory_mib={}\n",
                       options.platform, assignment.name, options.seconds - margin,
                       options.memory_mib > 0 ? options.memory_mib : usual_memory);
}

FileSet question_files(const Assignment& assignment, const PlatformOptions& options) {
    const std::string image =
        options.image.empty() ? "strand-" + assignment.name : printable(options.image);
    const nlohmann::ordered_json info = {{"uuid", to_string(boost::uuids::random_generator()())},
                                         {"title", assignment.title},
                                         {"topic", "Parallel programming"},
                                         {"type", "v3"},
                                         {"singleVariant", true},
                                         {"gradingMethod", "External"},
                                         {"externalGradingOptions",
                                          {{"enabled", true},
                                           {"image", image},
                                           {"entrypoint", "/strand/entrypoint"},
                                           {"timeout", options.seconds}}}};
    const Fields fields = {{"summary", assignment.summary},
                           {"name", assignment.name},
                           {"solution", assignment.skeleton().filename().string()}};
    return {{"info.json", info.dump(2) + "\n"},
            {"question.html", render(embedded::question_html, fields).source()}};
}

}  // namespace

Bundle make_autograder(const Course& course, const Assignment& assignment,
                       const PlatformOptions& options) {
    if (!options.is_gradescope() && options.seconds > prairielearn_most_seconds) {
        throw InputError(fmt::format("PrairieLearn allows {} seconds at most. Lower --seconds.",
                                     prairielearn_most_seconds));
    }
    const Bundle bundle = make_bundle(
        course, {assignment}, {.allowed_quotes = options.allowed_quotes, .no_timing = true});
    const auto from_template = [&](const char* name) {
        return FileSet::value_type(name, read_file(strand_sources(course) / "grader" / "apps" /
                                                   "platforms" / "templates" / name));
    };
    const Report unfinished = unchecked_report("the autograder stopped before any stage was done.");
    FileSet grader = {from_template("setup.sh"),
                      from_template("grade.sh"),
                      {"settings.sh", settings_script(assignment, options)},
                      {"unfinished.json", results_for(options, assignment, unfinished).json}};
    grader.merge(under("course", bundle.files));

    Bundle package = {{}, bundle.warnings};
    FileSet secrets;
    if (const std::optional<std::string> secret = course.secret()) {
        secrets["seed"] = *secret;
    } else {
        package.warnings.emplace_back(
            "there will be no hidden cases, since course.toml has no `seed`.");
    }
    if (options.is_gradescope()) {
        package.files = {from_template("run_autograder")};
        package.files.merge(grader);
        package.files.merge(secrets);
        return package;
    }
    // The image may have to be public, so the seed goes with the question.
    grader.insert({from_template("Dockerfile"), from_template("entrypoint")});
    const fs::path question = fs::path("questions") / assignment.name;
    package.files.merge(under("image", grader));
    package.files.merge(under(question, question_files(assignment, options)));
    package.files.merge(under(question / "tests", secrets));
    return package;
}

}  // namespace strand::platforms
