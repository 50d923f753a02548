#include "grader/apps/classroom/turns.hpp"

#include <fmt/format.h>
#include <sys/file.h>

#include <chrono>
#include <thread>

#include "grader/support/files.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/progress.hpp"

namespace strand::classroom {
namespace {

Descriptor wait_for_lock(std::string_view name, int kind) {
    // Not TMPDIR, which a scheduler may set for each job.
    Descriptor file = open_file(fmt::format("/tmp/strand-grading-{}-{}.lock", ::getuid(), name),
                                O_RDONLY | O_CREAT | O_NOFOLLOW);
    while (::flock(file.get(), kind | LOCK_NB) < 0) {
        if (errno != EWOULDBLOCK) {
            throw MachineError("cannot lock a file: " + error_text());
        }
        progress("waiting for another grader on this machine");
        throw_if_interrupted();
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    return file;
}

}  // namespace

Turn::Turn(Activity activity) {
    const bool is_timing = activity == Activity::timing;
    // Whoever waits holds the gate, so that nobody else can start either activity meanwhile.
    const Descriptor gate = wait_for_lock("gate", LOCK_EX);
    wait_for_lock(is_timing ? "checking" : "timing", LOCK_EX);
    share_ = wait_for_lock(is_timing ? "timing" : "checking", LOCK_SH);
}

}  // namespace strand::classroom
