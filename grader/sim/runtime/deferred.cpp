#include "grader/sim/runtime/deferred.hpp"

#include <algorithm>
#include <utility>

#include "grader/sim/runtime/runtime.hpp"

namespace strand::sim {

bool is_new_in_launch(Topic topic, Address place, Address other_place) {
    return runtime.deferred.seen.insert({topic, place, other_place}).second;
}

void defer(Topic topic, Report report, const Region& region, const bool* excuse) {
    runtime.deferred.waiting[topic].push_back(
        {std::move(report), region.serial, region.space == Space::shared, excuse});
}

void submit_barrier_fault(const Report& report) {
    runtime.deferred.has_barrier_fault = true;
    submit(report);
}

void submit_deferred() {
    auto [seen, waiting, has_barrier_fault] = std::exchange(runtime.deferred, {});
    if (has_barrier_fault || waiting.empty()) {
        return;
    }
    auto& races = waiting[Topic::race];
    auto& reads = waiting[Topic::uninitialized];
    std::erase_if(races,
                  [](const Waiting& race) { return race.excuse != nullptr && *race.excuse; });
    for (const Waiting& race : races) {
        std::erase_if(reads, [&](const Waiting& read) { return read.region == race.region; });
    }
    for (Waiting& early_return : waiting[Topic::early_return]) {
        early_return.report.is_note = std::ranges::none_of(reads, &Waiting::is_shared);
    }
    for (const Topic topic : {Topic::early_return, Topic::race, Topic::uninitialized}) {
        for (const Waiting& finding : waiting[topic]) {
            submit(finding.report);
        }
    }
}

}  // namespace strand::sim
