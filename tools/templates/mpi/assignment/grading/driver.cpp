// Calls the function of api.hpp that a case names, on every rank. It is linked with the solution.
#include "grader/harness/driver.hpp"

#include "api.hpp"
#include "messages.hpp"

namespace strand {
namespace {

Output run_case(Input& input, Context& context) {
    // Only the root gets the input. A PMPI_ call is not counted as the solution's.
    PMPI_Bcast(&input.task, sizeof input.task, MPI_BYTE, root, MPI_COMM_WORLD);
    Output output;
    if (input.task == Task::range) {
        output.counts.resize(input.numbers.size());
        context.measure([&] { count_range(input.numbers, output.counts); });
    } else {
        context.measure([&] { output.counts = count_all(input.numbers, MPI_COMM_WORLD); });
    }
    return output;
}

}  // namespace
}  // namespace strand

int main() {
    return strand::serve(strand::run_case);
}
