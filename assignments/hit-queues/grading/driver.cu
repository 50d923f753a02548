// Puts a case's input on the device, calls the part of api.hpp that it tests, and fetches the rest.
#include "grader/harness/driver.hpp"

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "api.hpp"
#include "fresh_reads.cpp"  // NOLINT(bugprone-suspicious-include): the driver is one file.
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

Lists<Base> both_strands(const Lists<Base>& reads) {
    Lists<Base> strings;
    strings.items.reserve(2 * reads.items.size());
    for (std::uint32_t read = 0; read < reads.size(); ++read) {
        strings.push_back(reads[read]);
        strings.push_back(reverse_complement(reads[read]));
    }
    return strings;
}

Sizes sizes_of(const Input& input) {
    return {input.genome.items.size(), 2 * input.reads.items.size(), input.hits.size(),
            input.hits.starts.back()};
}

/// Owns what a Sequences shows.
class DeviceSequences {
public:
    DeviceSequences(const Input& input, Context& context) {
        const Lists<Base> strings = both_strands(input.reads);
        context.time_apart("upload", [&] {
            genome_ = upload(input.genome.items);
            record_starts_ = upload(input.genome.starts);
            string_bases_ = upload(strings.items);
            string_starts_ = upload(strings.starts);
        });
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
DeviceBuffer<Field> upload_column(const std::vector<Item>& items, Field Item::* field) {
    std::vector<Field> column;
    column.reserve(items.size());
    for (const Item& item : items) {
        column.push_back(item.*field);
    }
    return upload(column);
}

/// A column of scores and one of sinks.
struct ScoreColumns {
    DeviceBuffer<int> scores;
    DeviceBuffer<std::uint32_t> sinks;

    static ScoreColumns unwritten(std::size_t count) {
        return {poisoned<int>(count), poisoned<std::uint32_t>(count)};
    }

    /// The queues hold no strand, so all of these have strand 0.
    [[nodiscard]] std::vector<Alignment> to_host() const {
        const std::vector<int> host_scores = scores.to_host();
        const std::vector<std::uint32_t> host_sinks = sinks.to_host();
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
    auto string_ids = upload_column(hits.items, &Hit::string_id);
    auto seeds = upload_column(hits.items, &Hit::seed);
    auto rows = upload_column(hits.items, &Hit::row);
    auto locations = upload_column(hits.items, &Hit::location);
    auto own = mates ? ScoreColumns{upload_column(input.anchors, &Alignment::score),
                                    upload_column(input.anchors, &Alignment::sink)}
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
        const std::vector<Alignment> bests = best.to_host();
        const std::vector<Alignment> seconds = second.to_host();
        for (std::uint32_t slot = 0; slot < count; ++slot) {
            output.results.push_back({bests[slot], seconds[slot]});
        }
    } else {
        context.time_apart("download", [&] { output.alignments = own.to_host(); });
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
    DeviceBuffer<Candidate> list;
    DeviceBuffer<std::uint32_t> starts;
    DeviceBuffer<std::uint32_t> suffix_array;
    context.time_apart("upload", [&] {
        list = upload(host_list);
        starts = upload(hits.starts);
        suffix_array = upload(input.suffix_array);
    });
    const Candidates candidates{list.span(), starts.span(), suffix_array.span()};
    DeviceBuffer<BestTwo> results = poisoned<BestTwo>(hits.size());

    Output output;
    context.measure(
        [&] { output.count = aligner->align(sequences.view(), candidates, results.span()); });
    aligner.reset();
    context.time_apart("download", [&] { output.results = results.to_host(); });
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
