// Simulated genomes and reads. assignment.toml explains the settings.
#include <algorithm>
#include <map>
#include <numeric>

#include "cases.hpp"
#include "datasets/generators.hpp"
#include "seeds.hpp"
#include "serial.hpp"

namespace strand::aligner {
namespace {

using datasets::Random;

void append(Bases& bases, const Bases& more) {
    bases.insert(bases.end(), more.begin(), more.end());
}

/// Copies of one unit, either way round, exact or nearly so, with unique stretches between them.
Bases dispersed_repeats(Random& random, std::size_t length) {
    const Bases unit = datasets::random_genome(random, 120);
    Bases genome;
    while (genome.size() < length) {
        const double changed = random.chance(0.5) ? 0.0 : 0.02;
        const Bases copy = datasets::mutated_copies(random, unit, unit.size(), changed);
        append(genome, random.chance(0.5) ? copy : reverse_complement(copy));
        append(genome, datasets::random_genome(random, random.below(60)));
    }
    genome.resize(length);
    return genome;
}

/// A unit that is its own reverse complement. When it repeats, the two strands tie.
Bases mirrored_unit(Random& random, std::size_t period) {
    Bases unit = datasets::random_genome(random, period / 2);
    append(unit, reverse_complement(unit));
    return unit;
}

Lists<Base> make_genome(Random& random, const Settings& settings) {
    const std::size_t length = settings.integer("genome_bases", 2000, 1);
    const std::string kind = settings.choice("genome", {"random", "repeats", "tandem", "mirrored"});
    Lists<Base> genome;
    if (kind == "random") {
        genome.items = datasets::random_genome(random, length);
    } else if (kind == "repeats") {
        genome.items = dispersed_repeats(random, length);
    } else {
        const std::size_t period = settings.integer("period", 2, 2);
        const Bases unit = kind == "tandem" ? datasets::random_genome(random, period)
                                            : mirrored_unit(random, period);
        genome.items = datasets::mutated_copies(random, unit, length, settings.real("drift", 0.01));
    }
    const double unknown = settings.real("genome_n", 0);
    for (Base& base : genome.items) {
        base = random.chance(unknown) ? base_n : base;
    }
    for (auto record = settings.integer("records", 1, 1); record > 1; --record) {
        genome.starts.push_back(random.below(length));
    }
    genome.starts.push_back(length);
    std::sort(genome.starts.begin(), genome.starts.end());
    return genome;
}

Variation errors_from(const Settings& settings) {
    return {.substitutions = settings.real("substitutions", 0.02),
            .gaps = settings.real("gaps", 0.005),
            .longest_gap = settings.integer("longest_gap", 4, 1),
            .shift = settings.integer("shift", 0)};
}

/// Cuts reads out of a genome, with a sequencer's errors.
class Sequencer {
public:
    struct Read {
        Bases bases;
        std::int64_t start = 0;  // Of the stretch of the genome that it shows.
        std::uint32_t strand = 0;
    };

    Sequencer(Random& random, const Lists<Base>& genome, const Settings& settings)
        : random_(random),
          genome_(genome),
          shortest_(settings.integer("shortest", 40, 0, max_read_length)),
          longest_(settings.integer("longest", 70, shortest_, max_read_length)),
          errors_(errors_from(settings)),
          unknown_(settings.real("read_n", 0)),
          foreign_(settings.real("foreign", 0)),
          at_ends_(settings.real("at_ends", 0)),
          shortest_fragment_(settings.integer("shortest_fragment", 80)),
          longest_fragment_(settings.integer("longest_fragment", 180, shortest_fragment_)) {}

    Read single() {
        const std::int64_t length = next_length();
        const std::int64_t start = next_start(length);
        return read(start, length, random_.below(2));
    }

    /// Two reads that face each other from the ends of one fragment.
    std::vector<Read> pair() {
        const std::int64_t fragment = random_.between(shortest_fragment_, longest_fragment_);
        const std::int64_t start = next_start(fragment);
        std::vector<Read> mates{read(start, next_length(), 0)};
        const std::int64_t length = next_length();
        mates.push_back(read(start + fragment - length, length, 1));
        random_.shuffle(mates);
        return mates;
    }

private:
    std::int64_t next_length() { return random_.between(shortest_, longest_); }

    /// Anywhere, or so that the stretch overhangs an end of a record, or nearly does.
    std::int64_t next_start(std::int64_t length) {
        if (!random_.chance(at_ends_)) {
            return random_.below(std::max<std::int64_t>(std::ssize(genome_.items) - length, 0) + 1);
        }
        const std::int64_t boundary = genome_.starts[random_.below(genome_.starts.size())];
        const std::int64_t start = random_.chance(0.5) ? boundary : boundary - length;
        return start + off_by(band_radius + 3);
    }

    std::int64_t off_by(std::int64_t most) {
        return static_cast<std::int64_t>(random_.below(2 * most + 1)) - most;
    }

    Read read(std::int64_t start, std::int64_t length, std::uint32_t strand) {
        const bool foreign = random_.chance(foreign_);
        Bases bases;
        for (std::int64_t position = start; std::ssize(bases) < length; ++position) {
            if (random_.chance(errors_.gaps)) {
                const std::size_t gap = random_.between(1, errors_.longest_gap);
                if (random_.chance(0.5)) {
                    position += gap;
                } else {
                    append(bases, datasets::random_genome(random_, gap));
                }
            }
            const bool inside = position >= 0 && position < std::ssize(genome_.items);
            Base base = inside && !foreign ? genome_.items[position] : random_.below(4);
            if (random_.chance(errors_.substitutions)) {
                base = (base + 1 + random_.below(3)) % 4;
            }
            bases.push_back(random_.chance(unknown_) ? base_n : base);
        }
        bases.resize(length);
        return {strand == 0 ? bases : reverse_complement(bases), start, strand};
    }

    Random& random_;
    const Lists<Base>& genome_;
    std::int64_t shortest_;
    std::int64_t longest_;
    Variation errors_;
    double unknown_;
    double foreign_;
    double at_ends_;
    std::int64_t shortest_fragment_;
    std::int64_t longest_fragment_;
};

/// Hits for the scoring stages, which need no exact seed. The first lies up to `shift` diagonals
/// from where the read came from, and any others are decoys.
std::vector<Hit> invent_hits(Random& random, const Input& input, const Sequencer::Read& read,
                             const Settings& settings) {
    const std::int64_t shift = settings.integer("shift", 0);
    const std::int64_t last_base = std::ssize(input.genome.items) - 1;
    std::vector<Hit> hits(settings.integer("hits_each", 1));
    for (Hit& hit : hits) {
        hit.string_id = 2 * input.reads.size() + read.strand;
        hit.seed = random.below(read.bases.size());
        const std::int64_t near = read.start + hit.seed - shift + random.below(2 * shift + 1);
        hit.location = &hit == hits.data() ? std::clamp<std::int64_t>(near, 0, last_base)
                                           : random.between(0, last_base);
    }
    return hits;
}

void add_reads(Random& random, const Settings& settings, Input& input) {
    Sequencer sequencer(random, input.genome, settings);
    for (auto left = settings.integer("count", 0); left > 0; --left) {
        for (const Sequencer::Read& read :
             input.options.paired ? sequencer.pair() : std::vector{sequencer.single()}) {
            if (input.task != Task::align) {
                input.hits.push_back(invent_hits(random, input, read, settings));
            }
            input.reads.push_back(read.bases);
        }
    }
}

/// Adds a read with so many hits, as one from a repeat of a large genome has. No other read
/// overlaps it, and its mate has none.
void add_repeated_read(Random& random, std::int64_t hits, Input& input) {
    const std::size_t length = input.reads[0].size();
    const Bases read = datasets::random_genome(random, length);
    for (; hits > 0; --hits) {
        append(input.genome.items, read);
        append(input.genome.items, datasets::random_genome(random, seed_length));
    }
    input.genome.starts.back() = input.genome.items.size();
    input.reads.push_back(read);
    if (input.options.paired) {
        input.reads.push_back(datasets::random_genome(random, length));
    }
    // Among many reads its hits would not raise the others' share of the pool.
    input.options.pool_capacity = input.reads.size() * 3 / 2;
}

/// The contract promises no order, so a solution must not pass by relying on the search's.
void shuffle_hits(Random& random, Lists<Hit>& hits) {
    for (std::uint32_t read = 0; read < hits.size(); ++read) {
        std::span<Hit> own = std::span(hits.items).subspan(hits.starts[read], hits[read].size());
        random.shuffle(own);
    }
}

void add_scores(Random& random, const Settings& settings, Input& input) {
    input.scored_reads = settings.integer("count", 0);
    const std::int64_t spread = settings.integer("spread", 60);
    for (auto left = settings.integer("entries", 0); left > 0; --left) {
        input.string_ids.push_back(random.below(2 * input.scored_reads));
        input.scores.push_back(-static_cast<int>(random.between(0, spread)));
    }
}

Drill drill_from(const Settings& settings) {
    const std::map<std::string, Container> containers = {{"queues", Container::hit_queues},
                                                         {"pool", Container::pool},
                                                         {"index", Container::index},
                                                         {"active", Container::active_reads}};
    return {containers.at(settings.choice("drill", {"queues", "pool", "index", "active"})),
            static_cast<std::uint32_t>(settings.integer("count", 0))};
}

}  // namespace

Input generate_originals(const CaseSpec& spec) {
    const Settings& settings = spec.settings;
    Random random(spec.seed);
    Input input;
    input.options = options_from(settings);
    input.options.paired = settings.choice("reads", {"single", "paired"}) == "paired";
    if (settings.has("drill")) {
        input.task = Task::drill;
        input.drill = drill_from(settings);
        return input;
    }
    const std::string task = settings.choice("task", {"align", "best", "hits", "mates"});
    if (task == "best") {
        input.task = Task::best_scores;
        add_scores(random, settings, input);
        return input;
    }
    if (task != "align") {
        input.task = task == "hits" ? Task::score_hits : Task::score_mates;
    }

    if (spec.files.empty()) {
        input.genome = make_genome(random, settings);
    } else {
        read_genome(spec.files.front(), input);
    }
    add_reads(random, settings, input);
    if (input.task == Task::align) {
        if (settings.has("most_hits") && input.reads.size() > 0) {
            add_repeated_read(random, settings.integer("most_hits", 0), input);
        }
        find_hits(input);
        shuffle_hits(random, input.hits);
    } else if (input.task == Task::score_mates) {
        for (const Hit& hit : input.hits.items) {
            input.anchors.push_back(serial::score_hit(input, hit));
        }
    }
    return input;
}

void choose_layout(const CaseSpec& spec, Input& input) {
    const std::size_t fragments = input.reads.size() / input.reads_per_fragment();
    input.layout.resize(fragments * spec.settings.integer("copies", 0));
    for (std::size_t index = 0; index < input.layout.size(); ++index) {
        input.layout[index] = index % fragments;
    }
    Random random(spec.seed ^ spec.salt, "layout " + std::to_string(spec.repeat));
    random.shuffle(input.layout);
    input.variation = errors_from(spec.settings);
    input.variation.seed = random.next();
}

}  // namespace strand::aligner
