// The judge of kmer-count. solve() is the specification.
#include <fmt/format.h>

#include <cmath>

#include "grader/harness/text_writer.hpp"
#include "grader/harness/tolerance.hpp"
#include "grader/support/resources.hpp"
#include "inputs.hpp"
#include "rules.hpp"

namespace strand {
namespace {

constexpr std::size_t usual_batch = 65'536;

constexpr const char* claim_advice =
    "Can two threads claim one slot, or raise one count, at once? A load and then a store are two "
    "steps.";

std::string spell(kmer_t kmer, int k) {
    std::string letters(k, 'A');
    for (int i = k - 1; i >= 0; --i, kmer >>= 2) {
        letters[i] = "ACGT"[kmer & 3];
    }
    return letters;
}

std::string spell(Reads reads) {
    const datasets::Letters letters = datasets::codes_to_characters({reads.begin(), reads.end()});
    return {letters.begin(), letters.end()};
}

Estimate estimate_from(std::span<const Bar> spectrum) {
    const std::span sound(std::ranges::adjacent_find(spectrum, std::less_equal(), &Bar::kmers),
                          spectrum.end());
    const auto sum = [&](auto weight) {
        long double total = 0;
        for (const Bar bar : sound) {
            total += weight(static_cast<long double>(bar.count)) * bar.kmers;
        }
        return static_cast<double>(total);
    };
    if (sound.empty()) {
        return {};
    }
    const double coverage =
        std::exp(sum([](auto c) { return std::log(c); }) / sum([](auto /*c*/) { return 1.0L; }));
    return {coverage, sum(std::identity()) / coverage};
}

Complaint compare_counts(const Counts& expected, const Counts& got, int k) {
    const auto [wanted, found] = std::ranges::mismatch(expected, got, [](auto one, auto other) {
        return one.kmer == other.kmer && one.count == other.count;
    });
    if (wanted != expected.end() && (found == got.end() || wanted->kmer < found->kmer)) {
        return fmt::format("{} occurs {}, but is missing.", spell(wanted->kmer, k),
                           counted(wanted->count, "time"));
    }
    if (found != got.end()) {
        const bool occurs = wanted != expected.end() && wanted->kmer == found->kmer;
        return fmt::format("{} occurs {}, but has the count {}.", spell(found->kmer, k),
                           counted(occurs ? wanted->count : 0, "time"), with_commas(found->count));
    }
    return std::nullopt;
}

Share sum_of(const std::vector<Share>& shares) {
    Share sum;
    for (const auto [distinct, digest] : shares) {
        sum = {sum.distinct + distinct, sum.digest + digest};
    }
    return sum;
}

class KmerJudge final : public Judge<Input, Output> {
public:
    Input generate(const CaseSpec& spec) override {
        const Settings& set = spec.settings;
        set.allow_only({"task", "k", "bases", "genome", "shortest", "longest", "errors", "unknown",
                        "poly_a", "stubs", "bars", "batch", "may_lock"});
        const std::map<std::string, Task> tasks = {{"small", Task::small},
                                                   {"shared", Task::shared},
                                                   {"estimate", Task::estimate},
                                                   {"ranks", Task::ranks},
                                                   {"rounds", Task::rounds}};
        Job job;
        job.task = tasks.at(set.choice("task", {"rounds", "small", "shared", "estimate", "ranks"}));
        job.show = job.task == Task::estimate ? Show::estimate
                   : spec.timed               ? Show::digest
                                              : Show::counts;
        job.k = set.integer("k", usual_k, 1, job.task == Task::small ? 8 : largest_k);
        job.workers = spec.workers;
        job.threads = spec.one_rank ? 0 : spec.timed ? 1 : 2;
        job.batch_bases = set.integer("batch", usual_batch, job.k + 1, 1 << 26);
        job.may_lock = set.choice("may_lock", {"false", "true"}) == "true";

        datasets::Random random(spec.seed ^ spec.salt, std::to_string(spec.repeat));
        std::vector<std::string> warnings;
        Input input = spec.files.empty() ? Input{job, simulate_reads(set, job.k, random)}
                                         : FileImport(spec, job, nullptr).read(warnings);
        if (!spec.files.empty()) {
            input.reads.resize(
                std::min<std::size_t>(input.reads.size(), set.integer("bases", INT64_MAX)));
        }
        if (job.task == Task::estimate) {
            input.spectrum = count(input).spectrum;
            input.reads = {};
            for (std::int64_t left = set.integer("bars", 0); left > 0; --left) {
                const count_t last = input.spectrum.empty() ? 0 : input.spectrum.back().count;
                input.spectrum.push_back({last + random.between(1, 9), random.between(1, 50'000)});
            }
        } else if (job.task == Task::shared || job.task == Task::rounds) {
            const std::size_t distinct = sum_of(expected(input).shares).distinct;
            input.job.most_distinct = distinct + distinct / 16;
            input.job.memory_bytes =
                64 * std::max(job.batch_bases, usual_batch) + 256 * distinct / job.workers;
        }
        input.job.is_even = spec.files.empty() && !set.has("poly_a") && job.k >= 15 &&
                            set.integer("genome", 20'000) >= 20'000;
        return input;
    }

    Input import(const CaseSpec& spec, std::vector<std::string>& warnings) override {
        return FileImport(spec, users_job(spec, warnings), nullptr).read(warnings);
    }

    Input import_in_pieces(const CaseSpec& spec, std::vector<std::string>& warnings,
                           Pieces<Input>& pieces) override {
        return FileImport(spec, users_job(spec, warnings), &pieces).read(warnings);
    }

    Output solve(const Input& input) override {
        Output output = count(input);
        if (input.job.show == Show::estimate) {
            output.estimate = estimate_from(input.job.is_users ? output.spectrum : input.spectrum);
        }
        return output;
    }

    Complaint check_shape(const Input& input, const Output& output) override {
        const int k = input.job.k;
        for (std::size_t i = 0; i < output.counts.size(); ++i) {
            const auto [kmer, count] = output.counts[i];
            if (kmer >> 2 * k != 0 || count == 0) {
                return fmt::format(
                    "The counts hold the value {:#x} with the count {}. Leave empty slots out.",
                    kmer, count);
            }
            if (kmer > reverse_complement(kmer, k)) {
                return fmt::format("{} is not canonical: it counts as {}.", spell(kmer, k),
                                   spell(reverse_complement(kmer, k), k));
            }
            if (i > 0 && kmer <= output.counts[i - 1].kmer) {
                return fmt::format("{} is listed twice. {}", spell(kmer, k),
                                   is_for_threads(input.job)
                                       ? claim_advice
                                       : "All its occurrences must meet on one rank.");
            }
        }
        return std::nullopt;
    }

    Complaint compare(const Input& input, const Output& output) override {
        const Output& right = expected(input);
        shares_ = output.shares;
        if (input.job.show == Show::estimate) {
            return compare_numbers<double>(
                std::array{right.estimate.coverage, right.estimate.genome_size},
                std::array{output.estimate.coverage, output.estimate.genome_size},
                {.relative = 1e-9},
                [](std::size_t index) { return index == 0 ? "coverage" : "genome_size"; });
        }
        if (Complaint difference = compare_counts(right.counts, output.counts, input.job.k)) {
            return input.job.task == Task::shared ? *difference + " " + claim_advice : difference;
        }
        const Share wanted = sum_of(right.shares);
        const Share got = sum_of(output.shares);
        if (wanted.distinct != got.distinct || wanted.digest != got.digest ||
            wire::to_bytes(right.spectrum) != wire::to_bytes(output.spectrum)) {
            return fmt::format(
                "The counts are wrong: {} came, for {}. On this input they are compared only in "
                "sum.",
                with_commas(got.distinct), counted(wanted.distinct, "distinct k-mer"));
        }
        return std::nullopt;
    }

    Complaint check_rules(const Input& input, const Counters& counters) override {
        const Job& job = input.job;
        std::uint64_t amount = input.spectrum.size();
        for_each_kmer(input.reads, job.k,
                      [&](kmer_t /*kmer*/, std::size_t /*start*/) { ++amount; });
        if (amount < rules_from) {
            return std::nullopt;
        }
        if (is_for_threads(job)) {
            return check_threads(job, amount, counters);
        }
        if (!job.is_even || job.workers == 1) {
            return std::nullopt;
        }
        if (std::ssize(shares_) != job.workers) {
            return "The ranks' shares arrived garbled. Leave the driver's memory alone.";
        }
        const Complaint uneven = check_shares(shares_);
        return uneven ? uneven : check_bytes(job, amount, counters);
    }

    Complaint find_doubt(const Input& input, const Counters& counters) override {
        constexpr std::size_t fewest_bases_that_tell = 1'000'000;
        return is_for_threads(input.job) && input.reads.size() >= fewest_bases_that_tell
                   ? doubt_team(counters)
                   : std::nullopt;
    }

    std::vector<Input> shrink(const Input& input) override {
        std::vector<Input> smaller;
        const auto add_parts = [&](auto member) {
            const std::span all(input.*member);
            for (const std::size_t cut : {all.size() / 2, all.size() / 8, std::size_t{1}}) {
                if (cut > 0 && cut < all.size()) {
                    (smaller.emplace_back(input.job).*member).assign(all.begin(), all.end() - cut);
                    (smaller.emplace_back(input.job).*member).assign(all.begin() + cut, all.end());
                }
            }
        };
        add_parts(&Input::reads);
        add_parts(&Input::spectrum);
        return smaller;
    }

    std::string describe(const Input& input) override {
        const Job& job = input.job;
        std::string text = counted(job.workers, is_for_threads(job) ? "thread" : "rank");
        if (job.task == Task::estimate) {
            text += ", " + counted(input.spectrum.size(), "bar") + " of count:kmers\n";
            for (const auto [count, kmers] : input.spectrum | std::views::take(20)) {
                text += fmt::format("{}:{} ", count, kmers);
            }
            return text;
        }
        text += fmt::format(", k = {}, {}", job.k, counted(input.reads.size(), "base"));
        if (input.reads.empty() || input.reads.size() > 300) {
            return text;
        }
        text += ", with N for a gap";
        const int parts = is_for_threads(job) ? 1 : job.workers;
        for (int rank = 0; rank < parts; ++rank) {
            text += parts > 1 ? fmt::format("\nrank {}: ", rank) : "\n";
            text += spell(part_of(input.reads, job.k, rank, parts));
        }
        return text;
    }

    void render(const Input& input, const Output& output, const Settings& /*settings*/,
                std::ostream& out) override {
        TextWriter text(out);
        if (input.job.show == Show::estimate && input.job.is_last) {
            text << fmt::format("coverage {:.2f}\ngenome_size {:.0f}\n", output.estimate.coverage,
                                output.estimate.genome_size);
            return;
        }
        for (const auto [kmer, count] : output.counts) {
            text << spell(kmer, input.job.k) << '\t' << count << '\n';
        }
        for (const auto [count, kmers] : output.spectrum) {
            text << count << ' ' << kmers << '\n';
        }
    }

    Workload workload(const Input& input) override {
        const auto bases = static_cast<double>(input.reads.size());
        return {bases, "bases", bases};
    }

    std::optional<Export> export_input(const Input& input, const fs::path& folder) override {
        harness::write_text(folder / "reads.fq", [&](std::ostream& out) {
            for (const auto read : input.reads | std::views::split(gap)) {
                const std::string letters = spell({read.begin(), read.end()});
                if (!letters.empty()) {
                    out << "@\n" << letters << "\n+\n" << std::string(letters.size(), 'I') << '\n';
                }
            }
        });
        return Export{{folder / "reads.fq"},
                      {{{"k", std::to_string(input.job.k)}, {"show", "spectrum"}}}};
    }

private:
    static Job users_job(const CaseSpec& spec, std::vector<std::string>& warnings) {
        const Settings& set = spec.settings;
        set.allow_only({"k", "min_count", "show", "memory", "threads"});
        const std::string show = set.choice("show", {"counts", "spectrum", "estimate"});
        // The rest is for the reader, and for the counts on their way to the output.
        const std::int64_t usual_mib = (usable_memory_bytes() >> 20) * 6 / 10 / spec.workers;
        Job job = {.k = static_cast<int>(set.integer("k", usual_k, 1, largest_k)),
                   .workers = spec.workers,
                   .is_users = true};
        job.show = show == "counts"     ? Show::counts
                   : show == "spectrum" ? Show::spectrum
                                        : Show::estimate;
        job.threads = set.integer("threads", std::max(1, usable_cores() / spec.workers), 1, 512);
        job.min_count = set.integer("min_count", 1, 1);
        job.memory_bytes = set.integer("memory", usual_mib, 1, 1 << 30) << 20;
        if (job.min_count > 1 && job.show != Show::counts) {
            warnings.push_back("min_count has no effect on the " + show +
                               ", which takes all counts.");
        }
        return job;
    }

    /// The pieces of a run add up in one table, and only the last has an answer.
    Output count(const Input& input) {
        constexpr std::size_t most_bytes_each = 96;  // While the table grows.
        const Job& job = input.job;
        const std::size_t room = job.is_users ? job.memory_bytes * job.workers : SIZE_MAX;
        for_each_kmer(input.reads, job.k, [&](kmer_t kmer, std::size_t /*start*/) {
            table_.add(kmer);
            if (table_.size() > room / most_bytes_each) {
                throw InputError(fmt::format(
                    "the input has over {}, whose table does not fit in {} MiB. Raise that limit "
                    "with --set memory=MIB, which is for each worker, or use fewer reads.",
                    counted(room / most_bytes_each, "distinct k-mer"), with_commas(room >> 20)));
            }
        });
        if (!job.is_last) {
            return {};
        }
        Tally tally(job);
        tally.add(table_.take_counts());
        return tally.finish();
    }

    /// A timed input is needed three times in a row, and solved once.
    const Output& expected(const Input& input) {
        const Job& job = input.job;
        const std::string_view bases(reinterpret_cast<const char*>(input.reads.data()),
                                     input.reads.size());
        std::string key = wire::to_bytes(input.spectrum) +
                          fmt::format("{} {} {} {}", std::hash<std::string_view>()(bases), job.k,
                                      static_cast<int>(job.show), job.min_count);
        if (key != solved_key_) {
            solved_ = solve(input);
            solved_key_ = std::move(key);
        }
        return solved_;
    }

    Table table_;
    std::string solved_key_;
    Output solved_;
    std::vector<Share> shares_;  ///< Of the answer that was compared last, for its rules.
};

}  // namespace
}  // namespace strand

int main() {
    return strand::KmerJudge().serve();
}
