#include "grader/apps/classroom/totals.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "grader/apps/classroom/term.hpp"
#include "grader/core/report/terminal.hpp"
#include "grader/support/files.hpp"
#include "grader/support/text.hpp"

namespace strand::classroom {
namespace {

constexpr std::size_t most_open_shown = 20;

bool has_part(const std::vector<TermPart>& parts, const std::string& assignment) {
    return std::ranges::any_of(
        parts, [&](const TermPart& part) { return part.graded.assignment == assignment; });
}

/// In the order of their deadlines, where all have one.
std::vector<TermPart> read_parts(const std::vector<std::string>& folders,
                                 CourseSettings& settings) {
    std::vector<TermPart> parts;
    for (const std::string& folder : folders) {
        Graded graded = read_graded(folder);
        if (has_part(parts, graded.assignment)) {
            throw InputError(fmt::format("{} is a second folder of {}. Name only one of them.",
                                         folder, printable(graded.assignment)));
        }
        const double bonus_points = settings.terms[graded.assignment].bonus_points;
        parts.push_back({std::move(graded), 0, bonus_points});
    }
    const auto due = [&](const TermPart& part) {
        return settings.terms[part.graded.assignment].due;
    };
    if (std::ranges::count(parts, std::optional<Moment>(), due) == 0) {
        std::ranges::sort(parts, {}, [&](const TermPart& part) {
            return std::pair(due(part), part.graded.assignment);
        });
    }
    return parts;
}

std::map<std::string, double> typed_weights(const std::vector<std::string>& options,
                                            const std::vector<TermPart>& parts) {
    std::map<std::string, double> weights;
    for (const std::string& option : options) {
        const std::size_t equals = option.find('=');
        const std::string name = option.substr(0, equals);
        const double weight = equals == std::string::npos
                                  ? -1
                                  : parse_decimal(option.substr(equals + 1)).value_or(-1);
        if (weight < 0 || !has_part(parts, name) || !weights.emplace(name, weight).second) {
            throw InputError(fmt::format(
                "--weight {} must give one folder's assignment a number, once, as in {}=15.",
                printable(option), printable(parts[0].graded.assignment)));
        }
    }
    return weights;
}

/// Returns whether any has a weight. If none has, every point counts alike.
bool assign_weights(std::vector<TermPart>& parts, CourseSettings& settings,
                    const std::vector<std::string>& options) {
    const std::map<std::string, double> typed = typed_weights(options, parts);
    std::vector<std::string> unweighted;
    for (TermPart& part : parts) {
        const std::string& name = part.graded.assignment;
        std::optional<double> weight =
            typed.contains(name) ? typed.at(name) : settings.terms[name].weight;
        weight = weight ? weight : part.graded.weight();
        part.weight = weight.value_or(part.graded.maximum);
        if (!weight) {
            unweighted.push_back(printable(name));
        }
    }
    if (!unweighted.empty() && unweighted.size() < parts.size()) {
        throw InputError(fmt::format(
            "some assignments have a weight, but not {}. Set `weight` under [assignments.{}] in "
            "course.toml, or add --weight {}=NUMBER.",
            fmt::join(unweighted, ", "), unweighted[0], unweighted[0]));
    }
    return unweighted.empty();
}

/// Beside the CSV file, under its name.
struct TotalsFiles {
    explicit TotalsFiles(const TotalsOptions& options)
        : csv(options.out),
          page(fs::path(csv).replace_extension(".html")),
          gradebook(csv.parent_path() / (csv.stem().string() + "-gradebook.csv")) {
        for (const fs::path& file : {csv, page, gradebook}) {
            const fs::path real = fs::weakly_canonical(fs::absolute(file));
            const auto holds_it = [&](const std::string& input) {
                return !input.empty() && is_within(real, fs::canonical(input));
            };
            if (holds_it(options.roster) || std::ranges::any_of(options.folders, holds_it)) {
                throw InputError(fmt::format(
                    "{} is the roster, or lies in a grading folder. Choose another --out.",
                    file.string()));
            }
        }
        if (csv == page) {
            throw InputError(
                "--out names the CSV file, and the page goes beside it. End it in .csv.");
        }
    }

    fs::path csv;
    fs::path page;
    fs::path gradebook;
};

struct Gradebook {
    std::string text;
    std::string about;
};

Gradebook canvas_gradebook(const Term& term, const Roster& roster, const std::string& heading) {
    const std::optional<MarkColumn> column = roster.find_column(heading, {"total"});
    if (!column) {
        throw InputError(
            "no single assignment in the gradebook has 'total' in its name. Make one in Canvas and "
            "export the gradebook again, or name one with --column HEADING.");
    }
    const double theirs = column->maximum.value_or(0);
    const double scale = theirs > 0 && term.maximum() > 0 ? theirs / term.maximum() : 1;
    std::map<std::size_t, double> marks;
    for (const TermStudent& student : term.students()) {
        if (const std::optional<double> total = student.total(); total && student.roster_row) {
            marks[*student.roster_row] = scale * *total;
        }
    }
    return {roster.filled(*column, marks),
            fmt::format("Canvas's file with the totals under '{}'{}", printable(column->heading),
                        scale == 1 ? "" : fmt::format(", scaled to {:g}", theirs))};
}

/// A platform may take an empty cell for a mark to clear, so open totals have no row.
Gradebook plain_gradebook(const Term& term) {
    std::string text = "id,name,email,total\n";
    for (const TermStudent& student : term.students()) {
        if (student.total()) {
            text += fmt::format("{},{},{},{}\n", csv_text(student.id), csv_text(student.name),
                                csv_text(student.address()), format_marks(student.total()));
        }
    }
    return {text, "the closed totals alone, for a platform's import"};
}

std::string totals_summary(const Term& term, const std::vector<std::string>& warnings) {
    std::string text = term.summary() + "\n";
    for (const TermPart& part : term.parts()) {
        text += fmt::format("  {}: {:g} marks count {:g}\n", printable(part.graded.assignment),
                            part.graded.maximum, part.weight);
    }
    std::size_t open = 0;
    for (const TermStudent& student : term.students()) {
        if (!student.total() && ++open <= most_open_shown) {
            text += printable(fmt::format("{}  {}: {}\n", open == 1 ? "Open:\n" : "", student.id,
                                          fmt::join(student.notes, " ")));
        }
    }
    text += open > most_open_shown ? fmt::format("  and {} more\n", open - most_open_shown) : "";
    for (const std::string& warning : warnings) {
        text += warning + "\n";
    }
    return text;
}

}  // namespace

void write_totals(const Course& course, const TotalsOptions& options) {
    CourseSettings settings = course.settings();
    std::vector<TermPart> parts = read_parts(options.folders, settings);
    std::vector<std::string> warnings;
    if (!assign_weights(parts, settings, options.weights)) {
        warnings.emplace_back("No assignment has a weight, so the scores were simply added.");
    }
    for (const auto& [name, terms] : settings.terms) {
        if (terms.weight > 0.0 && !has_part(parts, name)) {
            warnings.push_back(fmt::format("{} has the weight {:g}, and is not counted here.", name,
                                           terms.weight.value_or(0)));
        }
    }
    const std::optional<Roster> roster =
        options.roster.empty() ? std::nullopt : std::optional<Roster>(options.roster);
    const bool is_canvas = roster && roster->platform() == Platform::canvas;
    if (!options.column.empty() && !is_canvas) {
        throw InputError("--column is for a Canvas gradebook, and --roster is none. Leave it out.");
    }
    const TotalsFiles files(options);
    const Term term(std::move(parts), roster ? &*roster : nullptr, options.behind_percent);
    const Gradebook gradebook =
        is_canvas ? canvas_gradebook(term, *roster, options.column) : plain_gradebook(term);

    OutputFile csv(files.csv);
    csv.write(term.to_csv());
    const bool is_stream = csv.path().empty();
    if (!is_stream) {
        write_file(files.page,
                   term.to_page(settings.name.empty() ? "Totals" : settings.name + ": totals",
                                fs::absolute(files.page).parent_path(), warnings));
        write_file(files.gradebook, gradebook.text);
    }
    csv.commit();
    Terminal(is_stream ? STDERR_FILENO : STDOUT_FILENO)
        .print(totals_summary(term, warnings) +
               (is_stream
                    ? ""
                    : fmt::format("Wrote {}, {} and {}, which is {}.\n", files.csv.string(),
                                  files.page.string(), files.gradebook.string(), gradebook.about)));
}

}  // namespace strand::classroom
