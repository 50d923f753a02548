#include "grader/apps/classroom/turns.hpp"

#include <fmt/format.h>

#include "grader/support/progress.hpp"

namespace strand::classroom {
namespace {

FileLock wait_for_lock(std::string_view name, FileLock::Mode mode = FileLock::Mode::exclusive) {
    // Not TMPDIR, which a scheduler may set for each job.
    FileLock lock(fmt::format("/tmp/strand-grading-{}-{}.lock", ::getuid(), name), mode);
    if (!lock.try_lock()) {
        progress("waiting for another grader on this machine");
        lock.lock();
    }
    return lock;
}

}  // namespace

FileLock take_turn(Activity activity) {
    const bool is_timing = activity == Activity::timing;
    // Whoever waits holds the gate, so that nobody else can start either activity meanwhile.
    const FileLock gate = wait_for_lock("gate");
    wait_for_lock(is_timing ? "checking" : "timing");
    return wait_for_lock(is_timing ? "timing" : "checking", FileLock::Mode::shared);
}

}  // namespace strand::classroom
