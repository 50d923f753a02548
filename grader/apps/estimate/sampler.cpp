#include "grader/apps/estimate/sampler.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/apps/estimate/growth.hpp"
#include "grader/core/check/target_record.hpp"
#include "grader/core/toolchain/cache.hpp"
#include "grader/core/toolchain/commands.hpp"
#include "grader/sim/results.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/sha256.hpp"

namespace strand::estimate {
namespace {

/// A sample grows while it is likely to stay within this many basic blocks and accesses. They are
/// counted, and not timed, so that every machine gives the same estimate.
constexpr double usual_events = 30e6;
constexpr std::uint64_t most_events = 400'000'000;

double ratio_of(std::int64_t larger, std::int64_t smaller) {
    return static_cast<double>(larger) / static_cast<double>(smaller);
}

/// Takes what the profiler has logged, and none of the simulator's findings.
class ProfileMonitor final : public Monitor {
public:
    ProfileMonitor(fs::path folder, std::string& log) : folder_(std::move(folder)), log_(log) {}

    [[nodiscard]] Arguments variables() const override {
        return {"STRAND_SIM_LOG=" + folder_.string()};
    }

    Findings examine(const Aftermath& /*aftermath*/) override {
        log_ = sim::collect_logs(folder_);
        for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
            if (entry.path().filename().string().starts_with("sim-")) {
                fs::remove(entry);
            }
        }
        return {};
    }

private:
    fs::path folder_;
    std::string& log_;
};

/// The samples of one recipe, in one process.
class Ladder {
public:
    Ladder(Workshop& workshop, Program program, const Recipe& recipe)
        : workshop_(workshop),
          recipe_(recipe),
          sample_(sample_of(recipe)),
          session_(workshop.open_session(with_monitor(std::move(program)), recipe.workers)) {}

    Work climb() {
        std::ranges::transform(sample_.sizes, std::back_inserter(top_), &Sample::Size::first);
        // Each size grows once, whatever that costs.
        for (std::size_t index = 0; index < top_.size() && work_at(top_).failure.empty(); ++index) {
            grow(index, std::max(affordable_factor(index), 2));
        }
        for (std::size_t index = next_to_grow(); index < top_.size(); index = next_to_grow()) {
            if (const int factor = affordable_factor(index); factor == 1 || !grow(index, factor)) {
                break;
            }
        }
        std::vector<Trend> trends;
        for (std::size_t index = 0; index < top_.size(); ++index) {
            trends.push_back(trend_of(index));
            if (!trends.back().smaller.failure.empty()) {
                return {.failure = trends.back().smaller.failure};
            }
        }
        const Work& largest = work_at(top_);
        return largest.failure.empty() ? extrapolate(largest, trends)
                                       : Work{.failure = largest.failure};
    }

private:
    using Sizes = std::vector<std::int64_t>;

    /// A size from here on fills the solution's warps and tiles, so that the work keeps up with it.
    static constexpr double saturated = 0.85;

    Program with_monitor(Program program) {
        program.build.monitors.at(0) = [this](const fs::path& folder, const Launch&) {
            return std::make_unique<ProfileMonitor>(folder, log_);
        };
        return program;
    }

    const Work& work_at(const Sizes& sizes) {
        if (!works_.contains(sizes)) {
            std::map<std::string, std::string> settings;
            for (std::size_t index = 0; index < sizes.size(); ++index) {
                settings[sample_.sizes[index].key] = std::to_string(sizes[index]);
            }
            works_[sizes] = run(std::move(settings));
        }
        return works_[sizes];
    }

    /// The share of the work that grew in proportion to this size, when it last grew.
    [[nodiscard]] double pace_of(std::size_t index) const {
        return paces_.contains(index) ? paces_.at(index) : 1;
    }

    /// Large steps tell the most. A quick solution gets the largest samples, and needs them: it
    /// takes many items at a time.
    int affordable_factor(std::size_t index) {
        constexpr double least_pace = 0.2;
        const Work& work = work_at(top_);
        const double room = 1 + (usual_events / std::max(work.events, 1.0) - 1) /
                                    std::max(pace_of(index), least_pace);
        return !work.failure.empty() ? 1 : room >= 32 ? 8 : room >= 4 ? 4 : room >= 2 ? 2 : 1;
    }

    /// One that leaves threads idle, or else the one that has grown least. Past the last if all are
    /// whole.
    [[nodiscard]] std::size_t next_to_grow() const {
        const auto rank = [&](std::size_t index) {
            return std::pair(std::min(pace_of(index), saturated),
                             top_[index] / sample_.sizes[index].first);
        };
        std::size_t best = top_.size();
        for (std::size_t index = 0; index < top_.size(); ++index) {
            if (top_[index] < sample_.sizes[index].whole &&
                (best == top_.size() || rank(index) < rank(best))) {
                best = index;
            }
        }
        return best;
    }

    /// Returns false if the larger sample fails. That is kept only if the size has no other.
    bool grow(std::size_t index, int factor) {
        Sizes larger = top_;
        larger[index] = std::min(top_[index] * factor, sample_.sizes[index].whole);
        const Work& work = work_at(larger);
        if (larger[index] > top_[index] && (work.failure.empty() || !paces_.contains(index))) {
            const double before = std::max(work_at(top_).events, 1.0);
            paces_[index] = (work.events / before - 1) / (ratio_of(larger[index], top_[index]) - 1);
            last_top_ = std::exchange(top_, larger);
        }
        return work.failure.empty();
    }

    Trend trend_of(std::size_t index) {
        const auto& [key, first, whole] = sample_.sizes[index];
        if (top_[index] >= whole || !work_at(top_).failure.empty()) {
            return {};
        }
        Sizes smaller = last_top_;
        if (smaller[index] == top_[index] || pace_of(index) < saturated) {
            smaller = top_;
            smaller[index] /= 2;
        }
        return {work_at(smaller), ratio_of(top_[index], smaller[index]),
                ratio_of(whole, top_[index])};
    }

    Work run(std::map<std::string, std::string> settings) {
        CaseSpec spec = spec_for(recipe_, seed_from(recipe_.name));
        spec.timed = true;
        spec.files = sample_.files.empty() ? spec.files : sample_.files;
        // The first value that a key gets is the one that it keeps.
        settings.insert(sample_.settings.values.begin(), sample_.settings.values.end());
        settings.merge(spec.settings.values);
        spec.settings.values = std::move(settings);

        const PreparedInput input = workshop_.prepare(harness::Question::generate, spec);
        RunOrder order = workshop_.order_for(input, Patience::large);
        order.timed = true;
        const Attempt attempt = session_.run(order);
        Work work = read_work(log_);
        if (attempt.verdict != Verdict::pass && work.failure.empty()) {
            work.failure = fmt::format("a sample of it ends with {} in the simulator",
                                       strand::name_of(attempt.verdict));
        }
        return work;
    }

    Workshop& workshop_;
    const Recipe& recipe_;
    Sample sample_;
    Sizes top_;  ///< Of the largest sample so far.
    Sizes last_top_;
    std::map<std::size_t, double> paces_;
    std::map<Sizes, Work> works_;
    std::string log_;
    Session session_;
};

std::string text_of(const Recipe& recipe) {
    const Sample sample = sample_of(recipe);
    std::string text = recipe.name;
    for (const Settings& settings : {recipe.settings, sample.settings}) {
        for (const auto& [key, value] : settings.values) {
            text += fmt::format(" {}={}", key, value);
        }
    }
    for (const std::string& file : recipe.files + sample.files) {
        text += stamp(file);
    }
    for (const auto& [key, first, whole] : sample.sizes) {
        text += fmt::format(" {} {} {}", key, first, whole);
    }
    return text;
}

}  // namespace

Arguments variables_for(const Card& card) {
    return {fmt::format("{}={:.0f}", sim::processors_variable, card.processors)};
}

Sample sample_of(const Recipe& recipe) {
    constexpr std::int64_t least_size = 10'000;
    constexpr std::int64_t usual_first = 256;
    if (recipe.sample) {
        return *recipe.sample;
    }
    Sample sample;
    for (const auto& [key, value] : recipe.settings.values) {
        if (const auto size = parse_number<std::int64_t>(value).value_or(0); size >= least_size) {
            sample.sizes.push_back({key, usual_first, size});
        }
    }
    return sample;
}

Sampler::Sampler(Workshop& workshop, const Card& card)
    : workshop_(workshop), build_(workshop.plan().main()) {
    build_.stamped.insert(build_.stamped.end(),
                          {build_.compiler[0], runtime_directory() / "lib/strand_sim_profiler.o"});
    build_.compiler[0] = build_.linker[0] = helper_program("strand-simprof");
    build_.second_opinion = nullptr;
    build_.variables += variables_for(card);
    build_.variables.push_back(fmt::format("{}={}", sim::event_limit_variable, most_events));
}

Program Sampler::build(const Submission& submission) const {
    return workshop_.builder().build(submission, build_);
}

Work Sampler::work_on(const Program& program, const Recipe& recipe) const {
    if (program.verdict != Verdict::pass) {
        return {.failure = "it does not compile for the simulator's profiler"};
    }
    return Ladder(workshop_, program, recipe).climb();
}

Work Sampler::work_of_rung(const std::string& rung, const Recipe& recipe) const {
    const Submission source = load_rung(workshop_.assignment(), rung);
    const std::string key = toolchain_stamp(build_.compiler + build_.variables, build_.stamped) +
                            stamp(helper_program("strand-estimate")) + fingerprint(source.files) +
                            workshop_.assignment().version + text_of(recipe);
    // A failure may be the machine's, and is not kept.
    struct Failed : std::exception {};
    Work work;
    try {
        const fs::path kept = cached("estimates", key, [&](const fs::path& folder) {
            work = work_on(build(source), recipe);
            if (!work.failure.empty()) {
                throw Failed();
            }
            write_file(folder / "work", to_text(work));
        });
        return read_work(read_file(kept / "work"));
    } catch (const Failed&) {
        return work;
    }
}

Work Sampler::work_of_target(const Recipe& recipe) const {
    const Assignment& assignment = workshop_.assignment();
    if (assignment.has_rung(assignment.speed.target)) {
        return work_of_rung(assignment.speed.target, recipe);
    }
    const TargetRecord record = load_target_record(assignment);
    return record.work.contains(recipe.name)
               ? read_work(record.work.at(recipe.name))
               : Work{.failure = "this copy of the course has no record of it"};
}

}  // namespace strand::estimate
