#include "grader/apps/release/scaffold.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "grader/apps/release/release.hpp"
#include "grader/core/course/skeleton.hpp"
#include "grader/support/files.hpp"
#include "grader/support/text.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand {
namespace {

/// The course lists an assignment once it is in the last of these.
constexpr std::array folder_roles = {"reference", "skeletons", "assignments"};
constexpr std::size_t longest_name = 40;

/// The name stands unquoted in make, in the shell and in course.toml.
void require_fit_name(const std::string& name) {
    const auto is_plain = [](unsigned char one) { return std::isalnum(one) != 0; };
    if (name.empty() || name.size() > longest_name || !is_plain(name[0]) ||
        !std::ranges::all_of(name,
                             [&](char one) { return is_plain(one) || one == '-' || one == '_'; })) {
        throw InputError(
            fmt::format("'{}' cannot name an assignment. Use up to {} of a to z, digits, - and _, "
                        "and start with a letter or a digit, as in my-lab.",
                        excerpt(name, longest_name), longest_name));
    }
    if (name == "common") {
        throw InputError("reference/common is for the code that rungs share. Choose another name.");
    }
}

void require_free_name(const Course& course, const std::string& name) {
    for (const char* role : folder_roles) {
        const fs::path folder = course.root() / role / name;
        if (std::error_code absent; fs::exists(fs::symlink_status(folder, absent))) {
            throw InputError(
                fmt::format("{} exists already, and nothing was changed. Choose another name.",
                            fs::proximate(folder).string()));
        }
    }
}

fs::path templates_for(const Course& course) {
    const fs::path templates = fs::path("tools") / "templates";
    const fs::path folder =
        (fs::exists(course.root() / templates) ? course : Course::own(technologies())).root() /
        templates;
    if (!fs::exists(folder)) {
        throw InputError(
            "the students' edition of Strand cannot start an assignment, since the templates hold "
            "answers. Use the full one.");
    }
    return folder;
}

void substitute(std::string& text, const std::string& placeholder, std::string_view value) {
    for (std::size_t at = 0; (at = text.find(placeholder, at)) != std::string::npos;
         at += value.size()) {
        text.replace(at, placeholder.size(), value);
    }
}

std::string filled_in(const fs::path& file, const fs::path& templates, const std::string& name) {
    std::string text = read_file(file);
    for (const fs::directory_entry& part : fs::directory_iterator(templates / "parts")) {
        const std::string key = part.path().filename();
        const std::string value = read_file(part);
        substitute(text, "@" + key + "@", trim(value));
        // In this form a template's code compiles as it stands, so the linter can read it.
        substitute(text, "#include \"tools/templates/parts/" + key + '"', trim(value));
    }
    substitute(text, "@NAME@", name);
    return text;
}

/// All but the skeleton, by their path from the top of the course.
FileSet scaffold_files(const fs::path& templates, const std::string& name,
                       const std::string& kind) {
    FileSet files;
    for (const auto& [source, role] :
         {std::pair{"assignment", "assignments"}, {"reference", "reference"}}) {
        for (const fs::path& folder : {templates / "common" / source, templates / kind / source}) {
            for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
                if (entry.is_regular_file()) {
                    files[fs::path(role) / name / entry.path().lexically_relative(folder)] =
                        filled_in(entry, templates, name);
                }
            }
        }
    }
    for (const fs::path role : folder_roles) {
        files[role / name / "Makefile"] = one_line_makefile;
    }
    return files;
}

/// Moves all three folders, or none.
void move_into_course(const fs::path& draft, const Course& course, const std::string& name) {
    std::vector<fs::path> moved;
    try {
        for (const char* role : folder_roles) {
            fs::create_directories(course.root() / role);
            fs::rename(draft / role / name, course.root() / role / name);
            moved.push_back(course.root() / role / name);
        }
    } catch (const fs::filesystem_error& error) {
        for (const fs::path& folder : moved) {
            fs::remove_all(folder);
        }
        throw InputError(fmt::format("cannot add {} to {}: {}. Nothing was changed.", name,
                                     course.root().string(), error.code().message()));
    }
}

}  // namespace

Assignment scaffold_assignment(const Course& course, const std::string& name,
                               const std::string& kind) {
    require_fit_name(name);
    course.require_own_copy();
    require_free_name(course, name);
    const fs::path templates = templates_for(course);
    if (::access(course.root().c_str(), W_OK) != 0) {
        throw InputError(
            fmt::format("cannot write to {}: {}. Make a copy of your own with `strand init DIR`.",
                        course.root().string(), error_text()));
    }
    const TemporaryDirectory draft(course.root());
    write_files(scaffold_files(templates, name, kind), draft.path());
    const Assignment drafted = load_assignment(draft.path(), name, technologies());
    write_file(drafted.skeleton(), make_skeleton(drafted));
    if (const auto handout = with_current_marks(drafted, read_file(drafted.handout()))) {
        write_file(drafted.handout(), *handout);
    }
    move_into_course(draft.path(), course, name);
    return course.assignment(name);
}

}  // namespace strand
