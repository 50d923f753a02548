// How fast one core, and all cores, copy main memory. Bytes read and written both count.
#include <thread>

#include "grader/apps/bench/gauges/gauge.hpp"
#include "grader/harness/driver.hpp"

namespace strand::gauges {
namespace {

Reading copy_on(std::size_t threads, const std::vector<char>& source, std::vector<char>& target) {
    const auto copy_part = [&](std::size_t part) {
        const std::size_t begin = source.size() * part / threads;
        const std::size_t end = source.size() * (part + 1) / threads;
        std::copy_n(source.data() + begin, end - begin, target.data() + begin);
    };
    std::ranges::fill(target, 0);
    const double seconds = median_seconds([&] {
        std::vector<std::jthread> others;
        for (std::size_t part = 1; part < threads; ++part) {
            others.emplace_back(copy_part, part);
        }
        copy_part(0);
    });
    if (target != source) {
        fail(Fault::wrong_answer, "The copy differs from its source.");
    }
    return {threads == 1 ? "host copy, one core" : "host copy, all cores", seconds,
            2.0 * source.size()};
}

Readings run_case(Order& order, Context& context) {
    const std::vector<char> source(order.bytes, 1);
    std::vector<char> target(order.bytes);
    Readings readings;
    context.measure([&] {
        readings.push_back(copy_on(1, source, target));
        if (context.workers() > 1) {
            readings.push_back(copy_on(context.workers(), source, target));
        }
    });
    return readings;
}

}  // namespace
}  // namespace strand::gauges

int main() {
    return strand::serve(strand::gauges::run_case);
}
