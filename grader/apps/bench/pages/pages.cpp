#include "grader/apps/bench/pages/pages.hpp"

#include <fmt/format.h>

#include <set>

#include "grader/apps/bench/pages/figures.hpp"
#include "grader/core/report/json.hpp"
#include "grader/support/files.hpp"

namespace strand::pages {
namespace {

std::set<fs::path> files_in(const fs::path& folder, const std::string& extension) {
    std::set<fs::path> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.path().extension() == extension) {
            files.insert(entry.path());
        }
    }
    return files;
}

std::set<fs::path> machines_in(const fs::path& folder) {
    std::set<fs::path> machines;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.is_directory()) {
            machines.insert(entry.path());
        }
    }
    return machines;
}

Report load_bench_report(const fs::path& file) {
    const std::optional<Report> report = report_from_json(read_file(file), file.string());
    if (!report || report->provenance.command.empty() || report->assignment != file.stem()) {
        throw InputError(fmt::format("{} is not a report of `strand bench {}`. Measure it again.",
                                     file.string(), file.stem().string()));
    }
    return *report;
}

void fill_block(std::string& text, const fs::path& page, const std::string& machine,
                const std::string& contents) {
    const std::string opener = fmt::format("<!-- BEGIN {} -->", machine);
    const std::string closer = fmt::format("<!-- END {} -->", machine);
    if (text.find(opener) == std::string::npos && text.find(closer) == std::string::npos) {
        text += fmt::format("\n{}{}\n", opener, closer);
    }
    const std::size_t begin = text.find(opener);
    const std::size_t end = text.find(closer, begin);
    if (end == std::string::npos || text.rfind(opener) != begin || text.rfind(closer) != end) {
        throw InputError(
            fmt::format("{} must have one {} and after it one {}.", page.string(), opener, closer));
    }
    text.replace(begin, end - begin, fmt::format("{}\n\n{}\n", opener, contents));
}

}  // namespace

Changes changes_for(const fs::path& folder) {
    Changes changes;
    for (const fs::path& machine : machines_in(folder)) {
        for (const fs::path& chart : files_in(machine, ".svg")) {
            changes[chart] = std::nullopt;
        }
        for (const fs::path& file : files_in(machine, ".json")) {
            const Report report = load_bench_report(file);
            // CUDA with no GPU and no peers: the run has nothing to show.
            if (report.benchmarks.empty() && report.first_failure() == nullptr) {
                changes[file] = std::nullopt;
                continue;
            }
            const Figures figures = figures_of(report, machine.filename());
            for (const auto& [path, drawing] : figures.charts) {
                changes[folder / path] = drawing;
            }
            const fs::path page = folder / (report.assignment + ".md");
            std::optional<std::string>& text = changes[page];
            if (!text) {
                text = fs::exists(page) ? read_file(page) : "# " + report.assignment + "\n";
            }
            fill_block(*text, page, machine.filename(), figures.markdown);
        }
    }
    std::erase_if(changes, [](const auto& change) {
        return fs::exists(change.first) && read_file(change.first) == change.second;
    });
    return changes;
}

void apply(const Changes& changes) {
    for (const auto& [path, contents] : changes) {
        if (contents) {
            write_file(path, *contents);
        } else {
            fs::remove(path);
        }
    }
}

}  // namespace strand::pages
