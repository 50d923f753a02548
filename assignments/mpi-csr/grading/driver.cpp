// Calls the function of api.hpp that a case names, on every rank. The driver's own messages use
// PMPI_ calls, which are not counted as the solution's.
#include <limits>
#include <string>
#include <vector>

#include "api.hpp"
#include "minimizers/grading/driving.hpp"
#include "minimizers/grading/serial.hpp"

namespace strand {

int to_count(std::uint64_t number) {
    if (number > std::numeric_limits<int>::max()) {
        fail(Fault::crash, "The count " + std::to_string(number) +
                               " does not fit in an int. An input this large must travel in "
                               "several messages.");
    }
    return static_cast<int>(number);
}

namespace minimizers {
namespace {

/// What the ranks without the input get for parameters: harmless, and wrong.
constexpr Parameters unknown_parameters = {.k = 1, .modulus = 1};

/// Gives every rank a copy of `owner`'s container, which must be small.
template <class Container>
void share(Container& container, int owner = root) {
    std::uint64_t size = container.size();
    PMPI_Bcast(&size, 1, MPI_UINT64_T, owner, MPI_COMM_WORLD);
    container.resize(size);
    PMPI_Bcast(container.data(), to_count(size * sizeof container[0]), MPI_BYTE, owner,
               MPI_COMM_WORLD);
}

/// Puts each rank's `numbers` into a column called `name` and the rank.
template <class Numbers>
void collect(Output& output, const std::string& name, const Numbers& numbers, Context& context) {
    for (int rank = 0; rank < context.workers(); ++rank) {
        Column& column = output.columns[name + ' ' + std::to_string(rank)];
        column.assign(numbers.begin(), numbers.end());
        share(column, rank);
    }
}

Output run_broadcast(const Input& input, Context& context) {
    Parameters got;
    context.measure([&] { got = broadcast_parameters(input.parameters, MPI_COMM_WORLD); });
    Output output;
    collect(output, "parameters", Column{got.k, got.modulus}, context);
    return output;
}

Output run_plan(const Input& input, Context& context) {
    Plan plan;
    context.measure([&] { plan = plan_shares(input.reads, input.parameters.k, input.workers); });
    const auto column = [](const std::vector<int>& all) { return Column(all.begin(), all.end()); };
    Output output;
    output.columns = {{"read_counts", column(plan.read_counts)},
                      {"read_displacements", column(plan.read_displacements)},
                      {"base_counts", column(plan.base_counts)},
                      {"base_displacements", column(plan.base_displacements)}};
    return output;
}

/// A plan that owes nothing to the solution's plan_shares().
Plan uneven_plan(const Reads& reads, int ranks) {
    Plan plan;
    const Array<offset_t>& offsets = reads.offsets;
    for (int rank = 0; rank < ranks; ++rank) {
        const auto [from, to] = uneven_part(reads.size(), rank, ranks);
        plan.read_displacements.push_back(to_count(from));
        plan.read_counts.push_back(to_count(to - from));
        plan.base_displacements.push_back(to_count(offsets[from]));
        plan.base_counts.push_back(to_count(offsets[to] - offsets[from]));
    }
    return plan;
}

Output run_scatter(const Input& input, Context& context) {
    const Plan plan = context.rank() == root ? uneven_plan(input.reads, context.workers()) : Plan();
    Reads mine;
    context.measure([&] { mine = scatter_reads(input.reads, plan, MPI_COMM_WORLD); });
    Output output;
    collect(output, "values", mine.values, context);
    collect(output, "offsets", mine.offsets, context);
    return output;
}

Output run_gather(Input& input, Context& context) {
    share(input.reads.values);
    share(input.reads.offsets);
    PMPI_Bcast(&input.parameters, sizeof input.parameters, MPI_BYTE, root, MPI_COMM_WORLD);
    const Range range = uneven_part(input.reads.size(), context.rank(), context.workers());
    const MinimizerLists mine = solve_serially(input.reads, range, input.parameters);
    return measure_lists(input, context, [&] { return gather_lists(mine, MPI_COMM_WORLD); });
}

/// For `strand bench`: the time of the whole job with no message in it. Each rank has its share
/// beforehand, and is a communicator of its own.
Output run_compute(const Input& input, Context& context) {
    const Parameters parameters = broadcast_parameters(input.parameters, MPI_COMM_WORLD);
    const Plan plan =
        context.rank() == root ? plan_shares(input.reads, parameters.k, input.workers) : Plan();
    const Reads mine = scatter_reads(input.reads, plan, MPI_COMM_WORLD);
    MinimizerLists lists;
    context.measure([&] { lists = find_minimizers(mine, parameters, MPI_COMM_SELF); });
    return answer(input, gather_lists(lists, MPI_COMM_WORLD));
}

Output run_find(const Input& input, Context& context) {
    return measure_lists(input, context, [&] {
        return find_minimizers(input.reads, input.parameters, MPI_COMM_WORLD);
    });
}

}  // namespace

Output run_case(Input& input, Context& context) {
    share(input.task);
    if (context.rank() != root) {
        input.parameters = unknown_parameters;
    }
    const Tasks tasks = {{"broadcast", run_broadcast}, {"plan", run_plan},
                         {"scatter", run_scatter},     {"gather", run_gather},
                         {"compute", run_compute},     {"find", run_find}};
    return run_task(tasks, input, context);
}

}  // namespace minimizers
}  // namespace strand
