#include "grader/core/run/monitor.hpp"

namespace strand {

Departure prepare_launch(const Plan& plan, const Program& program, const Launch& launch,
                         const fs::path& folder, const Arguments& debugger) {
    const Build& build = program.build;
    Departure departure = {{build.wrapper + Arguments{program.executable}, folder, build.variables},
                           {}};
    Command& command = departure.command;
    for (const auto& make_monitor : build.monitors) {
        command.variables +=
            departure.monitors.emplace_back(make_monitor(folder, launch))->variables();
    }
    if (plan.launcher) {
        command = plan.launcher->command(program, command, launch.processes, debugger);
    } else {
        command.arguments = debugger + command.arguments;
    }
    return departure;
}

}  // namespace strand
