// What pthread-kmers adds to the shared judge: the split stage, and the rules about threads.
#include <fmt/format.h>

#include "grader/support/text.hpp"
#include "grader/technologies/threads/counters.hpp"
#include "minimizers/grading/inputs.hpp"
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

/// On less, a scheduler that deals out large pieces could rightly leave threads without one.
bool shows_who_works(const Input& input) {
    return input.task == "find" && input.workers > 1 && total_reads(input) >= 50'000 &&
           total_bases(input) >= 10'000'000 && has_work_for_all(input);
}

/// With three helpers or more, at most one can be left alone just by finishing last.
bool took_turns(const Counters& counters, double least_share) {
    const thread_counter::Sharing sharing = thread_counter::sharing_in(counters);
    return counters.sum(thread_counter::peak) >= 3 &&
           sharing.helpers_alone > least_share * sharing.helpers &&
           sharing.alone > least_share * sharing.seconds;
}

Finding check_who_worked(const Input& input, const Counters& counters) {
    constexpr double seconds_to_read_a_base = 0.02e-9;  // No core is that fast.
    const thread_counter::Sharing sharing = thread_counter::sharing_in(counters);
    const auto bases = static_cast<double>(total_bases(input));
    if (sharing.alone > 0.85 * sharing.seconds &&
        sharing.helpers < seconds_to_read_a_base * bases) {
        return "Rule 4 is \"the threads share the work\", but one did it all, while the others "
               "slept or had ended. Give each thread its part of the reads.";
    }
    // Where many k-mers are kept, joining the results in turn can rightly be most of the work.
    if (input.parameters.modulus >= 1000 && took_turns(counters, 0.7)) {
        return "Rule 4 is \"the threads share the work\", but they took turns: each worked while "
               "the others waited. Hold no lock while finding minimizers.";
    }
    return std::nullopt;
}

Finding find_doubt(const Input& input, const Counters& counters) {
    if (!shows_who_works(input) || !counters.has(thread_counter::work_seconds)) {
        return std::nullopt;
    }
    const thread_counter::Sharing sharing = thread_counter::sharing_in(counters);
    if (sharing.alone > 0.97 * sharing.seconds || took_turns(counters, 0.9)) {
        return "On a large input, nearly all the work was done by one thread at a time. Either a "
               "serial step is very slow, or the threads are there only for show.";
    }
    return std::nullopt;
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
    return shows_who_works(input) ? check_who_worked(input, counters) : std::nullopt;
}

}  // namespace
}  // namespace strand::minimizers

int main() {
    using namespace strand::minimizers;
    return serve_judge({.stages = {{"split", check_ranges}},
                        .check_rules = check_rules,
                        .find_doubt = find_doubt});
}
