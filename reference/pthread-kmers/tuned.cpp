// Vector instructions on tiles of equal size, and no serial step at either end.
//
// Threads take tiles in order from a counter, and scan each into a buffer that stays in the cache.
// A tile's values go after those of all earlier tiles, so each tile's count is posted for everyone
// to add up. While tiles are left, a thread does not wait for those counts: it holds the tile and
// scans the next. As a rule it holds few, and main memory sees each base and value once. If one
// thread is paused for long, the others hold all they scan: at worst, a second copy of the result.
#include <sched.h>

#include <atomic>
#include <cstddef>
#include <list>
#include <utility>
#include <vector>

#include "../common/minimizer_pthread.hpp"
#include "../common/minimizer_tiles.hpp"

namespace strand {
namespace {

/// How many values each tile has: its count plus one, or 0 until that is posted.
using Ledger = std::vector<std::atomic<std::uint32_t>>;

/// Adds up a ledger's counts from the first tile on.
class Tally {
public:
    explicit Tally(const Ledger& ledger) : ledger_(&ledger) {}

    /// Goes on towards `tile` as far as counts are posted, and says whether it got there.
    bool reaches(std::size_t tile) {
        for (; next_ < tile && (*ledger_)[next_] != 0; ++next_) {
            total_ += (*ledger_)[next_] - 1;
        }
        return next_ == tile;
    }

    [[nodiscard]] offset_t total() const { return total_; }

private:
    const Ledger* ledger_;
    std::size_t next_ = 0;
    offset_t total_ = 0;
};

/// What the threads share.
struct Job {
    const Reads& reads;
    Parameters parameters;
    Tiling tiles;
    MinimizerLists lists = room_for_lists(reads);
    Ledger ledger = Ledger(tiles.size());
    alignas(64) std::atomic<std::size_t> next_tile = 0;
};

/// A tile that is scanned and not yet placed.
struct Held {
    TileScanner scanner;
    std::size_t index = 0;
    Tile tile = {};
};

void work_on(Job& job) {
    std::list<Held> held;   // Oldest first.
    std::list<Held> spare;  // Their buffers are used again.
    Array<std::uint32_t> words;
    Tally tally(job.ledger);
    const auto place_oldest = [&] {
        const Held& oldest = held.front();
        simd::stream(simd::best_instruction_set(), oldest.scanner.values(),
                     job.lists.values.data() + tally.total());
        place_offsets(job.reads, oldest.tile, oldest.scanner, tally.total(), job.lists);
        spare.splice(spare.begin(), held, held.begin());
    };

    for (std::size_t next = job.next_tile++; next < job.tiles.size();) {
        if (spare.empty()) {
            spare.push_back({TileScanner(job.parameters)});
        }
        held.splice(held.end(), spare, spare.begin());
        auto& [scanner, index, tile] = held.back();
        // The tile after this one is taken now, so that it can be fetched during the scan.
        index = std::exchange(next, job.next_tile++);
        tile = job.tiles[index];
        pack_tile(job.reads, tile, words);
        scanner.scan(tile, words, ends_of(job.reads, tile),
                     {.bases = forecast_for(tile, job.reads.values, job.tiles.begin_of(next))});
        job.ledger[index] = scanner.values().size() + 1;
        while (!held.empty() && tally.reaches(held.front().index)) {
            place_oldest();
        }
    }
    while (!held.empty()) {
        // A missing count is in a thread's hands, so this wait ends sooner than a sleep would.
        while (!tally.reaches(held.front().index)) {
            sched_yield();  // That thread may be waiting for this very core.
        }
        place_oldest();
    }
}

}  // namespace

MinimizerLists find_minimizers(const Reads& reads, Parameters parameters, std::size_t threads) {
    Job job = {reads, parameters, Tiling(reads, 4 * threads)};
    run_on_threads(threads, [&](std::size_t /*id*/) { work_on(job); });
    job.lists.values.resize(job.lists.offsets.back());
    return std::move(job.lists);
}

}  // namespace strand
