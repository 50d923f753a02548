#include "grader/sim/runtime/processor.hpp"

#include <sched.h>

#include <system_error>
#include <thread>

#include "grader/sim/runtime/shared_memory.hpp"

namespace strand::sim {

void Crew::hire() {
    cpu_set_t allowed;
    const int cores =
        ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    const auto wanted =
        std::min<std::uint64_t>(setting("STRAND_SIM_CORES", cores), most_processors);
    try {
        for (size_ = 1; size_ < wanted; ++size_) {
            std::thread([this, number = size_] { serve(number); }).detach();
        }
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer do the same work
    }
}

void Crew::serve(unsigned number) {
    Processor processor(number);
    // Not on the stack, of which a program's shared variables may leave little.
    const auto dynamic = std::make_unique<DynamicShared>();
    const auto for_crashes = std::make_unique<SignalStack>();
    processor.dynamic_shared = dynamic->bytes;
    for_crashes->install();
    std::unique_lock lock(mutex_);
    for (std::uint64_t served = 0;;) {
        job_offered_.wait(lock, [&] { return job_ != nullptr && offers_ != served; });
        served = offers_;
        const Job job = job_;
        ++at_work_;
        lock.unlock();
        job(processor, size_);
        lock.lock();
        if (--at_work_ == 0) {
            job_done_.notify_one();
        }
    }
}

void Crew::run_together(Job job) {
    if (size_ == 0) {
        hire();
    }
    std::unique_lock lock(mutex_);
    job_ = job;
    ++offers_;
    lock.unlock();
    job_offered_.notify_all();
    job(first_, size_);
    lock.lock();
    job_ = nullptr;
    job_done_.wait(lock, [&] { return at_work_ == 0; });
}

}  // namespace strand::sim
