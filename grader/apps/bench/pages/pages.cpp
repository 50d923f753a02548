#include "grader/apps/bench/pages/pages.hpp"

#include <fmt/format.h>

#include <set>

#include "grader/core/report/json.hpp"
#include "grader/support/files.hpp"
#include "grader/support/markdown/markdown.hpp"

namespace strand::pages {
namespace {

void add_to_page(const fs::path& file, Changes& changes) {
    const Report report = report_from_json(read_file(file), file.string()).value_or(Report());
    if (report.provenance.command.empty() || report.assignment != file.stem()) {
        throw InputError(fmt::format("{} is not a report of `strand bench {}`. Measure it again.",
                                     file.string(), file.stem().string()));
    }
    // CUDA with no GPU and no peers: the run has nothing to show.
    if (report.benchmarks.empty() && report.first_failure() == nullptr) {
        changes[file] = std::nullopt;
        return;
    }
    const fs::path machine = file.parent_path();
    const std::string begin = fmt::format("<!-- BEGIN {} -->", machine.filename().string());
    const std::string end = fmt::format("<!-- END {} -->", machine.filename().string());
    const std::string block =
        begin + "\n\n" + figures_of(report, machine, changes) + "\n" + end + "\n";
    const fs::path page = machine.parent_path() / (report.assignment + ".md");
    const std::string text = changes[page].value_or(
        fs::exists(page) ? read_file(page) : "# " + report.assignment + "\n");
    changes[page] = with_block(page, text, begin, end, block).value_or(text + "\n" + block);
}

}  // namespace

Changes update_pages(const fs::path& folder) {
    Changes changes;
    for (const fs::path& file : std::set<fs::path>(fs::recursive_directory_iterator(folder), {})) {
        const bool is_a_machines = std::ranges::distance(file.lexically_relative(folder)) == 2;
        if (is_a_machines && file.extension() == ".json") {
            add_to_page(file, changes);
        } else if (is_a_machines && file.extension() == ".svg") {
            changes.try_emplace(file, std::nullopt);  // Unless a report has it drawn anew.
        }
    }
    std::erase_if(changes, [](const auto& change) {
        return fs::exists(change.first) && read_file(change.first) == change.second;
    });
    for (const auto& [path, contents] : changes) {
        if (contents) {
            write_file(path, *contents);
        } else {
            fs::remove(path);
        }
    }
    return changes;
}

}  // namespace strand::pages
