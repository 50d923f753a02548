// Follows the loops of device code: those that wait for other threads, and those that do not end.

#include <algorithm>
#include <strand_sim/rewritten.hpp>

#include "grader/sim/runtime/deferred.hpp"
#include "grader/sim/runtime/scheduler.hpp"

namespace strand::sim {
namespace {

/// A thread that polls more places than it remembers still gives way this often.
constexpr unsigned polls_per_yield = 1024;

/// Lets the others run, and goes on when none of its block can.
void spin(Address caller) {
    now.thread->waits_at = caller;
    now.warp->spinning |= now.thread->bit;
    wait_until_woken();
}

[[noreturn]] void report_hang(const std::string& what, const char* cure, const Stack& where) {
    submit_deferred();
    flush_device_output();
    submit_and_exit({Kind::hang, describe_running() + what, cure, where});
}

[[gnu::noinline]] void look_for_endless_loop() {
    Processor& processor = *now.processor;
    std::uint64_t shared_reads = 0;
    for (const AccessSite* site : runtime.sites.in_launch()) {
        shared_reads += site->tallies[channel_of(true, false)].accesses;
    }
    now.steps += steps_per_access *
                 (shared_reads - std::exchange(processor.known_shared_reads, shared_reads));
    now.next_look = now.steps + iterations_between_pauses;
    if (!runtime.checks) {
        give_way();
        return;
    }
    if (std::exchange(now.has_switched, false)) {
        processor.last_switch_step = now.steps;
    }
    if (std::exchange(processor.known_exits, now.exits) != now.exits) {
        processor.last_exit_step = now.steps;
    }
    // A serial library call may take as long as it needs.
    if (runtime.launch.kernel.serial ||
        (now.steps - processor.last_switch_step <= runtime.patience &&
         now.steps - processor.last_exit_step <= 8 * runtime.patience)) {
        return;
    }
    report_hang(" is in a loop that does not end",
                "Check that every iteration gets nearer to the loop's end. A flag that "
                "another thread sets must be volatile or atomic. If the loop is only very "
                "long, raise STRAND_SIM_HANG_STEPS.",
                running_stack());
}

}  // namespace

void report_endless_spin(bool blocks_remain) {
    for (const auto& block : now.processor->resident) {
        for (Thread& thread : block->threads) {
            if ((block->warps[thread.warp()].spinning & thread.bit) != 0) {
                now.block = block.get();
                now.thread = &thread;
                report_hang(" waits in a loop for a change that no running thread will make",
                            blocks_remain
                                ? "A GPU holds only so many blocks at once, so a block must not "
                                  "wait for later ones. Split the work into two kernels."
                                : "Check that some thread sets the flag or releases the lock, on "
                                  "every path and before it waits at a barrier.",
                            kernel_stack(thread.waits_at));
            }
        }
    }
    report_hang(" cannot go on", "Check what its threads wait for.", runtime.launch.origin);
}

bool poll(std::uint64_t what_it_saw, Address caller) {
    Thread& thread = *now.thread;
    const std::uint64_t look =
        (what_it_saw * 0x9e3779b97f4a7c15 + (now.trail - thread.trail)) ^ caller << 32;
    auto& recent = thread.recent_polls;
    auto* const end = recent.data() + std::min<std::size_t>(thread.polls, recent.size());
    const bool is_spinning = std::find(recent.data(), end, look) != end;
    recent[thread.polls++ % recent.size()] = look;
    if (is_spinning || thread.polls % polls_per_yield == 0) {
        spin(caller);
    }
    thread.trail = now.trail;
    return is_spinning;
}

void give_way() noexcept {
    if (mode == Mode::kernel) {
        now.warp->paused |= now.thread->bit;
        spin(STRAND_SIM_CALLER);
        now.warp->paused &= ~now.thread->bit;
    }
}

LoopEntry enter_loop() noexcept {
    static constinit thread_local std::uint64_t outside_kernels = 0;
    return mode == Mode::kernel ? LoopEntry{now.thread->path, &now.thread->path}
                                : LoopEntry{0, &outside_kernels};
}

void next_iteration(std::uint64_t path) noexcept {
    if (mode == Mode::kernel) [[likely]] {
        now.thread->path = path;
        count_iterations(1);
    }
}

void count_iterations(unsigned count) noexcept {
    if (mode == Mode::kernel) [[likely]] {
        now.thread->iterations += count;
        now.steps += count;
        if (now.steps > now.next_look) [[unlikely]] {
            look_for_endless_loop();
        }
    }
}

void leave_loop(std::uint64_t outer_path, unsigned uncounted_iterations) noexcept {
    if (mode == Mode::kernel) [[likely]] {
        now.thread->path = outer_path;
        now.thread->iterations += uncounted_iterations;
        now.steps += uncounted_iterations;
    }
}

}  // namespace strand::sim
