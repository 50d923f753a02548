#include "grader/apps/release/allowlist.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grader/core/course/skeleton.hpp"
#include "grader/support/files.hpp"
#include "grader/support/locations.hpp"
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
                            "tools/setup.sh",
                            "docs/instructors/isolation.md",
                            "docs/Doxyfile",
                            "docs/site.css"};
const Names code_folders = {"cmake", "datasets", "grader"};
const Names code_extensions = {".cmake", ".cpp",  ".css", ".cu",  ".cuh", ".h",
                               ".hpp",   ".html", ".in",  ".inc", ".inl", ".txt"};
/// These are taken whole: headers such as <cuda/atomic> have no extension, and samples are data.
const Names whole_folders = {"include", "samples"};
/// A file or folder with one of these words in its name serves only the tests.
const Names test_words = {"test", "tests", "testing"};
/// So do these folders of whole programs.
const Names test_folders = {"misbehaving", "programs"};
/// What a handout may bring along from its own folder, by naming it.
const Names attachment_extensions = {".csv", ".dat", ".fa",  ".fq",  ".gz",
                                     ".jpg", ".png", ".svg", ".tsv", ".txt"};

bool is_private(const fs::path& file) {
    std::string name = file.filename();
    if (name.starts_with('.') || name.ends_with('~') || test_folders.contains(name)) {
        return true;
    }
    std::ranges::replace_if(name, [](char one) { return one == '-' || one == '.'; }, '_');
    return std::ranges::any_of(split(name, '_'),
                               [](std::string_view word) { return test_words.contains(word); });
}

void add_code(const fs::path& root, const fs::path& folder, bool whole, FileSet& files) {
    for (const fs::directory_entry& entry : fs::directory_iterator(root / folder)) {
        const fs::path path = folder / entry.path().filename();
        if (is_private(path) || entry.is_symlink()) {
            continue;
        }
        if (entry.is_directory()) {
            add_code(root, path, whole || whole_folders.contains(path.filename().string()), files);
        } else if (whole || code_extensions.contains(path.extension().string())) {
            files[path] = read_file(entry.path());
        }
    }
}

void add_handout(const Assignment& assignment, FileSet& files) {
    const fs::path folder = fs::path("assignments") / assignment.name;
    const std::string& handout = files[folder / "README.md"] =
        read_file(assignment.folder() / "README.md");
    for (const fs::directory_entry& entry : fs::directory_iterator(assignment.folder())) {
        const fs::path name = entry.path().filename();
        if (entry.is_regular_file() && attachment_extensions.contains(name.extension().string()) &&
            name != "CMakeLists.txt" && handout.find(name.string()) != std::string::npos) {
            files[folder / name] = read_file(entry.path());
        }
    }
}

void add_samples(const Recipe& recipe, const fs::path& root, FileSet& files) {
    for (const fs::path file : recipe.files) {
        if (is_within(file, root / "datasets") || is_within(file, root / "assignments")) {
            files[file.lexically_relative(root)] = read_file(file, SIZE_MAX);
        }
    }
}

void add_assignment(const Assignment& assignment, FileSet& files) {
    const fs::path& root = assignment.course_root;
    add_handout(assignment, files);
    files.merge(program_sources(assignment));
    for (const auto& [path, contents] : public_headers(assignment)) {
        if (!is_private(path)) {
            files["assignments" / path] = contents;
        }
    }
    const fs::path manifest = assignment.folder() / "assignment.toml";
    files[manifest.lexically_relative(root)] = read_file(manifest);

    const auto add_samples_of = [&](const Recipe& recipe) { add_samples(recipe, root, files); };
    std::ranges::for_each(assignment.cases, add_samples_of);
    std::ranges::for_each(assignment.timed, add_samples_of);
    std::ranges::for_each(assignment.benchmarks, add_samples_of);

    // Never the file in skeletons/: someone may have solved the assignment there.
    fs::path skeleton = assignment.skeleton().lexically_relative(root);
    files[skeleton] = make_skeleton(assignment);
    files[skeleton.replace_filename("Makefile")] = one_line_makefile;
}

/// A Markdown page with each link to a file that stays behind reduced to its text.
std::string without_dead_links(const fs::path& page, const FileSet& files) {
    std::string text = files.at(page);
    for (std::size_t middle = 0; (middle = text.find("](", middle)) != std::string::npos;) {
        const std::size_t start = text.rfind('[', middle);
        const std::size_t end = text.find(')', middle);
        if (start == std::string::npos || end == std::string::npos) {
            break;
        }
        const std::string address = text.substr(middle + 2, end - middle - 2);
        const fs::path target =
            fs::path(page.parent_path() / address.substr(0, address.find('#'))).lexically_normal();
        const auto nearest = files.lower_bound(target);
        const bool is_here =
            nearest != files.end() && nearest->first.string().starts_with(target.string());
        // A lambda in a code block looks much like a link.
        const bool is_path = address.find_first_of("./") != std::string::npos &&
                             address.find_first_of(": \n") == std::string::npos;
        if (is_path && !is_here) {
            text.erase(middle, end + 1 - middle).erase(start, 1);
        } else {
            middle = end;
        }
    }
    return text;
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

FileSet allowed_files(const Course& course, const std::vector<Assignment>& assignments) {
    const fs::path strand = strand_sources(course);
    FileSet files;
    for (const std::string& name : single_files) {
        if (fs::exists(strand / name)) {
            files[name] = read_file(strand / name);
        }
    }
    for (const std::string& folder : code_folders) {
        add_code(strand, folder, false, files);
    }
    add_code(strand, "docs/students", true, files);
    for (const Assignment& assignment : assignments) {
        add_assignment(assignment, files);
    }
    for (auto& [path, contents] : files) {
        if (path.extension() == ".md") {
            contents = without_dead_links(path, files);
        }
    }
    return files;
}

}  // namespace strand
