// Gathers the pages of the site, by following their links.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "grader/apps/site/site.hpp"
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
        chapter("handouts", "Handouts", listed(handouts));
        chapter("manual", "Manual", locate("docs") ? manual_in("docs") : "");
        chapter("notes", "Notes for instructors", listed(notes));
        chapter("api", "The API of each assignment", api);

        std::vector<fs::path> linked;
        for (const auto& [label, page] : pages_) {
            if (!in_chapters_.contains(page) && page != "README.md") {
                linked.push_back(page);
            }
        }
        chapter("linked", "Other files", listed(linked));
        for (const auto& [heading, link] : links_to_headings_) {
            if (!headings_.contains(heading)) {
                throw InputError(link + " leads to no heading of that page. Correct it.");
            }
        }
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

    [[nodiscard]] fs::path source_of(const fs::path& file) const {
        return locate(file).value_or(roots_[0] / file);
    }

    /// The manual's pages in `folder` follow its README, in the order of the last links to them
    /// there, or else on the front page. Each folder within is a chapter of its own.
    std::string manual_in(const fs::path& folder) {
        const fs::path base = locate(folder / "README.md") ? folder : "";
        const std::optional<fs::path> guide = locate(base / "README.md");
        const std::string links = guide ? read_file(*guide) : "";
        std::set<std::tuple<bool, std::size_t, fs::path>> entries;
        for (const fs::directory_entry& entry : fs::directory_iterator(source_of(folder))) {
            const fs::path file = folder / entry.path().filename();
            const std::string link = "(" + file.lexically_proximate(base).string();
            if (entry.is_directory() || file.extension() == ".md") {
                entries.emplace(file.filename() != "README.md", links.rfind(link), file);
            }
        }
        std::string list;
        for (const auto& [is_no_readme, place, file] : entries) {
            std::string title = file.filename();
            title[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(title[0])));
            list += file.extension() == ".md"
                        ? listed({file})
                        : chapter("manual-" + as_label(file.string()), title, manual_in(file));
        }
        return list;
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

    /// Adds `pages`, and returns them as items of a chapter.
    std::string listed(const std::vector<fs::path>& pages) {
        std::string list;
        for (const fs::path& page : pages) {
            add(page);
            in_chapters_.insert(page);
            list += fmt::format("- \\subpage {}\n", label_of(page));
        }
        return list;
    }

    /// Adds a chapter unless it is empty, and returns it as an item of another.
    std::string chapter(const std::string& label, std::string_view title, std::string_view text) {
        if (text.empty()) {
            return "";
        }
        contents_.input["contents.dox"] +=
            fmt::format("/** \\page {} {}\n{}*/\n", label, title, text);
        return fmt::format("- \\subpage {}\n", label);
    }

    /// Adds a file or folder, and what it links to. Returns its address in the site.
    std::string add(const fs::path& file) {
        const fs::path source = source_of(file);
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
        const std::string label = label_of(file);
        if (const auto [known, is_new] = pages_.emplace(label, file); is_new) {
            const fs::path name = extension == ".md" ? file : fs::path(file.string() + ".md");
            Page page = for_doxygen(
                as_markdown(file, source), file == "README.md" ? "mainpage" : label, file.string(),
                [&](std::string_view address, int line) { return follow(name, line, address); });
            contents_.input[name] = std::move(page.text);
            headings_.merge(page.headings);
        } else if (known->second != file) {
            throw InputError(fmt::format("{} and {} would both be {}.html. Rename one.",
                                         known->second.string(), file.string(), label));
        }
        return label + ".html";
    }

    static std::string as_markdown(const fs::path& file, const fs::path& source) {
        if (fs::is_directory(source)) {
            std::string list;
            for (const fs::path& entry : std::set<fs::path>(fs::directory_iterator(source), {})) {
                if (const std::string name = entry.filename(); !name.starts_with('.')) {
                    list += fmt::format("- [`{1}`](<{0}/{1}>)\n", file.filename().string(), name);
                }
            }
            return list;
        }
        const std::string text = read_file(source);
        return file.extension() == ".md"
                   ? text
                   : fmt::format("~~~~~~~~{}\n{}\n~~~~~~~~\n",
                                 source_extensions.contains(file.extension()) ? "cpp" : "",
                                 trim(text));
    }

    std::string follow(const fs::path& page, int line, std::string_view address) {
        if (address.find(':') != std::string_view::npos) {
            return std::string(address);
        }
        const std::size_t hash = std::min(address.find('#'), address.size());
        fs::path target =
            hash == 0 ? page : (page.parent_path() / address.substr(0, hash)).lexically_normal();
        target = target.has_filename() ? target : target.parent_path();
        const std::string link =
            fmt::format("{}:{}: the link to {}", page.string(), line, printable(address));
        if (!locate(target)) {
            throw InputError(link + " leads to no file of the course. Correct it.");
        }
        std::string place = add(target);
        if (hash < address.size() && target.extension() == ".md") {
            const std::string heading =
                heading_label(target == "README.md" ? "mainpage" : label_of(target),
                              std::string(address.substr(hash + 1)));
            links_to_headings_.emplace(heading, link);
            place += "#" + heading;
        }
        return place;
    }

    const std::vector<fs::path>& roots_;
    std::map<std::string, fs::path> pages_;  ///< By label.
    std::set<std::string> headings_;
    /// Pages link to each other, so these can be checked only when all are read.
    std::map<std::string, std::string> links_to_headings_;
    std::set<fs::path> in_chapters_;
    Contents contents_;
};

}  // namespace

Contents gather_contents(const std::vector<fs::path>& roots,
                         const std::vector<Assignment>& assignments) {
    return Gatherer(roots).gather(assignments);
}

}  // namespace strand::site
