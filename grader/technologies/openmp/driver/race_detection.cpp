#include "grader/technologies/openmp/driver/race_detection.hpp"

#include <fcntl.h>
#include <omp.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>

#include "grader/harness/interposing.hpp"
#include "grader/support/errors.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): others chose the names.
extern "C" {

void GOMP_parallel(strand::openmp::Body body, void* block, unsigned threads, unsigned flags);

/// Null unless ThreadSanitizer is linked.
[[gnu::weak]] void __tsan_write8(void* address);

/// Archer's own advice, ignore_noninstrumented_modules, would also hide every race that goes
/// through memcpy() or memset(), and so through std::copy and std::fill. Archer unlocks its mutexes
/// in a tail call, which would pass for a solution's misuse of one.
const char* __tsan_default_suppressions() {
    return "called_from_lib:libomp.so\ncalled_from_lib:libarcher.so\nmutex:*\n";
}

/// To match a report against those, the sanitizer would first read all debugging information.
const char* __tsan_default_options() {
    return "report_mutex_bugs=0";
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

/// LLVM's runtime will not start without leaving its name in /dev/shm, which a sandbox lacks.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved.
extern "C" int shm_open(const char* name, int flags, mode_t mode) {
    return std::string_view(name).starts_with("/__KMP_REGISTERED_LIB") && (flags & O_CREAT) != 0
               ? ::memfd_create("libomp", MFD_CLOEXEC)
               : strand::harness::call_next<shm_open>(__func__, name, flags, mode);
}

namespace strand::openmp {
namespace {

Task copied_to_heap(Task task) {
    void* const block = ::operator new(task.size, static_cast<std::align_val_t>(task.alignment));
    task.copy(block, task.block);
    task.block = block;
    return task;
}

/// For each task of a loop, whose bounds the runtime has set by then.
void copy_for_part(void* part, void* whole) {
    static_cast<MovedTask*>(part)->original =
        copied_to_heap(static_cast<MovedTask*>(whole)->original);
}

void run_from_heap(void* stand_in) {
    const MovedTask& moved = *static_cast<MovedTask*>(stand_in);
    const Task& task = moved.original;
    if (moved.is_loop) {
        std::memcpy(task.block, &moved.loop_words, 2 * sizeof(void*));
    }
    task.body(task.block);
    ::operator delete(task.block, static_cast<std::align_val_t>(task.alignment));
}

}  // namespace

void prove_race_detector() {
    if (__tsan_write8 == nullptr) {
        return;
    }
    // The sanitizer has read its options by now. Archer has not, and would print its advice.
    checked(::setenv("TSAN_OPTIONS", "ignore_noninstrumented_modules=1", 1), "set a variable");
    static std::array<std::uint64_t, 2> words;
    const Body write_own_word = [](void*) { __tsan_write8(&words.at(omp_get_thread_num())); };
    GOMP_parallel(write_own_word, nullptr, words.size(), 0);
    __tsan_write8(&words.back());
}

Task MovedTask::for_runtime() {
    if (__tsan_write8 == nullptr || original.copy == nullptr) {
        return original;
    }
    if (is_loop) {
        std::memcpy(&loop_words, original.block,
                    std::min<std::size_t>(sizeof loop_words, original.size));
    } else {
        original = copied_to_heap(original);
    }
    return {run_from_heap, this, is_loop ? copy_for_part : nullptr, sizeof(MovedTask),
            alignof(MovedTask)};
}

}  // namespace strand::openmp
