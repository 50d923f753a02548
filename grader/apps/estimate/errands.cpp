#include "grader/apps/estimate/errands.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>
#include <limits>

#include "grader/apps/estimate/outlook.hpp"
#include "grader/apps/estimate/sampler.hpp"
#include "grader/core/report/json.hpp"
#include "grader/sim/command.hpp"
#include "grader/support/parallel.hpp"
#include "grader/support/resources.hpp"
#include "grader/technologies/catalogue.hpp"
#include "grader/technologies/cuda/nvcc.hpp"

namespace strand::estimate {
namespace {

Submission submission_in(const Words& words) {
    const fs::path folder = fs::path(words.one("folder")) / "files";
    Submission submission = {"the solution", words.one("main"), {}, !words.one("rung").empty()};
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file()) {
            submission.files[entry.path().lexically_relative(folder)] = read_file(entry);
        }
    }
    return submission;
}

void check_hints(const Assignment& assignment) {
    for (const SpeedHint& hint : assignment.speed.hints) {
        for (const std::string& bound : hint.bounds) {
            if (std::ranges::count(bound_names, bound) == 0) {
                throw InputError(fmt::format(
                    "a [[speed.hint]] of {} is for '{}', which is no bound. Use one of: {}.",
                    assignment.name, printable(bound), fmt::join(bound_names, ", ")));
            }
        }
    }
}

}  // namespace

Words::Words(const Arguments& arguments) {
    for (const std::string& word : arguments) {
        const std::size_t equals = std::min(word.find('='), word.size());
        values_.emplace(word.substr(0, equals), word.substr(std::min(equals + 1, word.size())));
    }
}

Arguments Words::all(const std::string& key) const {
    Arguments found;
    for (auto [at, end] = values_.equal_range(key); at != end; ++at) {
        found.push_back(at->second);
    }
    return found;
}

std::string Words::one(const std::string& key, const std::string& otherwise) const {
    return values_.contains(key) ? all(key).back() : otherwise;
}

Assignment Words::assignment() const {
    return load_assignment(one("course"), one("assignment"), technologies());
}

int estimate_solution(const Words& words) {
    const Assignment assignment = words.assignment();
    check_hints(assignment);
    const Model model = {card_of_course(assignment.course_root), load_fit()};
    Workshop workshop(assignment, "sim");
    const Sampler sampler(workshop, model.card);
    const Program program = sampler.build(submission_in(words));
    std::cin.ignore(std::numeric_limits<std::streamsize>::max());

    const std::optional<FileLock> turn = take_checking_turn();
    const Arguments wanted = words.all("case");
    std::vector<TimedCase> cases = assignment.timed;
    std::erase_if(cases, [&](const TimedCase& one) {
        return !wanted.empty() && std::ranges::count(wanted, one.name) == 0;
    });
    std::vector<Comparison> comparisons(cases.size());
    for_each_index(2 * cases.size(), usable_cores() + 1, [&](std::size_t index) {
        const TimedCase& one = cases[index % cases.size()];
        Comparison& comparison = comparisons[index % cases.size()];
        if (index < cases.size()) {
            comparison.name = one.name;
            comparison.own = sampler.work_on(program, one);
        } else {
            comparison.target = sampler.work_of_target(one);
        }
    });
    std::vector<Work*> own(comparisons.size());
    std::ranges::transform(comparisons, own.begin(), [](Comparison& one) { return &one.own; });
    find_lines(own, Symbolizer(program.executable));

    Report report;
    add_outlook(model, assignment, comparisons, report);
    write_file(fs::path(words.one("folder")) / "report.json", to_json_text(report));
    return 0;
}

int record_target(const Words& words) {
    const Assignment assignment = words.assignment();
    check_hints(assignment);
    Workshop workshop(assignment, "sim");
    const Sampler sampler(workshop, card_of_course(assignment.course_root));
    for_each_index(assignment.timed.size(), usable_cores(), [&](std::size_t index) {
        const Work work = sampler.work_of_target(assignment.timed[index]);
        write_file(fs::path(words.one("folder")) / std::to_string(index), to_text(anonymous(work)));
        if (!work.failure.empty()) {
            fmt::print("{} has no estimate on {}, since {}. Give that case a `sample`.\n",
                       assignment.name, assignment.timed[index].name, work.failure);
        }
    });
    return 0;
}

int estimate_program(const Words& words) {
    const Model model = {card_of_course(words.one("course")), load_fit()};
    const Arguments sources = words.all("source");
    sim::Options options = {.sources = {sources.begin(), sources.end()},
                            .arguments = words.all("argument"),
                            .nvcc = cuda::find_nvcc(),
                            .include_folders = words.all("include"),
                            .macros = words.all("macro")};
    if (const std::string json = words.one("json"); !json.empty()) {
        options.json = json;
    }
    const auto estimate = [&](std::string_view log, const Symbolizer& symbolizer) {
        Work work = read_work(log);
        find_lines({&work}, symbolizer);
        sim::Forecast forecast = {describe_program(model, work), model.card.name,
                                  model.seconds_for(work)};
        for (const EstimatedPart& part : parts_of(model, work)) {
            forecast.parts.push_back({part.name, part.place, part.bound, part.seconds});
        }
        return forecast;
    };
    options.profiling = {variables_for(model.card), estimate};
    return sim::run_command(options);
}

}  // namespace strand::estimate
