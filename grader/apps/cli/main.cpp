// Runs `strand`, and turns what it throws into a message and an exit status.
#include <iostream>

#include "grader/apps/cli/request.hpp"
#include "grader/support/errors.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/progress.hpp"

namespace {

int report_error(const std::exception& error, int status) {
    std::cerr << "strand: " << error.what() << '\n';
    return status;
}

}  // namespace

int main(int count, char** arguments) {
    using namespace strand;
    try {
        catch_interrupts();
        const ProgressDisplay display;
        return cli::execute(count, arguments);
    } catch (const Interrupted& interruption) {
        return 128 + interruption.signal;
    } catch (const InputError& error) {
        return report_error(error, cli::bad_usage);
    } catch (const std::exception& error) {
        return report_error(error, cli::machine_failed);
    }
}
