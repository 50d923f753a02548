// `make estimate-fit`: profiles what has been timed, fits the model, and writes up its errors.
#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "grader/apps/estimate/calibration/accuracy.hpp"
#include "grader/apps/estimate/errands.hpp"
#include "grader/apps/estimate/sampler.hpp"
#include "grader/core/report/chart/chart.hpp"
#include "grader/core/report/tables.hpp"
#include "grader/support/markdown/markdown.hpp"
#include "grader/support/parallel.hpp"
#include "grader/support/resources.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand::estimate {
namespace {

/// Profiles each entry of `timings` that `works` lacks.
void add_missing_work(const Course& course, const Card& card, const Timings& timings,
                      std::map<Entry, Work>& works) {
    const Corpus corpus(course.root());
    for (const Assignment& assignment : course.assignments()) {
        std::map<std::string, std::vector<Entry>> missing;
        for (const auto& [entry, timed] : timings) {
            if (entry.assignment == assignment.name && !works.contains(entry)) {
                missing[entry.solution].push_back(entry);
            }
        }
        if (missing.empty()) {
            continue;
        }
        fmt::print("profiling {} of {}\n", counted(missing.size(), "solution"), assignment.name);
        Workshop workshop(assignment, "sim");
        const Sampler sampler(workshop, card);
        std::mutex mutex;
        for_each_index(missing.size(), usable_cores(), [&](std::size_t index) {
            const auto& [name, entries] = *std::next(missing.begin(), static_cast<long>(index));
            const Program program = sampler.build(corpus.load(assignment, name));
            for (const Entry& entry : entries) {
                // As it will be read back, so that a second fit gives the same.
                Work work = read_work(
                    to_text(sampler.work_on(program, recipe_of(assignment, entry.input))));
                const std::scoped_lock lock(mutex);
                works[entry] = std::move(work);
            }
        });
        write_stored_work(course.root(), works);
    }
}

std::string to_toml(const Fit& fit) {
    std::string text =
        "# `make estimate-fit` writes this. docs/benchmarks/estimate.md says from what.\nformat = "
        "1\n";
    for (const auto& [key, factor] : fitted_factors) {
        text += fmt::format("{} = {:.2f}\n", key, fit.*factor);
    }
    return text + fmt::format("spread = {:.2f}\n", fit.spread);
}

Markup scatter_plot(const Model& model, std::span<const Observation> observations,
                    const std::string& subtitle) {
    chart::LineChart plot = {
        .title = "Time over the target's, estimated and measured",
        .subtitle = subtitle,
        .x = {"measured on the " + model.card.name, chart::Unit::times, chart::Scale::log},
        .y = {"estimated", chart::Unit::times, chart::Scale::log}};
    for (const Observation& seen : observations) {
        if (plot.series.empty() || plot.series.back().name != seen.entry.assignment) {
            plot.series.push_back(
                {seen.entry.assignment, {}, chart::Look::plain, plot.series.size(), false});
        }
        plot.series.back().points.push_back({seen.ratio, seen.estimated_ratio(model)});
    }
    const auto [least, most] = std::ranges::minmax(observations, {}, &Observation::ratio);
    plot.series.push_back(
        {"equal", {{least.ratio, least.ratio}, {most.ratio, most.ratio}}, chart::Look::guide});
    return draw(plot);
}

std::string table_of(const Accuracy& accuracy) {
    std::string text = "| | Found | Aim |\n|---|---|---|\n";
    for (const auto& [assignment, correlation] : accuracy.rank_correlations) {
        text += fmt::format("| Rank correlation with the card, `{}` | {:.2f} | 0.9 |\n", assignment,
                            correlation);
    }
    return text + fmt::format(
                      "| Ratio within 1.5 times the card's | {:.0f} % | 80 % |\n"
                      "| Worst ratio | {:.1f} times off | 3 times |\n"
                      "| The stated range holds the truth | {:.0f} % | 80 % |\n",
                      100 * accuracy.share_near, accuracy.worst, 100 * accuracy.share_in_range);
}

void publish(const fs::path& root, const Model& model, std::vector<Observation> observations,
             std::size_t untold) {
    std::erase_if(observations, [](const Observation& seen) { return !seen.entry.is_held_out(); });
    if (observations.empty()) {
        fmt::print(
            "No solution that is held out has been timed, so there is nothing to publish.\n");
        return;
    }
    std::set<std::pair<std::string, std::string>> solutions;
    for (const Observation& seen : observations) {
        solutions.emplace(seen.entry.assignment, seen.entry.solution);
    }
    const std::string sample = fmt::format("{} of {}", counted(observations.size(), "timing"),
                                           counted(solutions.size(), "held-out solution"));
    const std::string figures =
        fmt::format("On {} on {}:\n\n{}\n{}A range reaches {:.2f} times to each side.\n", sample,
                    model.card.with_article(), table_of(accuracy_of(model, observations)),
                    untold == 0 ? "" : fmt::format("The model could not tell in {} more. ", untold),
                    model.fit.spread);
    fmt::print("{}", figures);

    const fs::path page = root / "docs/benchmarks/estimate.md";
    const std::string begin = "<!-- BEGIN errors -->";
    const std::string end = "<!-- END errors -->";
    const std::string block =
        fmt::format("{}\n\n{}\n![Estimated against measured ratios](estimate.svg)\n\n{}\n", begin,
                    figures, end);
    const std::string text = read_file(page);
    write_file(page, with_block(page, text, begin, end, block).value_or(text + "\n" + block));
    write_file(root / "docs/benchmarks/estimate.svg",
               chart::svg_file(scatter_plot(model, observations, sample + ".")));
}

/// Never those that are held out: whoever changes the model must not see them one by one.
void list_errors(const Model& model, std::span<const Observation> observations) {
    for (const auto& [entry, own, target, seconds, ratio] : observations) {
        if (!entry.is_held_out()) {
            fmt::print("{:16}{:30}{:21}{:>9} for {:>9}, ratio {:>6} for {:>6}\n", entry.assignment,
                       entry.solution, entry.input, format_seconds(model.seconds_for(*own)),
                       format_seconds(seconds),
                       three_digits(model.seconds_for(*own) / model.seconds_for(*target)),
                       three_digits(ratio));
        }
    }
}

}  // namespace

int fit_model(const Words& words) {
    const Course course(words.one("course", "."), technologies());
    const fs::path cards = course.root() / "grader/apps/estimate/cards";
    const Card card = load_card(cards / "h100.toml");
    const Timings timings = stored_timings(course.root());
    std::map<Entry, Work> works = read_stored_work(course.root());
    std::erase_if(works, [&](const auto& work) {
        const std::string again = words.one("again");
        return !timings.contains(work.first) || again == "all" || again == work.first.assignment;
    });
    add_missing_work(course, card, timings, works);

    const std::vector<Observation> observations = observations_of(course, timings, works);
    if (observations.empty()) {
        throw InputError("nothing has been timed beside its target. Run `make estimate-timings`.");
    }
    write_file(cards / "fit.toml", to_toml(fit_to(card, observations)));
    const Model model = {card, load_fit(cards / "fit.toml")};
    list_errors(model, observations);
    publish(course.root(), model, observations, std::ranges::count_if(works, [&](const auto& work) {
                return !work.second.failure.empty() && work.first.is_held_out();
            }));
    return 0;
}

}  // namespace strand::estimate
