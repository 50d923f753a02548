#include "grader/apps/estimate/calibration/corpus.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grader/support/archive/archive.hpp"
#include "grader/support/text.hpp"

namespace strand::estimate {
namespace {

constexpr std::string_view format_line = "format\t1";

/// The lines after the one that gives the format.
std::vector<std::string_view> lines_of(const std::string& text, const fs::path& file) {
    std::vector<std::string_view> lines = split(text, '\n');
    if (lines.empty() || lines[0] != format_line) {
        throw InputError(file.string() + " is not of format 1. Update Strand, or make it again.");
    }
    lines.erase(lines.begin());
    return lines;
}

}  // namespace

bool Entry::is_rung() const {
    return !parse_number<int>(solution.substr(0, solution.find('-')));
}

bool Entry::is_held_out() const {
    return parse_number<int>(solution.substr(0, solution.find('-'))).value_or(1) % 3 == 0;
}

fs::path calibration_folder(const fs::path& root) {
    return root / "reference/calibration";
}

Timings read_timings(const fs::path& file) {
    Timings timings;
    const std::string text = fs::exists(file) ? read_file(file) : std::string(format_line);
    for (const std::string_view line : lines_of(text, file)) {
        const std::vector<std::string_view> cells = split(line, '\t');
        if (const auto seconds =
                cells.size() == 5 ? parse_number<double>(cells[3]) : std::nullopt) {
            timings[{std::string(cells[0]), std::string(cells[1]), std::string(cells[2])}] = {
                *seconds, std::string(cells[4])};
        } else if (!line.starts_with("device\t")) {
            throw InputError(fmt::format("{} has a line that is no timing: {}. Remove it.",
                                         file.string(), excerpt(line, 60)));
        }
    }
    return timings;
}

void write_timings(const fs::path& file, const Timings& timings, const std::string& device) {
    std::string text = fmt::format("{}\ndevice\t{}\n", format_line, device);
    for (const auto& [entry, timed] : timings) {
        text += fmt::format("{}\t{}\t{}\t{:.4g}\t{}\n", entry.assignment, entry.solution,
                            entry.input, timed.seconds, timed.how);
    }
    write_file(file, text);
}

Timings stored_timings(const fs::path& root) {
    Timings timings = read_timings(calibration_folder(root) / "timings.tsv");
    std::erase_if(timings, [](const auto& timing) { return timing.second.seconds == 0; });
    return timings;
}

std::map<Entry, Work> read_stored_work(const fs::path& root) {
    const fs::path file = calibration_folder(root) / "work.tsv";
    const std::string text = fs::exists(file) ? read_file(file) : std::string(format_line);
    std::map<Entry, std::string> texts;
    std::string* current = nullptr;
    for (const std::string_view line : lines_of(text, file)) {
        if (const auto cells = split(line, '\t'); cells.size() == 4 && cells[0] == "entry") {
            current = &texts[{std::string(cells[1]), std::string(cells[2]), std::string(cells[3])}];
        } else if (current != nullptr) {
            current->append(line).push_back('\n');
        }
    }
    std::map<Entry, Work> works;
    for (const auto& [entry, lines] : texts) {
        works[entry] = read_work(lines);
    }
    return works;
}

void write_stored_work(const fs::path& root, const std::map<Entry, Work>& works) {
    std::string text = std::string(format_line) + "\n";
    for (const auto& [entry, work] : works) {
        text += fmt::format("entry\t{}\t{}\t{}\n{}", entry.assignment, entry.solution, entry.input,
                            to_text(work));
    }
    write_file(calibration_folder(root) / "work.tsv", text);
}

const Recipe& recipe_of(const Assignment& assignment, const std::string& input) {
    for (const Recipe& recipe : assignment.timed) {
        if (recipe.name == input) {
            return recipe;
        }
    }
    throw InputError(
        fmt::format("{} no longer has the input {}. Remove its lines from timings.tsv.",
                    assignment.name, printable(input)));
}

Corpus::Corpus(const fs::path& root) {
    constexpr std::uintmax_t most_bytes = 64 << 20;
    const fs::path archive = calibration_folder(root) / "test_corpus.tar.xz";
    if (!fs::exists(archive) ||
        unpack_archive(archive, folder_.path(), {most_bytes, 1000, most_bytes}).outcome !=
            Unpacked::Outcome::done) {
        throw InputError(archive.string() + " is missing or damaged. Work in Strand's repository.");
    }
}

std::vector<std::string> Corpus::names(const Assignment& assignment) const {
    const fs::path folder = folder_.path() / assignment.name;
    if (!fs::exists(folder)) {
        return {};
    }
    std::vector<std::string> names = assignment.ladder;
    std::iter_swap(names.begin(), std::ranges::find(names, assignment.speed.target));
    for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(folder), {})) {
        names.push_back(file.stem());
    }
    return names;
}

Submission Corpus::load(const Assignment& assignment, const std::string& name) const {
    return std::ranges::count(assignment.ladder, name) > 0
               ? load_rung(assignment, name)
               : load_submission(assignment, folder_.path() / assignment.name / (name + ".cu"));
}

}  // namespace strand::estimate
