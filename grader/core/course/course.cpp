#include "grader/core/course/course.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "grader/support/errors.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

bool is_course(const fs::path& folder) {
    std::error_code unreadable;
    return fs::is_directory(folder / "assignments", unreadable) &&
           fs::is_directory(folder / "skeletons", unreadable);
}

std::optional<Course> nearest_course(const fs::path& start, const Catalogue& catalogue) {
    for (fs::path folder = start; folder.has_relative_path(); folder = folder.parent_path()) {
        if (is_course(folder)) {
            return Course(folder, catalogue);
        }
    }
    return std::nullopt;
}

}  // namespace

Course::Course(const fs::path& root, Catalogue catalogue) : catalogue_(std::move(catalogue)) {
    if (!is_course(root)) {
        throw InputError(
            fmt::format("{} is not a course: it lacks assignments/ or skeletons/. "
                        "STRAND_COURSE and --from take the folder that holds them.",
                        root.string()));
    }
    root_ = fs::canonical(root);
}

Course Course::find(const Catalogue& catalogue) {
    if (const auto chosen = environment_variable("STRAND_COURSE")) {
        return Course(*chosen, catalogue);
    }
    const std::optional<Course> here = nearest_course(fs::current_path(), catalogue);
    return here ? *here : own(catalogue);
}

Course Course::own(const Catalogue& catalogue) {
    if (const auto course =
            nearest_course(installed_course().value_or(runtime_directory()), catalogue)) {
        return *course;
    }
    throw InputError(
        "this program was moved away from its course. Run it in a folder that holds assignments/ "
        "and skeletons/, or point STRAND_COURSE at one.");
}

bool Course::is_installed() const {
    const std::optional<fs::path> installed = installed_course();
    return installed && fs::equivalent(*installed, root_);
}

void Course::require_own_copy() const {
    if (is_installed()) {
        throw InputError(
            "this folder is in no course, and the installed one is not for editing. Make your own "
            "with `strand init DIR`, and run this there.");
    }
}

std::vector<std::string> Course::names() const {
    std::vector<std::string> found;
    for (const fs::directory_entry& entry : fs::directory_iterator(root_ / "assignments")) {
        if (entry.is_directory() && fs::exists(entry.path() / "assignment.toml")) {
            found.push_back(entry.path().filename());
        }
    }
    std::ranges::sort(found);
    return found;
}

Assignment Course::assignment(const std::string& name) const {
    if (const std::vector<std::string> known = names(); std::ranges::count(known, name) == 0) {
        throw InputError(fmt::format("there is no assignment named '{}'. {}.", printable(name),
                                     known.empty()
                                         ? "Start one with `strand new NAME`"
                                         : fmt::format("Use one of: {}", fmt::join(known, ", "))));
    }
    return load_assignment(root_, name, catalogue_);
}

std::vector<Assignment> Course::assignments() const {
    std::vector<Assignment> all;
    for (const std::string& name : names()) {
        all.push_back(load_assignment(root_, name, catalogue_));
    }
    std::ranges::sort(all, {}, [](const Assignment& one) { return std::tie(one.order, one.name); });
    return all;
}

std::vector<Assignment> Course::assignments(const std::vector<std::string>& wanted) const {
    for (const std::string& name : wanted) {
        static_cast<void>(assignment(name));  // It refuses an unknown name.
    }
    std::vector<Assignment> chosen = assignments();
    std::erase_if(chosen, [&](const Assignment& one) {
        return !wanted.empty() && std::ranges::count(wanted, one.name) == 0;
    });
    return chosen;
}

std::optional<std::string> Course::secret() const {
    const std::optional<std::string> seed = environment_variable("STRAND_SEED");
    return seed ? seed : settings().seed;
}

CourseSettings Course::settings() const {
    const fs::path file = root_ / "course.toml";
    return fs::exists(file) ? read_course_settings(file, names(), catalogue_) : CourseSettings();
}

}  // namespace strand
