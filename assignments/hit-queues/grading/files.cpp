// A user's files and settings in, and the table of alignments out.
#include <algorithm>
#include <string_view>
#include <utility>

#include "cases.hpp"
#include "datasets/sequences.hpp"
#include "grader/harness/text_writer.hpp"
#include "grader/support/errors.hpp"
#include "grader/support/text.hpp"
#include "seeds.hpp"
#include "serial.hpp"

namespace strand::aligner {
namespace {

// These keep every position and every link within 32 bits.
constexpr std::uint64_t max_genome_bases = 1'000'000'000;
constexpr std::uint64_t max_read_bases = 1'000'000'000;
constexpr std::uint64_t max_reads = 30'000'000;
constexpr std::int64_t max_forced_hits_per_read = 64;

datasets::SequenceFile read_reads(const std::string& path, std::uint64_t files) {
    return datasets::read_sequences(path, {.alphabet = datasets::Alphabet::dna_with_n,
                                           .keep_names = true,
                                           .ignore_k = true,
                                           .max_letters = max_read_bases / files,
                                           .max_records = max_reads / files,
                                           .max_length = max_read_length});
}

/// Mates share a name, or differ only in a last 1 and 2, as in "r7/1" and "r7/2".
bool are_mates(std::string_view read, std::string_view mate) {
    return read == mate || (read.ends_with('1') && mate.ends_with('2') &&
                            read.substr(0, read.size() - 1) == mate.substr(0, mate.size() - 1));
}

void check_mates(const CaseSpec& spec, const datasets::SequenceFile& reads,
                 const datasets::SequenceFile& mates, std::vector<std::string>& warnings) {
    if (reads.names.size() != mates.names.size()) {
        throw InputError(spec.files[1] + " has " + counted(reads.names.size(), "read") + " but " +
                         spec.files[2] + " has " + with_commas(mates.names.size()) +
                         ". Mate files must have the same number of reads, in the same order.");
    }
    const auto [read, mate] =
        std::mismatch(reads.names.begin(), reads.names.end(), mates.names.begin(), are_mates);
    if (read != reads.names.end()) {
        warnings.push_back("pair " + with_commas(read - reads.names.begin() + 1) + " joins '" +
                           printable(*read) + "' and '" + printable(*mate) +
                           "'. Mates are paired by their place in the files, not by name.");
    }
}

void write_header(std::string_view prefix, TextWriter& text) {
    for (const char* column : {"name", "score", "strand", "record", "end", "second_score",
                               "second_strand", "second_record", "second_end"}) {
        text << prefix << column << '\t';
    }
}

/// `partner` is the other half of a placement, or the alignment itself. A mate that is all gap can
/// end at the very start of its record, so the later sink of the two says which record it is.
void write_alignment(const Input& input, Alignment alignment, Alignment partner, TextWriter& text) {
    if (!alignment.exists()) {
        text << "*\t*\t*\t*\t";
        return;
    }
    const std::uint32_t last = std::max({alignment.sink, partner.exists() ? partner.sink : 0, 1U});
    const std::uint32_t record = serial::record_number(input.genome, last - 1);
    text << alignment.score << '\t' << (alignment.strand == 0 ? '+' : '-') << '\t'
         << input.record_names[record] << '\t'
         << std::int64_t{alignment.sink} - input.genome.starts[record] << '\t';
}

}  // namespace

Options options_from(const Settings& settings) {
    Options options;
    options.scheme =
        settings.choice("scheme", {"edit", "affine"}) == "edit" ? Scheme::edit : Scheme::affine;
    options.threshold = settings.integer("threshold", options.threshold, -10'000, 0);
    options.max_fragment =
        settings.integer("max_fragment", options.max_fragment, 1, max_window_length);
    options.pool_capacity = settings.integer("pool", options.pool_capacity, 1, max_candidates);
    if (settings.has("hits_per_read")) {
        options.min_hits_per_read = options.max_hits_per_read =
            settings.integer("hits_per_read", 1, 1, max_forced_hits_per_read);
    }
    return options;
}

void read_genome(const std::filesystem::path& path, Input& input) {
    datasets::SequenceFile file =
        datasets::read_sequences(path, {.alphabet = datasets::Alphabet::dna_with_n,
                                        .keep_names = true,
                                        .ignore_k = true,
                                        .max_letters = max_genome_bases});
    if (file.sequences.letters.empty()) {
        throw InputError(path.string() + " has no bases. The first --input must be the genome.");
    }
    input.genome.items = std::move(file.sequences.letters);
    input.genome.starts.assign(file.sequences.offsets.begin(), file.sequences.offsets.end());
    input.record_names = std::move(file.names);
}

void trim_pool(Input& input) {
    if (input.task != Task::drill) {
        const std::uint32_t hits = input.task == Task::align ? input.laid_out_hit_count() : 0;
        input.options.pool_capacity = std::clamp(hits, 1U, input.options.pool_capacity);
    }
}

Input import_files(const CaseSpec& spec, std::vector<std::string>& warnings) {
    spec.settings.allow_only({"scheme", "threshold", "max_fragment", "pool", "hits_per_read"});
    if (spec.files.size() < 2 || spec.files.size() > 3) {
        throw InputError("hit-queues got " + counted(spec.files.size(), "file") +
                         ". Give --input GENOME --input READS, and --input MATES for pairs.");
    }
    Input input;
    input.options = options_from(spec.settings);
    input.options.paired = spec.files.size() == 3;
    read_genome(spec.files[0], input);

    std::vector<datasets::SequenceFile> files;
    for (std::size_t file = 1; file < spec.files.size(); ++file) {
        files.push_back(read_reads(spec.files[file], input.reads_per_fragment()));
        if (const std::optional<std::string>& warning = files.back().warning) {
            warnings.push_back(*warning);
        }
    }
    if (input.options.paired) {
        check_mates(spec, files[0], files[1], warnings);
    }
    for (std::size_t index = 0; index < files[0].names.size(); ++index) {
        for (datasets::SequenceFile& file : files) {
            input.reads.push_back(file.sequences[index]);
            input.read_names.push_back(std::move(file.names[index]));
        }
    }
    files.clear();
    find_hits(input);
    trim_pool(input);
    return input;
}

void write_table(const Input& input, const Output& output, std::ostream& out) {
    TextWriter text(out);
    const std::uint32_t step = input.reads_per_fragment();
    write_header("", text);
    if (input.options.paired) {
        write_header("mate_", text);
    }
    text << (input.options.paired ? "placed\n" : "aligned\n");

    for (std::uint32_t first = 0; first < input.reads.size(); first += step) {
        bool reaches_threshold = true;
        for (std::uint32_t read = first; read < first + step; ++read) {
            const BestTwo& result = output.results[read];
            const BestTwo& partner = output.results[input.options.paired ? read ^ 1U : read];
            text << input.read_names[read] << '\t';
            write_alignment(input, result.best, partner.best, text);
            write_alignment(input, result.second, partner.second, text);
            reaches_threshold &= result.best.score >= input.options.threshold;
        }
        text << (reaches_threshold ? "yes\n" : "no\n");
    }
}

}  // namespace strand::aligner
