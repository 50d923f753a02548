#include "grader/sim/runtime/deferred.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

namespace strand::sim {
namespace {

struct Waiting {
    Report report;
    std::uint64_t region;  ///< Its serial: memory from the device's heap may be gone by the end.
    bool is_shared;
    const bool* excuse;
};

struct Deferred {
    std::set<std::tuple<Topic, Address, Address>> seen;
    std::map<Topic, std::vector<Waiting>> waiting;
    bool has_barrier_fault = false;
};

}  // namespace

bool is_new_in_launch(Topic topic, Address place, Address other_place) {
    return lasting<Deferred>().seen.insert({topic, place, other_place}).second;
}

void defer(Topic topic, Report report, const Region& region, const bool* excuse) {
    lasting<Deferred>().waiting[topic].push_back(
        {std::move(report), region.serial, region.space == Space::shared, excuse});
}

void submit_barrier_fault(const Report& report) {
    lasting<Deferred>().has_barrier_fault = true;
    submit(report);
}

void submit_deferred() {
    auto [seen, waiting, has_barrier_fault] = std::exchange(lasting<Deferred>(), {});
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
