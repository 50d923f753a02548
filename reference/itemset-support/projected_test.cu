// Runs in the simulator. The cases that it can check are all too small for tuned.cu to project.
#include "projected.cuh"

#include <cstdio>
#include <cstdlib>

#include "datasets/random.hpp"

void strand::fail(Fault /*fault*/, const std::string& message) {
    std::fprintf(stderr, "%s\n", message.c_str());
    std::exit(1);
}

namespace strand::itemsets {
namespace {

using datasets::Random;
using Row = std::uint64_t;

/// Each pivot takes another path.
constexpr Row rare = 1;                   // Its stretches end at the limit of 16 bits.
constexpr Row universal = 1 << 1;         // Not worth a projection.
constexpr Row absent = 1 << 2;            // Its stretches have no holders.
constexpr Row clustered = Row{1} << 33;   // Fills a whole tile, and lies in a row's second word.
constexpr unsigned projected_pivots = 3;  // All but `universal`.

std::vector<Row> make_transactions(Random& random) {
    std::vector<Row> rows(6 * tile_rows + 77);
    for (std::size_t index = 0; index < rows.size(); ++index) {
        const Row others = random.next() & ~(rare | absent | clustered);
        rows[index] = others | universal | (random.below(50) == 0 ? rare : 0) |
                      (index + tile_rows + 500 >= rows.size() ? clustered : 0);
    }
    return rows;
}

/// Adds `count` patterns that start with `pivot`. A few are longer than an ItemList.
void add_patterns(std::vector<Row>& rows, Row pivot, std::size_t count, Random& random) {
    for (std::size_t index = 0; index < count; ++index) {
        Row row = pivot;
        for (std::size_t more = index % 64 == 0 ? 9 : index % 4; more > 0; --more) {
            row |= pivot << random.below(31);
        }
        rows.push_back(row);
    }
}

DeviceRows as_rows(const DeviceBuffer<Row>& rows) {
    return {reinterpret_cast<const std::uint8_t*>(rows.data()), rows.size(), sizeof(Row)};
}

void expect_the_serial_supports() {
    Random random(1);
    const std::vector<Row> transactions = make_transactions(random);
    std::vector<Row> patterns = {0};
    add_patterns(patterns, rare, batch_size + 3, random);
    add_patterns(patterns, universal, 40, random);
    add_patterns(patterns, absent, 600, random);
    add_patterns(patterns, clustered, 600, random);

    Carver dry_run;
    const Projected sized(dry_run, patterns.size(), transactions.size(), sizeof(Row));
    DeviceBuffer<std::byte> scratch(dry_run.used());
    const DeviceBuffer<Row> device_patterns(patterns);
    const DeviceBuffer<Row> device_transactions(transactions);
    DeviceBuffer<support_t> supports(std::vector<support_t>(patterns.size(), 1));
    Carver carver(scratch.span());
    const Projected projected(carver, patterns.size(), transactions.size(), sizeof(Row));
    projected.add_supports(as_rows(device_patterns), as_rows(device_transactions), supports.span());

    const std::vector<support_t> found = supports.to_host();
    for (std::size_t index = 0; index < patterns.size(); ++index) {
        const Row pattern = patterns[index];
        const support_t holders =
            std::ranges::count_if(transactions, [=](Row row) { return (pattern & ~row) == 0; });
        if (found[index] != 1 + holders) {
            fail(Fault::wrong_answer, "Pattern " + std::to_string(index) + " has a wrong support.");
        }
    }

    std::vector<Pivot> pivots(projected.plan().pivots.size);
    copy_to_host(pivots, projected.plan().pivots);
    if (std::ranges::count_if(pivots, &Pivot::batches) != projected_pivots) {
        fail(Fault::wrong_answer, "The input no longer takes the paths that it was made for.");
    }
}

}  // namespace
}  // namespace strand::itemsets

int main() {
    strand::itemsets::expect_the_serial_supports();
}
