// Puts a case's input on the device, calls the part of api.hpp that it tests, and fetches the rest.
#include "grader/harness/driver.hpp"

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "api.hpp"
#include "fresh_reads.cpp"  // NOLINT(bugprone-suspicious-include): the driver is one file.
#include "grader/harness/timed_copies.cuh"
#include "problem.hpp"

namespace strand::aligner {
namespace {

template <class T>
DeviceBuffer<T> upload(const std::vector<T>& host) {
    return DeviceBuffer<T>(std::span<const T>(host));
}

template <class T>
DeviceBuffer<T> poisoned(std::size_t size) {
    DeviceBuffer<T> buffer(size);
    poison(buffer.span());
    return buffer;
}

#ifdef STRAND_SIMULATOR

/// On the host, or the simulator would count this work as the solution's.
void fill_strings(const Lists<Base>& reads, DeviceBuffer<Base>& bases,
                  DeviceBuffer<std::uint32_t>& starts, Context& context) {
    Lists<Base> strings;
    for (std::uint32_t read = 0; read < reads.size(); ++read) {
        strings.push_back(reads[read]);
        strings.push_back(reverse_complement(reads[read]));
    }
    upload_apart(context, {{bases, strings.items}, {starts, strings.starts}});
}

#else

constexpr unsigned lanes_per_read = 32;

/// A warp for each read, and one for the end of the last.
__global__ void write_both_strands(DeviceSpan<const Base> reads,
                                   DeviceSpan<const std::uint32_t> read_starts,
                                   DeviceSpan<Base> bases, DeviceSpan<std::uint32_t> starts) {
    const std::size_t read = (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) / lanes_per_read;
    const unsigned lane = threadIdx.x % lanes_per_read;
    if (read >= read_starts.size) {
        return;
    }
    const std::uint32_t begin = read_starts[read];
    const std::uint32_t end = read + 1 < read_starts.size ? read_starts[read + 1] : begin;
    if (lane < 2 && 2 * read + lane < starts.size) {
        starts[2 * read + lane] = lane == 0 ? 2 * begin : begin + end;
    }
    for (std::uint32_t step = lane; step < end - begin; step += lanes_per_read) {
        const Base base = reads[begin + step];
        bases[2 * begin + step] = base;
        bases[2 * end - 1 - step] = base == base_n ? base_n : 3 - base;
    }
}

/// The bus is the slowest part of the whole job, so only one strand crosses it.
void fill_strings(const Lists<Base>& reads, DeviceBuffer<Base>& bases,
                  DeviceBuffer<std::uint32_t>& starts, Context& context) {
    constexpr unsigned block_size = 256;
    DeviceBuffer<Base> read_bases(reads.items.size());
    DeviceBuffer<std::uint32_t> read_starts(reads.starts.size());
    upload_apart(context, {{read_bases, reads.items}, {read_starts, reads.starts}});
    context.time_apart("upload", [&] {
        write_both_strands<<<divide_up(read_starts.size() * lanes_per_read, block_size),
                             block_size>>>(read_bases.span(), read_starts.span(), bases.span(),
                                           starts.span());
    });
}

#endif

Sizes sizes_of(const Input& input) {
    return {input.genome.items.size(), 2 * input.reads.items.size(), input.hits.size(),
            input.hits.starts.back()};
}

/// Owns what a Sequences shows.
class DeviceSequences {
public:
    DeviceSequences(const Input& input, Context& context)
        : genome_(input.genome.items.size()),
          record_starts_(input.genome.starts.size()),
          string_bases_(2 * input.reads.items.size()),
          string_starts_(2 * std::size_t{input.reads.size()} + 1) {
        upload_apart(context,
                     {{genome_, input.genome.items}, {record_starts_, input.genome.starts}});
        fill_strings(input.reads, string_bases_, string_starts_, context);
    }

    [[nodiscard]] Sequences view() const {
        return {genome_.span(), record_starts_.span(), string_bases_.span(), string_starts_.span()};
    }

private:
    DeviceBuffer<Base> genome_;
    DeviceBuffer<std::uint32_t> record_starts_;
    DeviceBuffer<Base> string_bases_;
    DeviceBuffer<std::uint32_t> string_starts_;
};

template <class Item, class Field>
DeviceBuffer<Field> upload_column(const std::vector<Item>& items, Field Item::* field,
                                  Context& context) {
    std::vector<Field> column;
    column.reserve(items.size());
    for (const Item& item : items) {
        column.push_back(item.*field);
    }
    DeviceBuffer<Field> device(column.size());
    upload_apart(context, {{device, column}});
    return device;
}

/// A column of scores and one of sinks.
struct ScoreColumns {
    DeviceBuffer<int> scores;
    DeviceBuffer<std::uint32_t> sinks;

    static ScoreColumns unwritten(std::size_t count) {
        return {poisoned<int>(count), poisoned<std::uint32_t>(count)};
    }

    /// The queues hold no strand, so all of these have strand 0.
    [[nodiscard]] std::vector<Alignment> to_host(Context& context) const {
        std::vector<int> host_scores(scores.size());
        std::vector<std::uint32_t> host_sinks(sinks.size());
        download_apart(context, {{host_scores, scores}, {host_sinks, sinks}});
        std::vector<Alignment> alignments(scores.size());
        for (std::size_t slot = 0; slot < alignments.size(); ++slot) {
            alignments[slot] = {host_scores[slot], host_sinks[slot], 0};
        }
        return alignments;
    }
};

Output run_best_scores(const Input& input, Context& context) {
    const DeviceBuffer<std::uint32_t> string_ids = upload(input.string_ids);
    const DeviceBuffer<int> scores = upload(input.scores);
    DeviceBuffer<int> best = poisoned<int>(input.scored_reads);
    Output output;
    context.measure([&] {
        output.count = find_best_scores(string_ids.span(), scores.span(), input.options.threshold,
                                        best.span());
    });
    output.best_scores = best.to_host();
    return output;
}

/// Stages 3 and 5 get the driver's own queues, so they need nothing of stage 2.
Output run_scorer(const Input& input, Context& context) {
    const bool mates = input.task == Task::score_mates;
    // Before the upload: what runs ahead of the clock must find no input on the device.
    std::unique_ptr<Scorer> scorer = make_scorer(sizes_of(input), input.options);
    const DeviceSequences sequences(input, context);
    const Lists<Hit>& hits = input.hits;
    const std::uint32_t count = hits.items.size();
    auto string_ids = upload_column(hits.items, &Hit::string_id, context);
    auto seeds = upload_column(hits.items, &Hit::seed, context);
    auto rows = upload_column(hits.items, &Hit::row, context);
    auto locations = upload_column(hits.items, &Hit::location, context);
    auto own = mates ? ScoreColumns{upload_column(input.anchors, &Alignment::score, context),
                                    upload_column(input.anchors, &Alignment::sink, context)}
                     : ScoreColumns::unwritten(count);
    auto mate_locations = poisoned<std::uint32_t>(mates ? count : 0);
    auto best = ScoreColumns::unwritten(mate_locations.size());
    auto second = ScoreColumns::unwritten(mate_locations.size());
    const HitQueuesView view{string_ids.data(),     seeds.data(),       rows.data(),
                             locations.data(),      own.scores.data(),  own.sinks.data(),
                             mate_locations.data(), best.scores.data(), best.sinks.data(),
                             second.scores.data(),  second.sinks.data()};

    context.measure([&] {
        scorer->load(sequences.view());
        if (mates) {
            scorer->score_mates(view, count);
        } else {
            scorer->score_hits(view, count);
        }
    });
    scorer.reset();  // The sequences must outlive it.

    Output output;
    if (mates) {
        output.mate_locations = mate_locations.to_host();
        const std::vector<Alignment> bests = best.to_host(context);
        const std::vector<Alignment> seconds = second.to_host(context);
        for (std::uint32_t slot = 0; slot < count; ++slot) {
            output.results.push_back({bests[slot], seconds[slot]});
        }
    } else {
        output.alignments = own.to_host(context);
    }
    return output;
}

Output run_aligner(const Input& input, Context& context) {
    std::unique_ptr<Aligner> aligner = make_aligner(sizes_of(input), input.options);
    const DeviceSequences sequences(input, context);
    const Lists<Hit>& hits = input.hits;
    std::vector<Candidate> host_list;
    host_list.reserve(hits.items.size());
    for (const Hit& hit : hits.items) {
        host_list.push_back({hit.string_id, hit.seed, hit.row});
    }
    DeviceBuffer<Candidate> list(host_list.size());
    DeviceBuffer<std::uint32_t> starts(hits.starts.size());
    DeviceBuffer<std::uint32_t> suffix_array(input.suffix_array.size());
    upload_apart(context,
                 {{list, host_list}, {starts, hits.starts}, {suffix_array, input.suffix_array}});
    const Candidates candidates{list.span(), starts.span(), suffix_array.span()};
    DeviceBuffer<BestTwo> results = poisoned<BestTwo>(hits.size());

    Output output;
    context.measure(
        [&] { output.count = aligner->align(sequences.view(), candidates, results.span()); });
    aligner.reset();
    output.results.resize(results.size());
    download_apart(context, {{output.results, results}});
    return output;
}

Output run_case(Input& input, Context& context) {
    if (input.task == Task::drill) {
        Output output;
        context.measure([&] { output.report = run_drill(input.drill, input.options); });
        return output;
    }
    if (input.task == Task::best_scores) {
        return run_best_scores(input, context);
    }
    lay_out(input);
    return input.task == Task::align ? run_aligner(input, context) : run_scorer(input, context);
}

}  // namespace
}  // namespace strand::aligner

int main() {
    return strand::serve(strand::aligner::run_case);
}
