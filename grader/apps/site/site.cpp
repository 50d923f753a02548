#include "grader/apps/site/site.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/apps/release/package.hpp"
#include "grader/apps/release/release.hpp"
#include "grader/support/files.hpp"
#include "grader/support/process.hpp"
#include "grader/support/progress.hpp"

namespace strand::site {
namespace {

/// Marks a folder that may be replaced.
constexpr const char* site_marker = ".strand-site";
const fs::path theme_folder = "/usr/share/doxygen-awesome-css";

Contents contents_of(const Course& course, const SiteOptions& options) {
    const std::vector<Assignment> assignments = course.assignments();
    if (!options.for_students || !fs::exists(course.root() / "reference")) {
        return gather_contents({course.root(), strand_sources(course)}, assignments);
    }
    const TemporaryDirectory bundle;
    write_files(files_for_students(course, assignments, options.allowed_quotes), bundle.path());
    return gather_contents({bundle.path()}, assignments);
}

/// The course's docs/Doxyfile, and what only this run knows.
std::string doxygen_settings(const Course& course, std::vector<std::string>& warnings) {
    const fs::path own = course.root() / "docs";
    const fs::path docs = fs::exists(own / "Doxyfile") ? own : strand_sources(course) / "docs";
    std::string settings = read_file(docs / "Doxyfile");
    if (std::string name = course.settings().name; !name.empty()) {
        std::ranges::replace(name, '"', '\'');
        settings += fmt::format("\nPROJECT_NAME = \"{}\"\n", name);
    }
    // These came with later releases, and earlier ones object to them.
    const std::string known = run({{"doxygen", "-s", "-g", "-"}}).output;
    const auto set_if_known = [&](const std::string& key, std::string_view value) {
        if (known.find('\n' + key + ' ') != std::string::npos) {
            settings += fmt::format("\n{} = {}\n", key, value);
        }
    };
    set_if_known("IMPLICIT_DIR_DOCS", "NO");   // Or a README is no page, but its folder's text.
    set_if_known("PAGE_OUTLINE_PANEL", "NO");  // It leaves too little room for drawings.
    if (!fs::exists(theme_folder)) {
        warnings.emplace_back(
            "doxygen-awesome-css is not installed, so the site has Doxygen's plain look");
        return settings;
    }
    set_if_known("HTML_COLORSTYLE", "LIGHT");  // The theme has dark colours of its own.
    return settings + fmt::format("\nHTML_EXTRA_STYLESHEET = \"{}\" \"{}\" \"{}\"\n",
                                  (theme_folder / "doxygen-awesome.css").string(),
                                  (theme_folder / "doxygen-awesome-sidebar-only.css").string(),
                                  (docs / "site.css").string());
}

/// Makes `html` in `folder`, of its Doxyfile and `input`.
void run_doxygen(const fs::path& folder) {
    progress("running Doxygen");
    const Completed result = run({{"doxygen", "../Doxyfile"}, folder / "input"});
    std::string complaints = result.output;
    const std::string prefix = folder / "input" / "";
    for (std::size_t at = 0; (at = complaints.find(prefix, at)) != std::string::npos;) {
        complaints.erase(at, prefix.size());
    }
    if (!result.succeeded() || !trim(complaints).empty()) {
        throw InputError("no site was written, since Doxygen objects. Correct these places:\n" +
                         indent(excerpt(complaints, 4000), "  "));
    }
}

}  // namespace

std::vector<std::string> build_site(const Course& course, const SiteOptions& options) {
    if (!find_program("doxygen")) {
        throw MachineError(
            "doxygen is not installed. Install the packages doxygen and doxygen-awesome-css.");
    }
    const fs::path out = real_folder(options.out);
    if (std::error_code absent; !is_vacant(out) && !fs::exists(out / site_marker, absent)) {
        throw InputError(
            out.string() +
            " was not made by `strand docs`, and would be replaced. Choose another --out.");
    }
    require_writable(out.parent_path(), out);
    const Contents contents = contents_of(course, options);

    std::vector<std::string> warnings;
    const TemporaryDirectory draft(out.parent_path());
    write_files(contents.input, draft.path() / "input");
    write_file(draft.path() / "Doxyfile", doxygen_settings(course, warnings));
    run_doxygen(draft.path());
    const fs::path html = draft.path() / "html";
    write_files(contents.downloads, html);
    write_file(html / site_marker, "");
    fs::remove_all(out);
    fs::rename(html, out);
    return warnings;
}

}  // namespace strand::site
