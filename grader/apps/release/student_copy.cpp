#include "grader/apps/release/student_copy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/apps/release/bundle_record.hpp"
#include "grader/apps/release/package.hpp"
#include "grader/apps/release/update.hpp"

namespace strand {
namespace {

constexpr std::string_view handouts_heading = "| Handout | Your file |";
constexpr std::string_view pages_heading = "| Page | Topic |";

bool runs_in_simulator(const Assignment& assignment) {
    return assignment.extension() == ".cu";
}

/// The page on input files describes the readers of `datasets/`.
bool reads_datasets(const Assignment& assignment) {
    return std::ranges::any_of(assignment.judge_sources, [&](const fs::path& source) {
        return std::ranges::any_of(
            with_includes(source, grading_include_path(assignment)), [](const auto& file) {
                return file.second.find("#include \"datasets/") != std::string::npos;
            });
    });
}

std::string pages_for(const std::vector<Assignment>& assignments) {
    std::string table = fmt::format("{}\n|---|---|\n", pages_heading);
    const auto add = [&](std::string_view name, std::string_view file, std::string_view topic) {
        table += fmt::format("| [{}](docs/students/{}.md) | {} |\n", name, file, topic);
    };
    add("students", "README", "watching, hints, single cases, the debugger, your editor");
    add("installing", "installing", "packages, and conda if you are not root");
    add("updating", "updating", "taking in corrections and later assignments");
    if (std::ranges::any_of(assignments, reads_datasets)) {
        add("input-files", "input-files", "running on your own files");
    }
    add("marking", "marking", "how correctness and speed become marks");
    add("reports", "reports", "verdicts, and the page with plots");
    if (std::ranges::any_of(assignments, runs_in_simulator)) {
        add("simulator", "simulator", "what CUDA it runs, and where it differs from a GPU");
    }
    return table;
}

void replace_table(std::string& page, std::string_view heading, const std::string& table) {
    const std::size_t start = page.find(heading);
    std::size_t end = start;
    while (end < page.size() && page[end] == '|') {
        end = std::min(page.find('\n', end), page.size() - 1) + 1;
    }
    if (start != std::string::npos) {
        page.replace(start, end - start, table);
    }
}

/// A bundle that is unpacked over a copy brings a README that knows only its own assignments.
bool index_lacks_some(const fs::path& root) {
    const std::string page = fs::exists(root / "README.md") ? read_file(root / "README.md") : "";
    return page.find(handouts_heading) != std::string::npos &&
           std::ranges::any_of(fs::directory_iterator(root / "assignments"), [&](auto& entry) {
               const std::string link = "(assignments/" + entry.path().filename().string() + "/";
               return fs::exists(entry.path() / "assignment.toml") &&
                      page.find(link) == std::string::npos;
           });
}

/// A bundle in the form of a folder has `solution` files, which replace the student's if it is
/// copied over theirs. So the solution that Strand last saw has a spare in `.checked/`.
void tend_solution(const fs::path& root, const fs::path& name, std::vector<std::string>& news) {
    const fs::path solution = root / name;
    const fs::path skeleton = root / skeleton_kept_for(name);
    const fs::path spare = root / ".checked" / name.lexically_relative("skeletons");
    if (!is_there(solution)) {
        fs::create_directories(solution.parent_path());
        fs::copy_file(skeleton, solution, fs::copy_options::skip_existing);
    }
    const std::string text = read_file(solution);
    const bool is_started = text != read_file(skeleton);
    if (is_started && !text.empty() && (!fs::exists(spare) || read_file(spare) != text)) {
        fs::create_directories(spare.parent_path());
        write_file(spare, text);
    } else if (!is_started && fs::exists(spare)) {
        const fs::path rescued =
            first_free(solution.parent_path(), "recovered-", solution.extension());
        fs::rename(spare, rescued);
        news.push_back(fmt::format(
            "{} is the bare skeleton again. What it held when you last ran Strand is in {}.",
            fs::proximate(solution).string(), fs::proximate(rescued).string()));
    }
}

}  // namespace

Index index_of(const Course& course, const std::vector<Assignment>& assignments) {
    std::map<std::string, std::string> deadlines = deadlines_of(course);
    const bool has_deadlines = std::ranges::any_of(
        assignments, [&](const Assignment& one) { return deadlines.contains(one.name); });
    std::string table = fmt::format("{}{} About |\n|---|---|---|{}\n", handouts_heading,
                                    has_deadlines ? " Due |" : "", has_deadlines ? "---|" : "");
    for (const Assignment& one : assignments) {
        table += fmt::format(
            "| [{0}](assignments/{1}/README.md) | `skeletons/{1}/solution{2}` |{3} {4} |\n",
            table_cell(one.title), one.name, one.extension(),
            has_deadlines ? " " + deadlines[one.name] + " |" : "", table_cell(one.summary));
    }
    return {table, pages_for(assignments)};
}

void write_index(const Course& course) {
    const fs::path file = course.root() / "README.md";
    const std::string old_page = fs::exists(file) ? read_file(file) : "";
    if (old_page.find(handouts_heading) == std::string::npos) {
        return;
    }
    const Index index = index_of(course, course.assignments());
    std::string page = old_page;
    replace_table(page, handouts_heading, index.handouts);
    replace_table(page, pages_heading, index.pages);
    if (page != old_page) {
        write_file(file, page);
    }
}

bool is_student_copy(const Course& course) {
    return !course.is_installed() && fs::is_directory(course.root() / "targets");
}

std::vector<std::string> tend_copy(const Course& course) {
    const fs::path& root = course.root();
    std::vector<std::string> news;
    if (!is_student_copy(course) || ::access(root.c_str(), W_OK) != 0) {
        return news;
    }
    if (finish_update(course)) {
        news.emplace_back("an update had been cut short, and is now complete. Run `make`.");
    }
    // What cannot be done here must not stop a check, which will name any file that it needs.
    const auto attempt = [&](const auto& step) {
        try {
            step();
        } catch (const std::runtime_error& error) {
            news.emplace_back(error.what());
        }
    };
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root / "targets")) {
        if (const fs::path name = solution_started_from(entry.path().lexically_relative(root));
            !name.empty()) {
            attempt([&] { tend_solution(root, name, news); });
        }
    }
    if (index_lacks_some(root)) {
        attempt([&] { write_index(course); });
    }
    return news;
}

}  // namespace strand
