#include "grader/apps/site/contents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grader/apps/site/markdown.hpp"
#include "grader/support/errors.hpp"
#include "grader/support/files.hpp"
#include "grader/support/text.hpp"

namespace strand::site {
namespace {

const std::set<fs::path> header_extensions = {".cuh", ".h", ".hpp"};
const std::set<fs::path> source_extensions = {".cpp", ".cu"};
const std::set<fs::path> text_extensions = {"", ".mk", ".sh", ".toml", ".txt", ".yml"};

std::string label_of(fs::path page) {
    if (page == "README.md") {
        return "index";
    }
    if (page.extension() == ".md") {
        page = page.filename() == "README.md" ? page.parent_path() : page.replace_extension();
    }
    return as_label(page.string());
}

class Gatherer {
public:
    explicit Gatherer(const std::vector<fs::path>& roots) : roots_(roots) {}

    Contents gather(const std::vector<Assignment>& assignments) {
        std::vector<fs::path> handouts;
        std::vector<fs::path> notes;
        std::string api;
        for (const Assignment& assignment : assignments) {
            handouts.push_back(assignment.handout().lexically_relative(assignment.course_root));
            notes.push_back(fs::path("reference") / assignment.name / "README.md");
            api += api_of(assignment);
        }
        std::erase_if(notes, [&](const fs::path& page) { return !fs::exists(roots_[0] / page); });
        if (locate("README.md")) {
            add("README.md");
        }
        chapter("handouts", "Handouts", handouts);
        chapter("manual", "Manual", manual_pages());
        chapter("notes", "Notes for instructors", notes);
        add_contents_page("api", "The API of each assignment", api);

        std::vector<fs::path> linked;
        for (const fs::path& page : pages_) {
            if (!in_chapters_.contains(page) && page != "README.md") {
                linked.push_back(page);
            }
        }
        chapter("linked", "Other files", linked);
        return std::move(contents_);
    }

private:
    [[nodiscard]] std::optional<fs::path> locate(const fs::path& file) const {
        for (const fs::path& root : roots_) {
            if (is_within((root / file).lexically_normal(), root) && fs::exists(root / file)) {
                return root / file;
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] std::vector<fs::path> manual_pages() const {
        std::vector<fs::path> pages;
        if (const std::optional<fs::path> docs = locate("docs")) {
            for (const fs::directory_entry& entry : fs::recursive_directory_iterator(*docs)) {
                if (entry.path().extension() == ".md") {
                    pages.push_back("docs" / entry.path().lexically_relative(*docs));
                }
            }
        }
        // The pages of a folder stay together, after the others and behind their README. Within
        // it they stand as in the front page's table of contents, which has its last links.
        const std::optional<fs::path> front_page = locate("README.md");
        const std::string front = front_page ? read_file(*front_page) : "";
        std::ranges::sort(pages, {}, [&](const fs::path& page) {
            return std::tuple(page.parent_path(), page.filename() != "README.md",
                              front.rfind("(" + page.string() + ")"), page);
        });
        return pages;
    }

    /// Adds `api.hpp` and all that it includes, and returns a list of them.
    std::string api_of(const Assignment& assignment) {
        const fs::path folder = fs::path("assignments") / assignment.name;
        std::string list =
            fmt::format("\\section api_{} {}\n", as_label(assignment.name), assignment.name);
        list += fmt::format("- \\ref {} \"api.hpp\": what a solution defines\n",
                            (folder / "api.hpp").string());
        std::vector<fs::path> include_path = {roots_[0] / folder, roots_[0] / "assignments"};
        include_path.insert(include_path.end(), roots_.begin(), roots_.end());
        for (auto& [path, text] : with_includes(roots_[0] / folder / "api.hpp", include_path)) {
            const auto root = std::ranges::find_if(
                roots_, [&header = path](const fs::path& one) { return is_within(header, one); });
            if (root == roots_.end()) {
                continue;
            }
            const fs::path header = path.lexically_relative(*root);
            contents_.input[header] = std::move(text);
            if (header != folder / "api.hpp") {
                list +=
                    fmt::format("- \\ref {} \"{}\"\n", header.string(), header.filename().string());
            }
        }
        return list + "\n";
    }

    void chapter(std::string_view label, std::string_view title,
                 const std::vector<fs::path>& pages) {
        std::string list;
        for (const fs::path& page : pages) {
            add(page);
            in_chapters_.insert(page);
            list += fmt::format("- \\subpage {}\n", label_of(page));
        }
        if (!pages.empty()) {
            add_contents_page(label, title, list);
        }
    }

    void add_contents_page(std::string_view label, std::string_view title, std::string_view text) {
        contents_.input["contents.dox"] +=
            fmt::format("/** \\page {} {}\n{}*/\n", label, title, text);
    }

    /// Adds a file or folder, and what it links to. Returns its address in the site.
    std::string add(const fs::path& file) {
        const fs::path source = locate(file).value_or(roots_[0] / file);
        const fs::path extension = file.extension();
        if (fs::is_directory(source) && fs::exists(source / "README.md")) {
            return add((file / "README.md").lexically_normal());
        }
        if (header_extensions.contains(extension)) {
            contents_.input[file] = read_file(source);
            return "@ref " + file.string();
        }
        if (extension != ".md" && !source_extensions.contains(extension) &&
            !text_extensions.contains(extension)) {
            contents_.downloads["files" / file] = read_file(source);
            return "files" / file;
        }
        if (pages_.insert(file).second) {
            const fs::path page = extension == ".md" ? file : fs::path(file.string() + ".md");
            std::string text = for_doxygen(
                as_markdown(file, source), file == "README.md" ? "mainpage" : label_of(file),
                [&](std::string_view address, int line) { return follow(page, line, address); });
            contents_.input[page] = std::move(text);
        }
        return "@ref " + label_of(file);
    }

    static std::string as_markdown(const fs::path& file, const fs::path& source) {
        const std::string title = fmt::format("# {}\n\n", file.string());
        if (fs::is_directory(source)) {
            std::string list;
            for (const fs::path& entry : std::set<fs::path>(fs::directory_iterator(source), {})) {
                if (const std::string name = entry.filename(); !name.starts_with('.')) {
                    list += fmt::format("- [{1}]({0}/{1})\n", file.filename().string(), name);
                }
            }
            return title + list;
        }
        const std::string text = read_file(source);
        if (file.extension() == ".md") {
            const std::string_view byte_order_mark = "\xEF\xBB\xBF";
            const std::string page = text.substr(text.starts_with(byte_order_mark) ? 3 : 0);
            return page.starts_with("# ") ? page : title + page;
        }
        return fmt::format("{}~~~~~~~~{}\n{}\n~~~~~~~~\n", title,
                           source_extensions.contains(file.extension()) ? "cpp" : "", trim(text));
    }

    std::string follow(const fs::path& page, int line, std::string_view address) {
        if (address.find(':') != std::string_view::npos) {
            return std::string(address);
        }
        const std::size_t hash = std::min(address.find('#'), address.size());
        fs::path target =
            hash == 0 ? page : (page.parent_path() / address.substr(0, hash)).lexically_normal();
        target = target.has_filename() ? target : target.parent_path();
        if (!locate(target)) {
            throw InputError(
                fmt::format("{}:{}: the link to {} leads to no file of the course. Correct it.",
                            page.string(), line, printable(address)));
        }
        const std::string place = add(target);
        return hash < address.size() && target.extension() == ".md"
                   ? "@ref " + heading_label(target == "README.md" ? "mainpage" : label_of(target),
                                             address.substr(hash + 1))
                   : place;
    }

    const std::vector<fs::path>& roots_;
    std::set<fs::path> pages_;
    std::set<fs::path> in_chapters_;
    Contents contents_;
};

}  // namespace

Contents gather_contents(const std::vector<fs::path>& roots,
                         const std::vector<Assignment>& assignments) {
    return Gatherer(roots).gather(assignments);
}

}  // namespace strand::site
