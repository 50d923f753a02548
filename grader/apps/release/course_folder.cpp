// A course folder to work in, which uses this program and so builds no grader of its own.
#include "grader/apps/release/bundle_record.hpp"
#include "grader/apps/release/package.hpp"
#include "grader/apps/release/release.hpp"
#include "grader/core/course/skeleton.hpp"
#include "grader/support/files.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand {
namespace {

constexpr const char* course_readme = R"(# A Strand course

This folder uses the installed `strand`, and builds no grader of its own.

```sh
strand list                       # the assignments; each has a handout, assignments/NAME/README.md
make -C skeletons/NAME check      # check and mark the solution in that folder
make -C skeletons/NAME submit     # check it, and pack it for handing in
make check                        # check every assignment
```

[docs/](docs/) is the manual. `grader/harness/` has copies of Strand's headers, for reading.
)";

/// The project's own tests need its CMake build, which a course folder does not have. A bench
/// page is someone's old result.
bool is_copied(const fs::path& file) {
    const std::string name = file.filename();
    return !name.starts_with('.') && name != "CMakeLists.txt" && name != "bench.html" &&
           !name.ends_with("_test.cpp");
}

void copy_assignment(const Assignment& assignment, FileSet& files) {
    const fs::path& root = assignment.course_root;
    const fs::path folder = assignment.folder().lexically_relative(root);
    files.merge(read_tree(root, folder, is_copied));
    for (const std::string& shared : assignment.shared_folders) {
        files.merge(read_tree(root, fs::path("assignments") / shared, is_copied));
    }
    files.merge(program_sources(assignment));
    files.merge(read_tree(root, fs::path("targets") / assignment.name, is_copied));

    fs::path skeleton = assignment.skeleton().lexically_relative(root);
    if (assignment.has_rung("baseline")) {
        files.merge(read_tree(root, fs::path("reference") / assignment.name, is_copied));
        files.merge(read_tree(root, "reference/common", is_copied));
        files[skeleton] = make_skeleton(assignment);
    } else {
        // They are edits to baseline, and quote it.
        std::erase_if(files, [&](auto& file) {
            return is_within(file.first, folder / "specimens") ||
                   is_within(file.first, folder / "wrong");
        });
        const fs::path kept = root / skeleton_kept_for(skeleton);
        files[skeleton] = read_file(fs::exists(kept) ? kept : assignment.skeleton());
    }
    files[skeleton.replace_filename("Makefile")] = one_line_makefile;
}

/// What goes with this program rather than with the assignments.
FileSet course_frame(const fs::path& strand) {
    FileSet files = {{"Makefile", "include tools/course.mk\n"}, {"README.md", course_readme}};
    for (const char* name : {".clang-format", ".gitignore", "LICENSE", "tools/assignment.mk",
                             "tools/course.mk", "tools/update.mk"}) {
        files[name] = read_file(strand / name);
    }
    files.merge(read_tree(strand, "docs", is_copied));
    files.merge(read_tree(strand, "grader", [](const fs::path& file) {
        return file.parent_path() == "grader/harness"
                   ? file.extension() == ".hpp" || file.extension() == ".cuh"
                   : file.filename() == "counters.hpp" && is_within(file, "grader/technologies");
    }));
    return files;
}

}  // namespace

std::size_t lay_out_course(const Course& source, const std::vector<Assignment>& assignments,
                           const fs::path& folder) {
    const bool is_laid_out = is_there(folder / "tools" / "course.mk");
    if (is_laid_out) {
        Course(folder, technologies()).require_own_copy();
    } else {
        require_place_for_folder(folder);
    }
    FileSet files = course_frame(Course::own(technologies()).root());
    files.merge(read_tree(source.root(), "datasets/samples", is_copied));
    for (const Assignment& assignment : assignments) {
        copy_assignment(assignment, files);
    }
    if (is_laid_out) {
        std::erase_if(files, [&](const auto& file) { return is_there(folder / file.first); });
        write_files(files, folder);
        return files.size();
    }
    write_package(files, folder);
    for (const char* name : {"assignments", "skeletons", "build"}) {
        fs::create_directories(folder / name);
    }
    // The Makefiles run build/strand, so this program need not be on PATH.
    fs::create_symlink(fs::read_symlink("/proc/self/exe"), folder / "build" / "strand");
    return files.size();
}

}  // namespace strand
