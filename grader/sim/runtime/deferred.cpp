#include "grader/sim/runtime/deferred.hpp"

#include <algorithm>
#include <utility>

#include "grader/sim/runtime/execution.hpp"

namespace strand::sim {

bool is_new_in_launch(Topic topic, Address place, Address other_place) {
    const RuntimeLock lock;
    return runtime.deferred.seen.insert({topic, place, other_place}).second;
}

void submit_barrier_fault(const Report& report) {
    const RuntimeLock lock;
    runtime.deferred.has_barrier_fault = true;
    submit(report);
}

void submit_deferred() {
    auto [seen, races, reads, early_returns, has_barrier_fault] =
        std::exchange(runtime.deferred, {});
    const Verdict verdict = runtime.unwritten.verdict.value_or(Verdict());
    runtime.unwritten.verdict.reset();
    if (has_barrier_fault) {
        return;
    }
    for (const SuspectedRace& race : races) {
        if (race.excuse == nullptr || !*race.excuse) {
            submit(race.report);
            std::erase_if(reads,
                          [&](const UnwrittenRead& read) { return read.region == race.region; });
        }
    }
    submit_unwritten_reads(reads, early_returns, verdict);
    std::ranges::for_each(early_returns, submit_note);
}

}  // namespace strand::sim
