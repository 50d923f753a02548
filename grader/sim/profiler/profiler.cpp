// The observer of a profiled program, and the hooks that the linker puts in the place of the
// checks.

#include <algorithm>
#include <cstring>
#include <deque>

#include "grader/sim/profiler/recorder.hpp"
#include "grader/sim/runtime/scheduler.hpp"

namespace strand::sim {
namespace {

class Profiler final : public Observer {
public:
    [[nodiscard]] int processors() const override { return processors_; }

    void begin_interval() override {
        parts_.clear();
        host_blocks = recorder.events = 0;
        has_queued_ = false;
    }

    void end_interval() override {
        part_for("host", "", 0).counts.steps = static_cast<double>(host_blocks);
        std::string lines = text("interval\t%lu\t%d\n", recorder.events + host_blocks,
                                 static_cast<int>(has_several_streams()));
        for (const Part& part : parts_) {
            lines += describe(part);
        }
        append_to_log(lines);
    }

    void begin_launch() override { recorder.begin_launch(); }

    void end_launch() override {
        const Launch& launch = runtime.launch;
        if (launch.kernel.library.allocates) {
            note(Chore::allocation, 0);
        }
        Part& part = part_for(launch.kernel.serial ? "library" : "kernel", launch.name,
                              reinterpret_cast<Address>(launch.kernel.run_thread));
        recorder.end_launch(part.counts, part.blame);
        has_queued_ = true;
    }

    void note_atomic(const Access& access) override {
        recorder.touch(access.address, access.bytes, access.is_write, access.caller, true);
    }

    void note(Chore chore, std::size_t bytes) override {
        // To wait for nothing takes next to no time.
        if (chore == Chore::wait && !std::exchange(has_queued_, false)) {
            return;
        }
        has_queued_ |= chore != Chore::wait && chore != Chore::allocation;
        Counts& counts = part_for(chore_names[static_cast<std::size_t>(chore)], "", 0).counts;
        ++counts.launches;
        counts.bytes += static_cast<double>(bytes);
    }

    Recorder recorder;
    std::uint64_t host_blocks = 0;  ///< Host threads may race for it. It is only a rough count.

private:
    struct Part {
        std::string_view kind;
        std::string name;
        Address identity;
        Stack origin;
        Counts counts = {};
        Blame blame = {};
    };

    Part& part_for(std::string_view kind, const std::string& name, Address identity) {
        const auto found = std::ranges::find_if(parts_, [&](const Part& part) {
            return part.identity == identity && part.kind == kind && part.name == name;
        });
        return found != parts_.end()
                   ? *found
                   : parts_.emplace_back(Part{kind, name, identity, stack_here()});
    }

    static std::string describe(const Part& part) {
        std::string line =
            "part\t" + std::string(part.kind) + '\t' + part.name + text("\t%zu", part.identity);
        for (const Count& count : all_counts) {
            const double value = part.counts.*count.member;
            line += value > 0 ? text("\t%s=%.6g", count.key, value) : "";
        }
        line += "\t@origin=";
        for (const Address frame : part.origin) {
            line += text("%zu ", frame);
        }
        for (std::size_t spot = 1; spot < spot_names.size(); ++spot) {
            const auto worst = std::ranges::max_element(
                part.blame[spot], {}, [](const auto& entry) { return entry.second; });
            if (worst != part.blame[spot].end() && worst->second > 0) {
                line += text("\t@%s=%zu", spot_names[spot], worst->first);
            }
        }
        return line + '\n';
    }

    std::deque<Part> parts_;
    bool has_queued_ = false;
    int processors_ = static_cast<int>(setting(processors_variable, processor_count));
};

/// Made after the runtime and before a program's globals, and like it never destroyed.
union ProfilerStorage {
    constexpr ProfilerStorage() : not_yet() {}
    ~ProfilerStorage() {}  // NOLINT(modernize-use-equals-default): that one would be deleted

    char not_yet;
    Profiler made;
};
constinit ProfilerStorage profiler_storage;
constexpr Profiler& profiler = profiler_storage.made;

[[gnu::constructor(102)]] void begin_profile() {
    observer = std::construct_at(&profiler);
}

[[gnu::always_inline]] inline void note_access(const void* pointer, unsigned bytes, bool is_write,
                                               Address caller) {
    if (mode != Mode::kernel) {
        return;
    }
    if (const Address address = address_of(pointer); local_memory.holds(address)) {
        profiler.recorder.touch_local(address, address_of(__builtin_dwarf_cfa()), caller);
    } else {
        profiler.recorder.touch(address, bytes, is_write, caller, false);
    }
}

/// A struct, in the pieces that count_struct() explains.
void note_range(const void* pointer, std::size_t bytes, bool is_write, Address caller) {
    if (mode != Mode::kernel || local_memory.holds(address_of(pointer))) {
        return;
    }
    const unsigned width = bytes % 4 == 0 && bytes > 4 ? 4 : 1;
    for (std::size_t piece = 0; piece < bytes / width; ++piece) {
        profiler.recorder.touch(address_of(pointer) + piece * width, width, is_write, caller, false,
                                piece);
    }
}

[[gnu::noinline]] void note_volatile(const void* pointer, unsigned bytes, bool is_write,
                                     Address caller) {
    if (mode == Mode::kernel && !local_memory.holds(address_of(pointer))) {
        if (!is_write) {
            poll(address_of(pointer), caller);
        }
        profiler.recorder.touch(address_of(pointer), bytes, is_write, caller, false);
    }
}

}  // namespace

extern "C" {

void __sanitizer_cov_trace_pc() {
    if (mode == Mode::kernel) [[likely]] {
        profiler.recorder.enter_basic_block(STRAND_SIM_CALLER);
    } else if (mode == Mode::host && observer != nullptr) {
        ++profiler.host_blocks;
    }
}

#define STRAND_SIM_WRAPS(bytes)                                     \
    void __wrap___tsan_read##bytes(const void* pointer) {           \
        note_access(pointer, bytes, false, STRAND_SIM_CALLER);      \
    }                                                               \
    void __wrap___tsan_write##bytes(const void* pointer) {          \
        note_access(pointer, bytes, true, STRAND_SIM_CALLER);       \
    }                                                               \
    void __wrap___tsan_volatile_read##bytes(const void* pointer) {  \
        note_volatile(pointer, bytes, false, STRAND_SIM_CALLER);    \
    }                                                               \
    void __wrap___tsan_volatile_write##bytes(const void* pointer) { \
        note_volatile(pointer, bytes, true, STRAND_SIM_CALLER);     \
    }
STRAND_SIM_WRAPS(1)
STRAND_SIM_WRAPS(2)
STRAND_SIM_WRAPS(4)
STRAND_SIM_WRAPS(8)
STRAND_SIM_WRAPS(16)

void __wrap___tsan_read_range(const void* pointer, std::size_t bytes) {
    note_range(pointer, bytes, false, STRAND_SIM_CALLER);
}

void __wrap___tsan_write_range(const void* pointer, std::size_t bytes) {
    note_range(pointer, bytes, true, STRAND_SIM_CALLER);
}

void* __wrap_strand_sim_memmove(void* to, const void* from, std::size_t bytes) {
    note_range(from, bytes, false, STRAND_SIM_CALLER);
    // One call is two points. Any address within it gives its line.
    note_range(to, bytes, true, STRAND_SIM_CALLER - 1);
    return std::memmove(to, from, bytes);
}

void* __wrap_strand_sim_memset(void* to, int value, std::size_t bytes) {
    note_range(to, bytes, true, STRAND_SIM_CALLER);
    return std::memset(to, value, bytes);
}

}  // extern "C"

}  // namespace strand::sim
