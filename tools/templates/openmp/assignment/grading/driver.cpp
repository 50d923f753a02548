// Calls the function of api.hpp that a case names. It is linked with the solution.
#include "grader/harness/driver.hpp"

#include "api.hpp"
#include "messages.hpp"

namespace strand {
namespace {

Output run_case(Input& input, Context& context) {
    Output output;
    if (input.task == Task::range) {
        output.counts.resize(input.numbers.size());
        context.measure([&] { count_range(input.numbers, output.counts); });
    } else {
        context.measure([&] { output.counts = count_all(input.numbers); });
    }
    return output;
}

}  // namespace
}  // namespace strand

int main() {
    return strand::serve(strand::run_case);
}
