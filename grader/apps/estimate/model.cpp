#include "grader/apps/estimate/model.hpp"

#include <algorithm>
#include <cmath>

#include "grader/support/text.hpp"

namespace strand::estimate {
namespace {

constexpr double sector_bytes = 32;
constexpr double line_bytes = 128;
/// An access is wasteful from this many times its ideal on, and a warp divergent.
constexpr double wasteful = 1.8;

/// The time that one unit of the card needs for its part of the work.
struct Term {
    double seconds;
    Bound bound;
};

Term largest(std::initializer_list<Term> terms) {
    return std::ranges::max(terms, {}, &Term::seconds);
}

/// Those that one unit does in turn.
Term sum_of(std::initializer_list<Term> terms) {
    Term sum = {0, largest(terms).bound};
    for (const Term& term : terms) {
        sum.seconds += term.seconds;
    }
    return sum;
}

/// Those that different units do at once. They overlap well, unless they are about equal.
Term overlap_of(std::initializer_list<Term> terms) {
    double cubes = 0;
    for (const Term& term : terms) {
        cubes += std::pow(term.seconds, 3);
    }
    return {std::cbrt(cubes), largest(terms).bound};
}

/// The share of `bytes`, used at random, that a cache does not hold.
double overflow(double bytes, double cache_bytes) {
    return bytes > cache_bytes ? 1 - cache_bytes / bytes : 0;
}

/// The share of `bytes`, used in turn, that a cache does not hold. Each line then throws out the
/// one that is needed next, and not all sets fill evenly.
double thrashing(double bytes, double cache_bytes) {
    constexpr double begins_at = 0.5;
    constexpr double is_total_at = 0.9;
    return std::clamp((bytes / cache_bytes - begins_at) / (is_total_at - begins_at), 0.0, 1.0);
}

/// Threads of the student's, or items of a library call that stand for some.
class KernelModel {
public:
    KernelModel(const Model& model, const Counts& counts)
        : card_(model.card),
          fit_(model.fit),
          counts_(counts),
          resident_blocks_(find_resident_blocks()),
          side_by_side_(std::max(counts.block_spans / std::max(counts.longest, 1.0), 1.0)),
          fill_(std::min(side_by_side_ / card_.processors, 1.0)) {
        // What all multiprocessors read is kept in both halves of L2.
        const double l2_bytes = card_.l2_bytes / 2;
        const double launches = std::max(counts.launches, 1.0);
        const double footprint = sector_bytes * counts.footprint;
        streamed_bytes_ = footprint * std::min(footprint / launches / card_.l2_bytes, 1.0);
        scattered_ = fit_.scattered * counts.revisits *
                     overflow(sector_bytes * counts.revisited / launches, l2_bytes);

        // L1 must hold each thread's own arrays, and the lines that each warp is going through.
        const double blocks =
            std::clamp(side_by_side_ / card_.processors, 1.0, blocks_with_registers());
        const double local_bytes =
            has_arrays_in_registers() ? 0 : counts.local_bytes * counts.block_threads * blocks;
        const double open_lines = blocks * counts.warp_spans / std::max(counts.block_spans, 1.0) *
                                  counts.lines / std::max(counts.requests, 1.0);
        const double wanted_bytes = local_bytes + line_bytes * open_lines;
        const double l1_bytes = std::max(card_.shared_bytes - blocks * counts.shared_bytes, 1.0);
        // Loads of one byte come in a burst, so a sector is fetched at most once for each byte.
        const double uses = std::min(counts.loads, sector_bytes * counts.fetches);
        refetches_ = std::max(uses - counts.fetches, 0.0) * thrashing(wanted_bytes, l1_bytes);
        local_in_l2_ = counts.local_accesses * overflow(wanted_bytes, l1_bytes);
        local_in_dram_ = std::min(
            local_in_l2_, counts.local_accesses *
                              overflow(local_bytes * card_.processors * fill_, card_.l2_bytes));
    }

    [[nodiscard]] Term throughput() const {
        const Term each = overlap_of({issue(), l1(), l2()});
        return overlap_of(
            {{each.seconds / fill_, fill_ < 0.5 ? Bound::idle : each.bound}, dram(), contention()});
    }

    /// A multiprocessor holds only so many blocks, and each takes as long as its slowest warp.
    [[nodiscard]] Term latency() const {
        // Loads that miss are under way two at a time, as a rule.
        constexpr double share_of_miss = 0.5;
        /// From a comparison to the first instruction after its branch.
        constexpr double instructions_per_branch = 10;
        const double from_dram = std::min(
            (streamed_bytes_ / sector_bytes + scattered_) / std::max(counts_.fetches, 1.0), 1.0);
        const double miss = std::lerp(card_.l2_seconds, card_.dram_seconds, from_dram);
        const double in_turn = fit_.instruction_latency * counts_.instructions +
                               fit_.branch_latency * instructions_per_branch * counts_.branches;
        const Term waits =
            sum_of({{in_turn * card_.instruction_seconds, issue().bound},
                    {fit_.load_latency *
                         (counts_.waits * card_.l1_seconds + share_of_miss * counts_.misses * miss),
                     bound_of_loads()},
                    {fit_.load_latency * share_of_miss * local_in_l2_ * card_.l2_seconds / 2,
                     Bound::local}});
        const double spans =
            std::max(counts_.block_spans / (resident_blocks_ * card_.processors), counts_.longest);
        const bool is_idle = busy_warps() < card_.processors * card_.warps_per_processor / 2.5;
        return {waits.seconds * spans / std::max(counts_.warp_spans, 1.0),
                is_idle ? Bound::idle : waits.bound};
    }

    [[nodiscard]] double busy_warps() const {
        return busy_blocks() * counts_.warp_spans / std::max(counts_.block_spans, 1.0);
    }

    [[nodiscard]] double dram_bytes() const {
        return sector_bytes * (counts_.footprint + scattered_) + warp_bytes * local_in_dram_;
    }

private:
    /// What a warp moves with one access to its threads' own arrays.
    static constexpr double warp_bytes = 128;

    [[nodiscard]] double busy_blocks() const {
        return std::min(side_by_side_, resident_blocks_ * card_.processors);
    }

    [[nodiscard]] bool has_arrays_in_registers() const {
        return counts_.local_accesses < 0.01 * counts_.instructions;
    }

    /// Fewer blocks fit if their arrays take registers. Latency leaves this out, since a thread's
    /// many registers also let it have more under way.
    [[nodiscard]] double blocks_with_registers() const {
        constexpr double per_processor = 65'536;
        constexpr double usual = 32;
        constexpr double most = 168;
        const double each =
            std::min(usual + (has_arrays_in_registers() ? counts_.local_bytes / 4 : 0), most);
        return std::clamp(std::floor(per_processor / each / std::max(counts_.block_threads, 32.0)),
                          1.0, resident_blocks_);
    }

    [[nodiscard]] double find_resident_blocks() const {
        constexpr double reserved_bytes = 1024;
        const double by_warps =
            card_.warps_per_processor / std::ceil(std::max(counts_.block_threads, 1.0) / 32);
        const double by_memory = card_.shared_bytes / (counts_.shared_bytes + reserved_bytes);
        return std::max(std::floor(std::min({by_warps, by_memory, card_.blocks_per_processor})),
                        1.0);
    }

    [[nodiscard]] Term issue() const {
        const bool diverges = 32 * counts_.instructions > wasteful * counts_.thread_instructions;
        return {(fit_.instructions * counts_.instructions + fit_.branches * counts_.branches) /
                    card_.instructions_per_second,
                diverges ? Bound::divergence : Bound::arithmetic};
    }

    [[nodiscard]] Bound bound_of_loads() const {
        return counts_.lines > wasteful * counts_.ideal_lines ? Bound::uncoalesced : Bound::loads;
    }

    /// Shared memory and the L1 cache are one unit. It looks up several lines in a cycle, but each
    /// of its banks gives one word.
    [[nodiscard]] Term l1() const {
        const double cycle = 1 / (card_.processors * card_.cycles_per_second);
        const bool conflicts = counts_.wavefronts > wasteful * counts_.ideal_wavefronts;
        return sum_of(
            {{std::max(fit_.turns * counts_.turns * cycle, counts_.lines / card_.lines_per_second),
              bound_of_loads()},
             {counts_.wavefronts * cycle, conflicts ? Bound::conflicts : Bound::loads},
             {fit_.local * counts_.local_accesses * cycle, Bound::local}});
    }

    [[nodiscard]] Term l2() const {
        const double rate = card_.l2_bytes_per_second;
        const double scattered = counts_.stores - std::min(counts_.ideal_stores, counts_.stores);
        return sum_of(
            {{sector_bytes * (counts_.fetches + counts_.ideal_stores) / rate, bound_of_loads()},
             // L2 serves lone sectors about as fast as atomics.
             {refetches_ / card_.atomics_per_second, Bound::uncoalesced},
             {fit_.stores * scattered / card_.scattered_stores_per_second, Bound::uncoalesced},
             {warp_bytes * local_in_l2_ / rate, Bound::local},
             {counts_.atomics / card_.atomics_per_second, Bound::atomics}});
    }

    /// Atomics queue at each line, and the blocks that run at one time may share just a few.
    [[nodiscard]] Term contention() const {
        const double lines =
            counts_.new_atomic_lines / std::max(counts_.blocks, 1.0) * busy_blocks();
        return {std::max(counts_.hottest, counts_.atomics / std::max(lines, 1.0)) /
                    card_.contended_atomics_per_second,
                Bound::atomics};
    }

    [[nodiscard]] Term dram() const {
        return sum_of({{streamed_bytes_ / card_.dram_bytes_per_second, Bound::dram},
                       {scattered_ / card_.scattered_loads_per_second, Bound::uncoalesced},
                       {warp_bytes * local_in_dram_ / card_.dram_bytes_per_second, Bound::local}});
    }

    const Card& card_;
    const Fit& fit_;
    const Counts& counts_;
    double resident_blocks_;  ///< On one multiprocessor.
    double side_by_side_;     ///< How many blocks of a launch could be at work all the time.
    double fill_;             ///< The share of the multiprocessors that those keep busy.
    double streamed_bytes_;   ///< From and to DRAM, in order.
    double scattered_;        ///< Sectors from and to DRAM, at random.
    double refetches_;        ///< Sectors that L1 had, and has lost.
    double local_in_l2_;
    double local_in_dram_;
};

Cost kernel_cost(const Model& model, const Counts& counts) {
    const KernelModel kernel(model, counts);
    const Term starts = {counts.blocks / model.card.blocks_per_second, Bound::launches};
    const Term running = overlap_of({kernel.throughput(), kernel.latency(), starts});
    // The host queues a launch while the one before it runs.
    const Term queueing = {counts.launches * model.card.launch_seconds, Bound::launches};
    return {std::hypot(running.seconds, queueing.seconds), largest({running, queueing}).bound,
            kernel.dram_bytes(), kernel.busy_warps()};
}

const Price& price_of(const Card& card, const Part& part) {
    if (part.counts.sorted_bytes > 0) {
        return part.counts.radix_bits > 0 ? card.radix_sort : card.merge_sort;
    }
    const auto is_any = [&](std::initializer_list<std::string_view> words) {
        return std::ranges::any_of(words, [&](auto word) { return mentions(part.name, word); });
    };
    if (is_any({"scan", "Scan", "ifference"})) {
        return card.scan;
    }
    const bool reduces = is_any({"reduce", "Reduce", "count", "element", "find", "product"});
    return reduces && !is_any({"by_key"}) ? card.reduce : card.select;
}

/// The card's price for moving the items, beside what the student's functors do with them.
Cost library_cost(const Model& model, const Part& part) {
    constexpr double radix_bits_per_pass = 8;
    constexpr double items_sorted_by_block = 2048;
    /// A GPU's merge sort also searches for where each thread starts.
    constexpr double comparisons_over_serial = 2;
    const Counts& counts = part.counts;
    const Price& price = price_of(model.card, part);
    const KernelModel kernel(model, counts);
    Term functors = kernel.throughput();
    double passes = 1;
    double bytes = sector_bytes * counts.footprint;
    if (counts.sorted_bytes > 0) {
        const double items = counts.items / std::max(counts.launches, 1.0);
        const bool compares = counts.radix_bits == 0;
        passes = compares ? 1 + std::log2(std::max(items / items_sorted_by_block, 1.0))
                          : std::ceil(counts.radix_bits / radix_bits_per_pass - 0.01);
        bytes = 2 * passes * counts.items * counts.sorted_bytes;
        functors = overlap_of({functors, kernel.latency()});
        functors.seconds *= compares ? comparisons_over_serial : 0;
    }
    // The gauge's items partly stay in L2.
    const double rate = std::min(price.bytes_per_second, model.card.dram_bytes_per_second);
    const Term moves = {model.fit.library * bytes / rate, Bound::library};
    // How many threads a library starts is not the student's choice.
    functors.bound = functors.bound == Bound::idle ? Bound::divergence : functors.bound;
    const Term all =
        sum_of({overlap_of({moves, functors}),
                {model.fit.library * counts.launches * passes * price.seconds, Bound::launches}});
    return {all.seconds, all.bound, bytes, model.warps()};
}

Cost chore_cost(const Card& card, const Part& part) {
    /// A basic block on a server's core.
    constexpr double host_step_seconds = 1e-9;
    constexpr double most_small_bytes = 1 << 20;
    const double calls = part.counts.launches;
    const double bytes = part.counts.bytes;
    if (part.kind == "host") {
        return {part.counts.steps * host_step_seconds, Bound::host};
    }
    if (part.kind == "wait") {
        return {calls * std::max(card.launch_and_wait_seconds - card.launch_seconds, 0.0)};
    }
    if (part.kind == "allocation") {
        const double each = bytes > calls * most_small_bytes ? card.allocation_seconds
                                                             : card.small_allocation_seconds;
        return {calls * each + bytes / card.allocation_bytes_per_second, Bound::allocations};
    }
    const bool is_on_device = part.kind == "fill" || part.kind == "device-copy";
    const double moved = part.kind == "device-copy" ? 2 * bytes : bytes;
    const double rate = is_on_device              ? card.dram_bytes_per_second
                        : part.kind == "upload"   ? card.upload_bytes_per_second
                        : part.kind == "download" ? card.download_bytes_per_second
                                                  : card.pinned_bytes_per_second;
    const Term all = sum_of({{moved / rate, is_on_device ? Bound::dram : Bound::copies},
                             {calls * card.launch_seconds, Bound::launches}});
    return {all.seconds, all.bound, is_on_device ? moved : 0};
}

}  // namespace

Cost Model::cost_of(const Part& part) const {
    if (part.kind == "kernel") {
        return kernel_cost(*this, part.counts);
    }
    return part.kind == "library" ? library_cost(*this, part) : chore_cost(card, part);
}

double Model::seconds_for(const Work& work) const {
    // The clock stops after a wait for the device.
    double seconds = card.launch_and_wait_seconds -
                     std::min(card.launch_seconds, card.launch_and_wait_seconds / 2);
    for (const Part& part : work.parts) {
        seconds += cost_of(part).seconds;
    }
    return seconds;
}

double Model::spread_for(const Work& own, const Work& target) const {
    constexpr double for_doubt = 1.5;
    return fit.spread * (own.doubts.empty() && target.doubts.empty() ? 1 : for_doubt);
}

}  // namespace strand::estimate
