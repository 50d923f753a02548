// Calls the function of api.hpp that a case names. It is linked with the solution.
#include "api.hpp"
#include "grader/harness/driver.hpp"
#include "messages.hpp"

namespace strand {
namespace {

/// The driver copies, so that this stage can pass before the next one is written.
Output run_range(const Input& input, Context& context) {
    DeviceBuffer<Number> numbers(input.numbers.size());
    DeviceBuffer<Count> counts(input.numbers.size());
    poison(counts.span());
    context.time_apart("upload", [&] { copy_to_device(numbers.span(), input.numbers); });
    context.measure([&] { count_range(numbers.span(), counts.span()); });
    Output output;
    context.time_apart("download", [&] { output.counts = counts.to_host(); });
    return output;
}

Output run_case(Input& input, Context& context) {
    if (input.task == Task::range) {
        return run_range(input, context);
    }
    Output output;
    context.measure([&] { output.counts = count_all(input.numbers); });
    return output;
}

}  // namespace
}  // namespace strand

int main() {
    return strand::serve(strand::run_case);
}
