// What pthread-kmers adds to the shared judge: the split stage, and the rules about threads.
#include <fmt/format.h>

#include "grader/support/text.hpp"
#include "grader/technologies/threads/counters.hpp"
#include "minimizers/grading/judging.hpp"

namespace strand::minimizers {
namespace {

Finding check_ranges(const Input& input, const Output& output) {
    const Column begins = output.column("begin");
    const Column ends = output.column("end");
    const auto parts = static_cast<std::size_t>(input.workers);
    if (begins.size() != parts || ends.size() != parts) {
        return fmt::format("Expected {}, but got {}. A part with no reads gets an empty range.",
                           counted(parts, "range"), begins.size());
    }
    std::vector<Range> ranges(parts);
    for (std::size_t part = 0; part < parts; ++part) {
        ranges[part] = {begins[part], ends[part]};
    }
    return check_split(input, ranges, "range");
}

Finding check_rules(const Input& input, const Counters& counters) {
    if (input.task != "find" || !counters.has(thread_counter::created)) {
        return std::nullopt;
    }
    const double created = counters.sum(thread_counter::created);
    const double peak = counters.sum(thread_counter::peak);
    if (const double unjoined = counters.sum(thread_counter::unjoined); unjoined > 0) {
        return fmt::format(
            "Rule 1 is \"join every thread before you return\", but {} of {} were "
            "not joined.",
            unjoined, created);
    }
    if (peak > input.workers) {
        return fmt::format(
            "Rule 2 is \"never have more than `threads` threads started and not "
            "joined\", but there were {} for threads = {}.",
            peak, input.workers);
    }
    if (has_work_for_all(input) && peak + 1 < input.workers) {
        return fmt::format(
            "Rule 3 is \"use all `threads` threads at the same time\", but for threads = {} the "
            "solution started {}, and at most {} at a time.{}",
            input.workers, created, peak,
            created > peak ? " Start all of them before you join the first." : "");
    }
    return std::nullopt;
}

}  // namespace
}  // namespace strand::minimizers

int main() {
    using namespace strand::minimizers;
    return serve_judge({.stages = {{"split", check_ranges}}, .check_rules = check_rules});
}
