// Builds and runs the programs that measure the machine itself.
#include <fmt/format.h>

#include "grader/apps/bench/rows.hpp"
#include "grader/harness/wire.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/progress.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand {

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

}  // namespace strand
