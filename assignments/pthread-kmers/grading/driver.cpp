// Calls the function of api.hpp that a case names.
#include <system_error>
#include <vector>

#include "api.hpp"
#include "minimizers/grading/driving.hpp"
#include "minimizers/grading/serial.hpp"

namespace strand {

void check_pthread(int status) {
    if (status != 0) {
        fail(Fault::crash, "A pthread call failed: " + std::generic_category().message(status));
    }
}

namespace minimizers {
namespace {

Output run_split(const Input& input, Context& context) {
    std::vector<Range> ranges;
    context.measure([&] { ranges = split_reads(input.reads, input.parameters.k, input.workers); });
    Output output;
    for (const Range range : ranges) {
        output.columns["begin"].push_back(range.begin);
        output.columns["end"].push_back(range.end);
    }
    return output;
}

/// Asks for one range at a time, and strings the answers together for the judge.
Output run_ranges(const Input& input, Context& context) {
    std::vector<MinimizerLists> parts(input.workers);
    const auto range_of = [&](std::size_t part) {
        return uneven_part(input.reads.size(), part, parts.size());
    };
    context.measure([&] {
        for (std::size_t part = 0; part < parts.size(); ++part) {
            parts[part] = find_in_range(input.reads, range_of(part), input.parameters);
        }
    });
    Output output;
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const auto [begin, end] = range_of(part);
        const MinimizerLists& lists = parts[part];
        if (const auto fault = offsets_fault(lists.offsets, end - begin, lists.values.size())) {
            fail(Fault::wrong_answer, "For the range from read " + std::to_string(begin) +
                                          " up to " + std::to_string(end) + ": " + *fault);
        }
        for (std::size_t row = 0; row < lists.size(); ++row) {
            output.lists.push_back(lists[row]);
        }
    }
    return output;
}

Output run_concatenate(const Input& input, Context& context) {
    std::vector<MinimizerLists> parts(input.workers);
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const Range range = uneven_part(input.reads.size(), part, parts.size());
        parts[part] = solve_serially(input.reads, range, input.parameters);
    }
    return measure_lists(input, context, [&] { return concatenate(parts); });
}

Output run_find(const Input& input, Context& context) {
    return measure_lists(input, context, [&] {
        return find_minimizers(input.reads, input.parameters, context.workers());
    });
}

}  // namespace

Output run_case(Input& input, Context& context) {
    const Tasks tasks = {{"split", run_split},
                         {"range", run_ranges},
                         {"concatenate", run_concatenate},
                         {"find", run_find}};
    return run_task(tasks, input, context);
}

}  // namespace minimizers
}  // namespace strand
