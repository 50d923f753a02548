#include "grader/sim/runtime/trials.hpp"

#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <ctime>
#include <functional>
#include <memory>
#include <span>

#include "grader/sim/runtime/guesses.hpp"
#include "grader/sim/runtime/races.hpp"

namespace strand::sim {

/// What the trials of one launch share with each other and with their parent.
struct Trial {
    struct Store {
        Address word;
        std::uint32_t value;
        std::uint8_t bytes;    ///< A bit for each that was stored.
        std::uint8_t differs;  ///< A bit for each that some trial has left with another value.
        bool can_be_spoiled;
    };
    /// What one trial has done so far.
    struct Outcome {
        std::size_t stores;
        std::uint64_t output;  ///< A hash.
        std::uint64_t steps;
        std::clock_t time;
        Reach reach;  ///< `result` until it has finished.
    };

    Fill fill;
    Address only_caller;  ///< If it is not 0, all other reads get zeros.
    Outcome outcome;
    Outcome first;
    std::array<Address, 32> callers;  ///< Of the unwritten reads, as far as there is room.
    std::size_t caller_count;
    Guesses guesses;
    /// Those of the first trial. Only the pages in use cost memory.
    std::array<Store, std::size_t{1} << 26> stores;
};

namespace {

/// Past these, in one trial or in all of a program or test case, fewer are made.
constexpr std::uint64_t most_steps_for_all_fills = std::uint64_t{1} << 26;
constexpr std::uint64_t most_steps_in_all_trials = std::uint64_t{1} << 31;

/// What a fork is charged.
constexpr std::uint64_t steps_per_trial = std::uint64_t{1} << 20;

Trial& trial() {
    return *runtime.unwritten.trial;
}

bool is_first_trial() {
    return trial().fill == Fill::zeros;
}

void begin_trial(Trial& shared) {
    runtime.unwritten.trial = &shared;
    runtime.unwritten.notes_comparisons = shared.fill == Fill::random;
    runtime.gauge.detach();
    runtime.sites.forget_regions();
    now.tracks_races = now.counts_costs = now.counts_warp_costs = false;
    shared.outcome.steps = now.steps;

    // No handler of the program may run, and no core file be written.
    struct sigaction action = {};
    action.sa_handler = [](int) { fail_trial(); };
    action.sa_flags = SA_ONSTACK;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGVTALRM}) {
        check_system_call(::sigaction(signal, &action, nullptr) == 0, "set up a trial");
    }
    // A value that keeps a loop going for far longer than zeros do has changed the launch.
    const itimerval limit{{},
                          {is_first_trial() ? 0 : 1 + 20 * shared.first.time / CLOCKS_PER_SEC, 0}};
    check_system_call(::setitimer(ITIMER_VIRTUAL, &limit, nullptr) == 0 &&
                          ::prctl(PR_SET_PDEATHSIG, SIGKILL) == 0,
                      "set up a trial");
}

/// Returns in the trial, and then again in the parent.
Reach hold_trial(Trial& shared, Fill fill, Address only_caller = 0) {
    shared.fill = fill;
    shared.only_caller = only_caller;
    shared.outcome = {.stores = 0, .output = 0, .steps = 0, .time = 0, .reach = Reach::result};
    const pid_t child = ::fork();
    check_system_call(child >= 0, "start a process that tries out unwritten values");
    if (child == 0) {
        begin_trial(shared);
        return Reach::result;
    }
    // A program that ignores SIGCHLD gets no status, but it waits all the same.
    int status = 0;
    while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (WIFSIGNALED(status)) {
        machine_failed(
            "a process that tried out unwritten values was killed, as for lack of memory");
    }
    runtime.unwritten.steps_in_trials += steps_per_trial + shared.first.steps;
    return shared.outcome.reach;
}

bool has_time_for_more(const Trial& shared) {
    return shared.first.steps < most_steps_for_all_fills &&
           runtime.unwritten.steps_in_trials < most_steps_in_all_trials;
}

/// The reads that reach as far on their own.
std::vector<Address> find_culprits(Trial& shared, Fill fill, Reach reach) {
    std::vector<Address> culprits;
    const std::size_t count = shared.caller_count;
    if (count == 1 || count == shared.callers.size() || !has_time_for_more(shared)) {
        return culprits;
    }
    for (std::size_t i = 0; i < count && !is_in_trial(); ++i) {
        if (hold_trial(shared, fill, shared.callers[i]) >= reach) {
            culprits.push_back(shared.callers[i]);
        }
    }
    return culprits;
}

std::vector<Span> spoiled_bytes(const Trial& shared) {
    std::vector<Span> spans;
    for (const Trial::Store& store : std::span(shared.stores).first(shared.first.stores)) {
        for_each_lane(store.differs, [&](unsigned byte) {
            const Address address = store.word + byte;
            if (spans.empty() || spans.back().begin + spans.back().size != address) {
                spans.push_back({address, 0});
            }
            ++spans.back().size;
        });
    }
    return spans;
}

/// In a trial every call of hold_trial() gives Reach::result, and so this returns at once.
Verdict try_all_fills(Trial& shared) {
    if (hold_trial(shared, Fill::zeros) == Reach::result) {
        return {Reach::result};
    }
    shared.first = shared.outcome;
    const Fill end = has_time_for_more(shared) ? Fill::end : Fill::largest;
    Reach reach = Reach::nowhere;
    Fill farthest = Fill::zeros;
    for (Fill fill = Fill::ones; fill != end && reach != Reach::result;
         fill = static_cast<Fill>(static_cast<int>(fill) + 1)) {
        if (shared.guesses.is_worth_trying(fill) && hold_trial(shared, fill) > reach) {
            reach = is_in_trial() ? Reach::result : shared.outcome.reach;
            farthest = fill;
        }
    }
    if (is_in_trial() || reach == Reach::nowhere) {
        return {};
    }
    std::vector<Span> spoiled =
        reach == Reach::result ? std::vector<Span>() : spoiled_bytes(shared);
    return {reach, find_culprits(shared, farthest, reach), std::move(spoiled)};
}

/// The fill for the values that this instruction reads.
Fill fill_for(Address caller) {
    Trial& shared = trial();
    const std::span known = std::span(shared.callers).first(shared.caller_count);
    if (known.size() < shared.callers.size() && std::ranges::find(known, caller) == known.end()) {
        shared.callers[shared.caller_count++] = caller;
    }
    return shared.only_caller == 0 || shared.only_caller == caller ? shared.fill : Fill::zeros;
}

/// How far back some written element of the same array lies; 0 if none is found.
std::size_t distance_to_neighbour(const Region& region, Address address, std::size_t bytes,
                                  std::uint64_t chance) {
    const std::size_t elements_before = (address - region.begin) / bytes;
    for (const std::size_t elements : {1 + chance % 32, std::size_t{1}, elements_before}) {
        if (elements <= elements_before && region.is_written(address - elements * bytes)) {
            return elements * bytes;
        }
    }
    return 0;
}

}  // namespace

Verdict hold_trials() {
    settle_writes();
    log_trials();
    void* const memory = ::mmap(nullptr, sizeof(Trial), PROT_READ | PROT_WRITE,
                                MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    check_system_call(memory != MAP_FAILED, "map memory to try out unwritten values");
    Verdict verdict = try_all_fills(*static_cast<Trial*>(memory));
    check_system_call(is_in_trial() || ::munmap(memory, sizeof(Trial)) == 0, "unmap memory");
    return verdict;
}

void make_up_bytes(const Region* region, Address address, std::size_t bytes, Address caller) {
    const Fill fill = fill_for(caller);
    // Shared and local memory are at the same addresses again for later blocks and threads.
    const std::uint64_t owner = now.block->number << 10 | (region == nullptr ? now.reader.rank : 0);
    const auto place_of = [&](std::size_t offset) {
        return scrambled(scrambled(owner) + address + offset);
    };
    const std::size_t back =
        region == nullptr ? 0 : distance_to_neighbour(*region, address, bytes, place_of(0));
    for (std::size_t offset = 0; offset < bytes; offset += 4) {
        const unsigned count = std::min<std::size_t>(bytes - offset, 4);
        // Eight bytes may be one value. Any more are taken for several.
        Guesses::Piece piece{place_of(offset), place_of(bytes == 8 ? 0 : offset), count,
                             bytes != 8 || offset == 4, std::nullopt};
        if (back != 0) {
            piece.neighbour = load_bits(address + offset - back, count);
        }
        const std::uint32_t value = trial().guesses.make_up(fill, piece);
        for (unsigned i = 0; i < count; ++i) {
            const Address byte = address + offset + i;
            if (region == nullptr || !region->is_written(byte) || region->is_spoiled(byte)) {
                *bytes_at(byte) = value >> 8 * i;
            }
        }
    }
}

std::uint64_t make_up_variable(unsigned bytes, Address caller) {
    const Fill fill = fill_for(caller);
    const std::uint64_t place =
        scrambled(scrambled(now.block->number << 10 | now.reader.rank) + caller);
    Guesses& guesses = trial().guesses;
    const std::uint64_t low =
        guesses.make_up(fill, {place, place, std::min(bytes, 4U), bytes < 8, {}});
    return bytes < 8
               ? low
               : low | std::uint64_t{guesses.make_up(fill, {~place, place, 4, true, {}})} << 32;
}

void note_comparison(std::uint64_t a, std::uint64_t b, unsigned bytes) {
    for (unsigned shift = 0; shift < 8 * std::min(bytes, 8U); shift += 32) {
        trial().guesses.note_comparison(a >> shift, b >> shift);
        trial().guesses.note_comparison(b >> shift, a >> shift);
    }
}

void note_trial_store(const Region& region, Address address, std::size_t bytes) {
    Trial& shared = trial();
    for_each_word(address, bytes, [&](std::size_t word, unsigned mask) {
        if (shared.outcome.stores == shared.stores.size()) {
            fail_trial();
        }
        Trial::Store& store = shared.stores[shared.outcome.stores++];
        if (is_first_trial()) {
            store = {word * 4, 0, static_cast<std::uint8_t>(mask), 0, can_be_spoiled(region)};
        } else if (store.word != word * 4 || store.bytes != mask) {
            fail_trial();
        }
    });
}

void note_trial_output(std::string_view text) {
    std::uint64_t& hash = trial().outcome.output;
    hash = scrambled(hash) + std::hash<std::string_view>()(text);
}

void finish_trial() {
    Trial& shared = trial();
    Trial::Outcome& outcome = shared.outcome;
    if (runtime.launch.error != cudaSuccess ||
        (!is_first_trial() &&
         (outcome.stores != shared.first.stores || outcome.output != shared.first.output))) {
        fail_trial();
    }
    Reach reach = Reach::nowhere;
    for (Trial::Store& store : std::span(shared.stores).first(outcome.stores)) {
        const std::uint32_t value = load_bits(store.word, 4);
        store.value = is_first_trial() ? value : store.value;
        for_each_lane(value == store.value ? 0 : store.bytes, [&](unsigned byte) {
            if (((value ^ store.value) >> 8 * byte & 0xff) != 0) {
                store.differs |= 1U << byte;
                reach =
                    std::max(reach, store.can_be_spoiled ? Reach::device_memory : Reach::result);
            }
        });
    }
    outcome.steps = now.steps - outcome.steps;
    outcome.time = std::clock();
    outcome.reach = reach;
    ::_exit(0);
}

void fail_trial() {
    ::_exit(0);
}

}  // namespace strand::sim
