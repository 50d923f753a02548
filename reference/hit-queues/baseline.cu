// hit-queues: the scoring stage of a read aligner. The contract is in api.hpp.
//
//     active reads --select--> hit queues --score--> hit queues --reduce--> results
//          ^                                                         |
//          +------------------ reads with hits left -----------------+
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "api.hpp"
#include "drill_runner.cuh"  // Lets the grader test your containers.

namespace strand::aligner {

// ---- Stage 1: the best score of each read ------------------------------------------------------

namespace {

struct ReadOfString {
    __device__ std::uint32_t operator()(std::uint32_t string_id) const { return string_id / 2; }
};

struct ReachesThreshold {
    int threshold;

    __device__ bool operator()(int score) const { return score >= threshold; }

    __device__ bool operator()(const BestTwo& result) const { return (*this)(result.best.score); }
};

__global__ void fill(DeviceSpan<int> numbers, int value) {
    if (const std::uint32_t index = thread_index(); index < numbers.size) {
        numbers[index] = value;
    }
}

template <class KeyOf>
__global__ void maximum_by_key(DeviceSpan<const std::uint32_t> ids, DeviceSpan<const int> values,
                               KeyOf key_of, DeviceSpan<int> maxima) {
    // BEGIN TODO 1: With one thread an entry, raise the maximum of its key to its value.
    //   Entry i has the key `key_of(ids[i])`. Threads beyond the last entry must do nothing.
    if (const std::uint32_t entry = thread_index(); entry < ids.size) {
        atomicMax(&maxima[key_of(ids[entry])], values[entry]);
    }
    // END TODO 1
}

template <class Item, class Predicate>
__global__ void count_if(DeviceSpan<const Item> items, Predicate holds, std::uint32_t* count) {
    // BEGIN TODO 1: With one thread an item, count those for which the predicate holds.
    if (const std::uint32_t index = thread_index(); index < items.size && holds(items[index])) {
        atomicAdd(count, 1U);
    }
    // END TODO 1
}

}  // namespace

std::uint32_t find_best_scores(DeviceSpan<const std::uint32_t> string_ids,
                               DeviceSpan<const int> scores, int threshold, DeviceSpan<int> best) {
    DeviceCounter aligned;
    launch(fill, best.size, best, no_score);
    launch(maximum_by_key<ReadOfString>, scores.size, string_ids, scores, ReadOfString{}, best);
    launch(count_if<int, ReachesThreshold>, best.size, best, ReachesThreshold{threshold},
           aligned.address());
    return aligned.read();
}

// ---- Stage 2: the containers, declared in containers.cuh ---------------------------------------

namespace {

std::size_t column_bytes(std::uint32_t capacity) {
    // BEGIN TODO 2: Return the size of one column of 4-byte fields, with its padding.
    //   The next column must start at a multiple of HitQueues::column_alignment.
    constexpr std::size_t alignment = HitQueues::column_alignment;
    return divide_up(capacity * sizeof(std::uint32_t), alignment) * alignment;
    // END TODO 2
}

__device__ std::uint32_t link_number(ReadHitsIndexView index, std::uint32_t position,
                                     std::uint32_t j) {
    // BEGIN TODO 2: Return which entry of `index.links` holds slot j of this read, in either mode.
    return index.hits_per_read == 1 ? position : position + (1 + j) * index.stride;
    // END TODO 2
}

}  // namespace

std::size_t HitQueues::bytes(std::uint32_t capacity, bool paired) {
    return (paired ? 11 : 6) * column_bytes(capacity);
}

HitQueues::HitQueues(std::uint32_t capacity, bool paired) : storage_(bytes(capacity, paired)) {
    std::byte* next = storage_.data();
    const auto carve = [&]<class Field>(Field*& column) {
        column = reinterpret_cast<Field*>(next);
        next += column_bytes(capacity);
    };
    carve(view_.string_id);
    carve(view_.seed);
    carve(view_.row);
    carve(view_.location);
    carve(view_.score);
    carve(view_.sink);
    if (paired) {
        carve(view_.mate_location);
        carve(view_.mate_score);
        carve(view_.mate_sink);
        carve(view_.mate_second_score);
        carve(view_.mate_second_sink);
    }
}

__device__ void HitProxy::bind(Candidate candidate, std::uint32_t location) const {
    hits.string_id[slot] = candidate.string_id;
    hits.seed[slot] = candidate.seed;
    hits.row[slot] = candidate.row;
    hits.location[slot] = location;
}

__device__ Alignment HitProxy::alignment() const {
    return make_alignment(hits.score[slot], hits.sink[slot], hits.string_id[slot]);
}

__device__ BestTwo HitProxy::mate_alignments() const {
    const std::uint32_t mate = opposite_string(hits.string_id[slot]);
    return {make_alignment(hits.mate_score[slot], hits.mate_sink[slot], mate),
            make_alignment(hits.mate_second_score[slot], hits.mate_second_sink[slot], mate)};
}

__device__ std::uint32_t HitPoolView::allocate() const {
    // BEGIN TODO 2: Take a slot. Thousands of threads ask at once, and there may not be enough.
    const std::uint32_t slot = atomicAdd(requests, 1U);
    return slot < capacity ? slot : no_slot;
    // END TODO 2
}

std::uint32_t HitPool::size() const {
    // BEGIN TODO 2: Return how many slots are in use.
    return std::min(requests_.read(), capacity_);
    // END TODO 2
}

__device__ std::uint32_t ReadHits::size() const {
    const std::uint32_t first_link = index.links[position];
    if (index.hits_per_read == 1) {
        return first_link == no_slot ? 0 : 1;
    }
    return first_link;
}

__device__ std::uint32_t ReadHits::operator[](std::uint32_t j) const {
    return index.links[link_number(index, position, j)];
}

__device__ void ReadHitsBinder::link(std::uint32_t j, std::uint32_t slot) const {
    index.links[link_number(index, position, j)] = slot;
}

__device__ void ReadHitsBinder::set_size(std::uint32_t count) const {
    // BEGIN TODO 2: Record this read's number of hits, in either mode, for ReadHits::size().
    if (index.hits_per_read > 1) {
        index.links[position] = count;
    } else if (count == 0) {
        index.links[position] = no_slot;
    }
    // END TODO 2
}

__device__ void ActiveReadsView::keep(ActiveRead read) const {
    // BEGIN TODO 2: Append the read to the output queue.
    output[atomicAdd(output_size, 1U)] = read;
    // END TODO 2
}

ActiveReadsView ActiveReads::view() {
    return {{input_.data(), size_}, output_.data(), output_size_.address()};
}

void ActiveReads::flip() {
    // BEGIN TODO 2: Let the queues change roles, and bring both their sizes up to date.
    std::swap(input_, output_);
    size_ = output_size_.read();
    output_size_.clear();
    // END TODO 2
}

namespace {

// ---- Stage 3: banded scoring -------------------------------------------------------------------

// Aligns the whole string in the band around `diagonal`. The result's strand is not used.
__device__ Alignment align_in_band(DeviceSpan<const Base> string, DeviceSpan<const Base> genome,
                                   Interval record, int diagonal, Costs costs) {
    // BEGIN TODO 3: Fill the band row by row, and return the best cell of the last row.
    //   Start with edit distance; the handout then extends it to affine gaps.
    const int length = static_cast<int>(string.size);
    const int begin = static_cast<int>(record.begin);
    const int end = static_cast<int>(record.end);
    if (diagonal + band_radius < begin || diagonal + length - band_radius > end) {
        return {};
    }

    // Entry k of row i is cell (i, left + i + k). One more entry stands for all beyond the band.
    const int left = diagonal - band_radius;
    int score[band_width + 1];
    int insertion[band_width + 1];
    for (int k = 0; k <= band_width; ++k) {
        score[k] = k < band_width && left + k >= begin ? 0 : no_score;
        insertion[k] = no_score;
    }

    for (int i = 1; i <= length; ++i) {
        const Base base = string[i - 1];
        int deletion = no_score;
        for (int k = 0; k < band_width; ++k) {
            const int j = left + i + k;
            const bool match = j > begin && j <= end && is_match(base, genome[j - 1]);
            const int substitution = score[k] - (match ? 0 : costs.mismatch);
            insertion[k] = max(insertion[k + 1], score[k + 1] - costs.gap_open) - costs.gap_extend;
            score[k] = max(substitution, max(insertion[k], deletion));
            deletion = max(deletion, score[k] - costs.gap_open) - costs.gap_extend;
        }
    }

    // Cells before the record stayed at no_score or below. Those after it feed no cell inside.
    Alignment best;
    for (int k = 0; k < band_width; ++k) {
        const int sink = left + length + k;
        if (sink <= end && score[k] > best.score) {
            best = {score[k], static_cast<std::uint32_t>(sink)};
        }
    }
    return best;
    // END TODO 3
}

// One thread a slot.
__global__ void score_hit_slots(Sequences sequences, Costs costs, HitQueuesView hits,
                                std::uint32_t count) {
    const std::uint32_t slot = thread_index();
    if (slot >= count) {
        return;
    }
    const std::uint32_t location = hits.location[slot];
    const int diagonal = static_cast<int>(location) - static_cast<int>(hits.seed[slot]);
    const Interval record = sequences.record_at(location);
    const Alignment alignment = align_in_band(sequences.string(hits.string_id[slot]),
                                              sequences.genome, record, diagonal, costs);
    hits.score[slot] = alignment.score;
    hits.sink[slot] = alignment.sink;
}

// ---- Stage 4: the rounds -----------------------------------------------------------------------
// The loop that launches these kernels is yours: run_rounds(), near the end of the file.

// What the rounds keep of every candidate, at its index in Candidates::list. The second best
// depends on where the final best lies, so it can be chosen only once all are known.
struct History {
    DeviceSpan<Alignment> alignments;
    DeviceSpan<BestTwo> mates;  // Empty unless the reads are pairs.
};

// All that the kernels of one round work on.
struct Round {
    Candidates candidates;
    ActiveReadsView active;
    HitPoolView pool;
    ReadHitsIndexView index;
    HitQueuesView hits;
};

// With one thread a read, clears its result, and queues it if it has candidates.
__global__ void activate_reads(Candidates candidates, ActiveReadsView active,
                               DeviceSpan<BestTwo> results) {
    const std::uint32_t read = thread_index();
    if (read >= results.size) {
        return;
    }
    results[read] = {};
    if (candidates.starts[read] < candidates.starts[read + 1]) {
        active.keep({read, candidates.starts[read]});
    }
}

__global__ void select_hits(Round round) {
    // BEGIN TODO 4: With one thread an active read, move its next candidates to the hit queues.
    //   Stop when it has its share, when it has no more, or when the pool is full.
    const std::uint32_t position = thread_index();
    if (position >= round.active.input.size) {
        return;
    }
    const auto [read, next] = round.active.input[position];
    const std::uint32_t wanted =
        min(round.index.hits_per_read, round.candidates.starts[read + 1] - next);
    const ReadHitsBinder binder{round.index, position};
    std::uint32_t taken = 0;
    for (; taken < wanted; ++taken) {
        const std::uint32_t slot = round.pool.allocate();
        if (slot == no_slot) {
            break;
        }
        const Candidate candidate = round.candidates.list[next + taken];
        HitProxy{round.hits, slot}.bind(candidate, round.candidates.suffix_array[candidate.row]);
        binder.link(taken, slot);
    }
    binder.set_size(taken);
    // END TODO 4
}

__global__ void reduce_hits(Round round, History history, DeviceSpan<BestTwo> results) {
    // BEGIN TODO 4: With one thread an active read, add its hits to the history and to its best.
    //   Then keep the read for the next round, or retire it and choose its second best.
    const std::uint32_t position = thread_index();
    if (position >= round.active.input.size) {
        return;
    }
    // No other thread has this read, so its result needs no atomics.
    const auto [read, next] = round.active.input[position];
    BestTwo result = results[read];
    const ReadHits slots{round.index, position};
    const std::uint32_t taken = slots.size();
    for (std::uint32_t j = 0; j < taken; ++j) {
        const HitProxy hit{round.hits, slots[j]};
        const Alignment alignment = hit.alignment();
        history.alignments[next + j] = alignment;
        if (history.mates.size > 0) {
            history.mates[next + j] = hit.mate_alignments();
        }
        if (beats(alignment, result.best)) {
            result.best = alignment;
        }
    }

    const std::uint32_t end = round.candidates.starts[read + 1];
    if (next + taken < end) {
        round.active.keep({read, next + taken});
    } else {
        for (std::uint32_t index = round.candidates.starts[read]; index < end; ++index) {
            const Alignment other = history.alignments[index];
            if (is_distinct(other, result.best) && beats(other, result.second)) {
                result.second = other;
            }
        }
    }
    results[read] = result;
    // END TODO 4
}

// ---- Stage 5: pairs ----------------------------------------------------------------------------

// Aligns the whole string, without a band, inside the window. Of the sinks that are distinct from
// `avoid`, returns the best. So `Alignment{}` rules out no sink, and the best sink rules out all
// that cannot be the second. The strand is 0 throughout.
__device__ Alignment align_in_window(DeviceSpan<const Base> string, DeviceSpan<const Base> genome,
                                     Interval window, Costs costs, Alignment avoid) {
    // BEGIN TODO 5: Fill the matrix column by column; each column ends in the score of one sink.
    const int length = static_cast<int>(string.size);
    int score[max_read_length + 1];
    int deletion[max_read_length + 1];
    for (int i = 0; i <= length; ++i) {
        score[i] = i == 0 ? 0 : -costs.gap_open - i * costs.gap_extend;
        deletion[i] = no_score;
    }

    Alignment best;
    for (std::uint32_t sink = window.begin;; ++sink) {
        const Alignment here{score[length], sink};
        if (is_distinct(here, avoid) && beats(here, best)) {
            best = here;
        }
        if (sink == window.end) {
            return best;
        }
        const Base base = genome[sink];
        int above_left = 0;
        int insertion = -costs.gap_open - costs.gap_extend;
        for (int i = 1; i <= length; ++i) {
            const int cost = is_match(string[i - 1], base) ? 0 : costs.mismatch;
            const int substitution = above_left - cost;
            above_left = score[i];
            deletion[i] = max(deletion[i], score[i] - costs.gap_open) - costs.gap_extend;
            score[i] = max(substitution, max(deletion[i], insertion));
            insertion = max(insertion, score[i] - costs.gap_open) - costs.gap_extend;
        }
    }
    // END TODO 5
}

// With one thread a slot, finds the mate's window and its best two sinks.
__global__ void score_mate_slots(Sequences sequences, Options options, HitQueuesView hits,
                                 std::uint32_t count) {
    const std::uint32_t slot = thread_index();
    if (slot >= count) {
        return;
    }
    const std::uint32_t string_id = hits.string_id[slot];
    const Alignment anchor = make_alignment(hits.score[slot], hits.sink[slot], string_id);
    Interval window{no_sink, no_sink};
    BestTwo found;
    if (anchor.exists()) {
        window = mate_window(anchor, static_cast<int>(sequences.string(string_id).size),
                             sequences.record_at(hits.location[slot]), options.max_fragment);
        const DeviceSpan<const Base> mate = sequences.string(opposite_string(string_id));
        const Costs costs = costs_of(options.scheme);
        found.best = align_in_window(mate, sequences.genome, window, costs, Alignment{});
        found.second = align_in_window(mate, sequences.genome, window, costs, found.best);
    }
    hits.mate_location[slot] = window.begin;
    hits.mate_score[slot] = found.best.score;
    hits.mate_sink[slot] = found.best.sink;
    hits.mate_second_score[slot] = found.second.score;
    hits.mate_second_sink[slot] = found.second.sink;
}

// BEGIN SOLUTION 5
// The best of the placements that a pair's candidates offer and that `is_allowed` accepts.
template <class Filter>
__device__ Placement best_placement(Candidates candidates, History history, std::uint32_t pair,
                                    int threshold, Filter is_allowed) {
    Placement best;
    const auto offer = [&](Placement placement) {
        if (is_allowed(placement) && beats(placement, best, threshold)) {
            best = placement;
        }
    };
    for (std::uint32_t read = 2 * pair; read < 2 * pair + 2; ++read) {
        const std::uint32_t end = candidates.starts[read + 1];
        for (std::uint32_t index = candidates.starts[read]; index < end; ++index) {
            offer(make_placement(read, history.alignments[index], history.mates[index].best));
            offer(make_placement(read, history.alignments[index], history.mates[index].second));
        }
    }
    return best;
}

// END SOLUTION
__global__ void place_pairs(Candidates candidates, History history, int threshold,
                            DeviceSpan<BestTwo> results, std::uint32_t* placed) {
    // BEGIN TODO 5: With one thread a pair, choose its best two placements, and count it if placed.
    //   reduce_hits() must have kept the mates' alignments in the history.
    const std::uint32_t pair = thread_index();
    if (pair >= results.size / 2) {
        return;
    }
    const Placement best =
        best_placement(candidates, history, pair, threshold, [](Placement) { return true; });
    const Placement second = best_placement(
        candidates, history, pair, threshold,
        [&](Placement other) { return is_placed(other, threshold) && is_distinct(other, best); });
    results[2 * pair] = {best.read, second.read};
    results[2 * pair + 1] = {best.mate, second.mate};
    if (is_placed(best, threshold)) {
        atomicAdd(placed, 1U);
    }
    // END TODO 5
}

// ---- The host's side of stages 3 to 5 ----------------------------------------------------------

class PlainScorer : public Scorer {
public:
    explicit PlainScorer(const Options& options) : options_(options) {}

    void load(const Sequences& sequences) override { sequences_ = sequences; }

    void score_hits(HitQueuesView hits, std::uint32_t count) override {
        launch(score_hit_slots, count, sequences_, costs_of(options_.scheme), hits, count);
    }

    void score_mates(HitQueuesView hits, std::uint32_t count) override {
        launch(score_mate_slots, count, sequences_, options_, hits, count);
    }

private:
    Options options_;
    Sequences sequences_;
};

class PlainAligner : public Aligner {
public:
    PlainAligner(const Sizes& sizes, const Options& options)
        : options_(options),
          scorer_(make_scorer(sizes, options)),
          active_(sizes.reads),
          pool_(options.pool_capacity),
          index_(most_links(sizes.reads, options)),
          hits_(options.pool_capacity, options.paired),
          alignments_(sizes.candidates),
          mates_(options.paired ? sizes.candidates : 0) {}

    std::uint32_t align(const Sequences& sequences, const Candidates& candidates,
                        DeviceSpan<BestTwo> results) override {
        const History history{alignments_.span(), mates_.span()};
        scorer_->load(sequences);
        run_rounds(candidates, history, results);
        if (options_.paired) {
            launch(place_pairs, results.size / 2, candidates, history, options_.threshold, results,
                   aligned_.address());
        } else {
            launch(count_if<BestTwo, ReachesThreshold>, results.size, results,
                   ReachesThreshold{options_.threshold}, aligned_.address());
        }
        return aligned_.read();
    }

private:
    void run_rounds(const Candidates& candidates, History history, DeviceSpan<BestTwo> results) {
        // BEGIN TODO 4: Activate the reads, then select, score and reduce until none is active.
        //   Reads that a kernel keeps become active at the next flip(). Each round starts with an
        //   empty pool, and asks hits_per_read() for its share. For pairs, score the mates too.
        launch(activate_reads, results.size, candidates, active_.view(), results);
        for (active_.flip(); active_.size() > 0; active_.flip()) {
            const std::uint32_t share = hits_per_read(active_.size(), options_);
            const Round round{candidates, active_.view(), pool_.view(),
                              index_.view(active_.size(), share), hits_.view()};
            pool_.clear();
            launch(select_hits, active_.size(), round);
            const std::uint32_t selected = pool_.size();
            scorer_->score_hits(round.hits, selected);
            if (options_.paired) {
                scorer_->score_mates(round.hits, selected);
            }
            launch(reduce_hits, active_.size(), round, history, results);
        }
        // END TODO 4
    }

    Options options_;
    std::unique_ptr<Scorer> scorer_;
    ActiveReads active_;
    HitPool pool_;
    ReadHitsIndex index_;
    HitQueues hits_;
    DeviceBuffer<Alignment> alignments_;
    DeviceBuffer<BestTwo> mates_;
    DeviceCounter aligned_;
};

}  // namespace

std::unique_ptr<Scorer> make_scorer(const Sizes& /*sizes*/, const Options& options) {
    return std::make_unique<PlainScorer>(options);
}

std::unique_ptr<Aligner> make_aligner(const Sizes& sizes, const Options& options) {
    return std::make_unique<PlainAligner>(sizes, options);
}

}  // namespace strand::aligner
