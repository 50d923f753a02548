// Which files of a course go to students. Whatever is not named here stays behind.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grader/apps/release/release.hpp"
#include "grader/core/course/skeleton.hpp"
#include "grader/core/course/version.hpp"
#include "grader/support/files.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/markdown/markdown.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

using Names = std::set<std::string, std::less<>>;

const Names single_files = {".clang-format",
                            ".gitignore",
                            "CMakeLists.txt",
                            "LICENSE",
                            "Makefile",
                            "environment.yml",
                            "tools/assignment.mk",
                            "tools/course.mk",
                            "tools/build.sh",
                            "tools/first-bundles.txt",
                            "tools/setup.sh",
                            "tools/tidy.sh",
                            "tools/update.mk",
                            "docs/instructors/isolation.md",
                            "docs/Doxyfile",
                            "docs/site.css"};
const Names code_folders = {"cmake", "datasets", "docs/students", "grader"};
const Names code_extensions = {".cmake", ".cpp", ".css", ".cu",  ".cuh", ".h",  ".hpp",
                               ".html",  ".in",  ".inc", ".inl", ".sql", ".txt"};
/// These are taken whole: headers such as <cuda/atomic> have no extension, and the others are data.
const Names whole_folders = {"include", "samples", "cards"};
/// What a handout may bring along from its own folder, by naming it.
const Names attachment_extensions = {".csv", ".dat", ".fa",  ".fq",  ".gz",
                                     ".jpg", ".png", ".svg", ".tsv", ".txt"};

bool is_code(const fs::path& file) {
    return code_extensions.contains(file.extension().string()) || is_within(file, "docs") ||
           std::ranges::any_of(whole_folders, [&](const fs::path& whole) {
               return std::ranges::count(file, whole) > 0;
           });
}

/// Reduces each link to a file that stays behind to its text. The rest of the page stays as typed.
void drop_dead_links(const fs::path& page, FileSet& files) {
    std::string& text = files.at(page);
    const Markdown document(text);
    for (cmark_node* node : document.all(std::nullopt)) {
        const char* const url = cmark_node_get_url(node);
        const std::string address = url != nullptr ? url : "";
        const fs::path target =
            (page.parent_path() / address.substr(0, address.find('#'))).lexically_normal();
        const auto nearest = files.lower_bound(target);
        const bool is_here =
            nearest != files.end() && nearest->first.string().starts_with(target.string());
        if (url != nullptr && !is_here && address.find(':') == std::string::npos) {
            const std::string tail = "](" + address + ")";
            for (std::size_t at = 0; (at = text.find(tail)) != std::string::npos;) {
                const std::size_t start = text.rfind('[', at);
                text.erase(at, tail.size()).erase(std::min(start, text.size()), 1);
            }
        }
    }
}

}  // namespace

fs::path strand_sources(const Course& course) {
    for (const fs::path& folder : {course.root(), installed_course().value_or(source_of_build())}) {
        if (fs::exists(folder / "grader" / "apps" / "cli" / "main.cpp")) {
            return folder;
        }
    }
    throw InputError(
        fmt::format("{} has no grader/ folder, and students build the grader from source. Run this "
                    "in a full copy of Strand.",
                    course.root().string()));
}

FileSet read_tree(const fs::path& root, const fs::path& folder,
                  const std::function<bool(const fs::path&)>& is_wanted) {
    FileSet files;
    if (fs::exists(root / folder)) {
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root / folder)) {
            const fs::path file = entry.path().lexically_relative(root);
            if (entry.is_regular_file() && is_wanted(file)) {
                files[file] = read_file(entry, SIZE_MAX);
            }
        }
    }
    return files;
}

FileSet program_sources(const Assignment& assignment) {
    const fs::path assignments = assignment.folder().parent_path();
    std::vector<fs::path> sources = assignment.driver_sources;
    sources.insert(sources.end(), assignment.judge_sources.begin(), assignment.judge_sources.end());
    for (const PackagedPeer& peer : assignment.peers) {
        sources.push_back(peer.source);
    }
    FileSet files;
    for (const fs::path& source : sources) {
        for (auto& [path, contents] : with_includes(source, grading_include_path(assignment))) {
            if (!is_within(fs::canonical(path), fs::canonical(assignments))) {
                throw InputError(
                    fmt::format("{} needs {}, which students do not get. Move it into {}.",
                                source.string(), path.string(), assignments.string()));
            }
            files[path.lexically_relative(assignment.course_root)] = std::move(contents);
        }
    }
    return files;
}

FileSet assignment_files(const Assignment& assignment) {
    FileSet files;
    const fs::path& root = assignment.course_root;
    const fs::path folder = assignment.folder().lexically_relative(root);
    files[folder / "assignment.toml"] = read_file(root / folder / "assignment.toml");
    const std::string& handout = files[folder / "README.md"] = read_file(assignment.handout());
    files.merge(read_tree(root, folder, [&](const fs::path& file) {
        const std::string name = file.filename();
        return file.parent_path() == folder && name != "CMakeLists.txt" &&
               attachment_extensions.contains(file.extension().string()) &&
               handout.find(name) != std::string::npos;
    }));
    files.merge(program_sources(assignment));
    for (const auto& [path, contents] : public_headers(assignment)) {
        if (!is_private(path)) {
            files["assignments" / path] = contents;
        }
    }

    const auto add_samples = [&](const Recipe& recipe) {
        for (const fs::path file : recipe.files) {
            if (is_within(file, root / "datasets") || is_within(file, root / "assignments")) {
                files[file.lexically_relative(root)] = read_file(file, SIZE_MAX);
            }
        }
    };
    std::ranges::for_each(assignment.cases, add_samples);
    std::ranges::for_each(assignment.timed, add_samples);
    std::ranges::for_each(assignment.benchmarks, add_samples);

    // Never the file in skeletons/: someone may have solved the assignment there.
    fs::path skeleton = assignment.skeleton().lexically_relative(root);
    files[skeleton] = make_skeleton(assignment);
    files[skeleton.replace_filename("Makefile")] = one_line_makefile;
    return files;
}

FileSet allowed_files(const Course& course, const std::vector<Assignment>& assignments) {
    const fs::path strand = strand_sources(course);
    FileSet files;
    for (const std::string& name : single_files) {
        if (fs::exists(strand / name)) {
            files[name] = read_file(strand / name);
        }
    }
    for (const std::string& folder : code_folders) {
        files.merge(read_tree(strand, folder, [&](const fs::path& file) {
            return is_code(file) && std::ranges::none_of(file, is_private) &&
                   !fs::is_symlink(strand / file);
        }));
    }
    for (const Assignment& assignment : assignments) {
        files.merge(assignment_files(assignment));
    }
    for (const auto& [path, contents] : files) {
        if (path.extension() == ".md") {
            drop_dead_links(path, files);
        }
    }
    return files;
}

}  // namespace strand
