// strand-estimate: tells how long CUDA would take on a GPU. `strand` starts it.
#include <fmt/format.h>

#include "grader/apps/estimate/errands.hpp"
#include "grader/support/errors.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/locations.hpp"

int main(int count, char** arguments) {
    using namespace strand;
    using namespace strand::estimate;
    const std::map<std::string, int (*)(const Words&)> errands = {{"solution", estimate_solution},
                                                                  {"target", record_target},
                                                                  {"program", estimate_program},
#if STRAND_INSTRUCTOR
                                                                  {"card", measure_card},
                                                                  {"time", time_corpus},
                                                                  {"fit", fit_model}
#endif
    };
    try {
        reach_conda_programs();
        catch_interrupts();
        if (count < 2 || !errands.contains(arguments[1])) {
            throw InputError("this program is a part of `strand`, which starts it");
        }
        return errands.at(arguments[1])(Words({arguments + 2, arguments + count}));
    } catch (const Interrupted& interruption) {
        return 128 + interruption.signal;
    } catch (const std::exception& error) {
        fmt::print(stderr, "strand: {}\n", printable(error.what()));
        return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 3;
    }
}
