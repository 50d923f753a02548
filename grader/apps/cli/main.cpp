// Runs `strand`, and turns what it throws into a message and an exit status.
#include <iostream>

#include "grader/apps/cli/commands.hpp"
#include "grader/support/errors.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/progress.hpp"

namespace {

int report_error(const std::exception& error, int status) {
    std::cerr << "strand: " << error.what() << '\n';
    return status;
}

}  // namespace

int main(int count, char** arguments) {
    using namespace strand;
    using namespace strand::cli;
    try {
        reach_conda_programs();
        catch_interrupts();
        const ProgressDisplay display;
        CommandLine line(count, arguments);
        for (const auto add :
             {add_list, add_doctor, add_check, add_watch, add_hint, add_prepare, add_run, add_bench,
              add_submit, add_sim, add_overview, add_instructor_commands}) {
            add(line);
        }
        return line.execute();
    } catch (const Interrupted& interruption) {
        return 128 + interruption.signal;
    } catch (const InputError& error) {
        return report_error(error, bad_usage);
    } catch (const std::exception& error) {
        return report_error(error, machine_failed);
    }
}
