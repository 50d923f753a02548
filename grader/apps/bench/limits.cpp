#include "grader/apps/bench/limits.hpp"

#include <fmt/format.h>

#include "grader/apps/bench/gauges/gauge.hpp"
#include "grader/harness/wire.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/progress.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand {
namespace {

/// A gauge, and what it needs in place of all that the assignment uses.
struct Gauge {
    std::string source;
    std::vector<std::string> uses = {};
    int workers = 1;
};

std::vector<Limit> read_gauge(const Workshop& workshop, const Gauge& gauge,
                              const gauges::Order& order) {
    Assignment needs;
    needs.course_root = workshop.assignment().course_root;
    needs.use(gauge.uses, technologies());
    Plan plan = make_plan(needs, workshop.plan().backend);
    if (plan.launcher) {
        plan.launcher = workshop.plan().launcher;  // It may reach other nodes.
    }
    const Builder builder(needs, plan, workshop.workspace());
    const Program program = builder.own_driver(
        runtime_directory() / "include/grader/apps/bench/gauges" / gauge.source, plan.main());

    progress("measuring the machine");
    const auto folder = workshop.workspace().private_folder();
    const PreparedInput input = {folder, folder->path() / "order", gauge.workers};
    wire::send(open_file(input.file, O_WRONLY | O_CREAT).get(), order);
    RunOrder run_order = workshop.order_for(input, Patience::unmarked);
    run_order.timed = true;
    Session session(builder, program, {plan.launcher ? gauge.workers : 0});
    const Attempt attempt = session.run(run_order);
    if (attempt.verdict != Verdict::pass) {
        throw MachineError(fmt::format("the gauge {} got {}. {}", gauge.source,
                                       name_of(attempt.verdict), excerpt(attempt.message)));
    }

    std::vector<Limit> limits;
    for (const gauges::Reading& reading :
         wire::receive<gauges::Readings>(open_file(attempt.output, O_RDONLY).get())) {
        limits.push_back({reading.name, reading.seconds, reading.amount, reading.unit});
    }
    return limits;
}

}  // namespace

std::vector<Limit> host_limits(const Workshop& workshop, std::uint64_t bytes) {
    return read_gauge(workshop, {.source = "host.cpp", .workers = available_cores()}, {bytes});
}

std::vector<Limit> device_limits(const Workshop& workshop, std::uint64_t bytes) {
    return read_gauge(workshop, {"device.cu", {"cuda"}}, {bytes});
}

Limit transfer_limit(const Workshop& workshop, int ranks, const std::vector<double>& traffic) {
    return read_gauge(workshop, {"transfer.cpp", {"mpi"}, ranks}, {.traffic = traffic}).at(0);
}

}  // namespace strand
