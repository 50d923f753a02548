// `uses = ["threads"]`: POSIX threads and std::thread.
#include "grader/core/toolchain/commands.hpp"
#include "grader/technologies/threads/counters.hpp"
#include "grader/technologies/threads/race_detector.hpp"

namespace strand::threads {
namespace {

class Threads final : public Technology {
public:
    [[nodiscard]] std::vector<std::string> names() const override { return {"threads"}; }

    void shape(Plan& plan, const Demands& demands) const override {
        using namespace thread_counter;
        demands.settings.allow_only({});
        add_race_detector(plan,
                          "Give each thread data of its own, guard shared data with one mutex, and "
                          "join a thread before using what it wrote.");
        for (Build& build : plan.builds) {
            // The probe stands in front of the C library, where a sanitizer stands already.
            if (!build.is_sanitized) {
                build.libraries.push_back(runtime_library("threads_probe"));
                build.linker_options.emplace_back("--undefined=pthread_create");
                build.counters.insert(build.counters.end(), {created, peak, unjoined, cpu_seconds,
                                                             work_seconds, alone_seconds});
            }
        }
        plan.known_good.emplace_back("grader/technologies/threads/driver/known_good.hpp");
        plan.worker_seconds = cpu_seconds;
    }
};

}  // namespace

const Technology& technology() {
    static const Threads only;
    return only;
}

}  // namespace strand::threads
