/// \file
/// Where the judge's reads come from: a simulated sequencer, or files.
#pragma once

#include <fmt/format.h>

#include "datasets/generators.hpp"
#include "datasets/sequence_reader.hpp"
#include "grader/harness/judge.hpp"
#include "messages.hpp"

namespace strand {

inline constexpr int usual_k = 21;
inline constexpr int largest_k = 31;
static_assert(gap == datasets::code_n);

/// Reads from random places on both strands of a random genome, with substitutions.
inline std::vector<base_t> simulate_reads(const Settings& set, int k, datasets::Random& random) {
    const std::size_t bases = set.integer("bases", 0, 0, 4'000'000'000);
    const std::size_t longest = set.integer("longest", 150, 1, 1'000'000);
    const std::size_t shortest = set.integer("shortest", longest, 1, longest);
    const std::size_t size = set.integer("genome", std::max(bases / 20, longest), longest, 1 << 30);
    const double errors = set.real("errors", 0.005, 0, 1);
    const double unknown = set.real("unknown", 0, 0, 1);
    const double poly_a = set.real("poly_a", 0, 0, 1);
    const std::size_t stubs = set.integer("stubs", 0, 0, 10'000);

    std::array<datasets::Letters, 2> strands = {datasets::random_genome(random, size)};
    std::ranges::transform(strands[0] | std::views::reverse, std::back_inserter(strands[1]),
                           [](base_t base) { return 3 - base; });
    std::vector<base_t> reads;
    const auto add_read = [&](std::size_t length) {
        const datasets::Letters& strand = strands[random.below(2)];
        const base_t* const first = &strand[random.below(size - length + 1)];
        reads.insert(reads.end(), first, first + length);
        reads.push_back(gap);
        return std::span(reads).last(length + 1).first(length);
    };
    const auto spoil = [&](std::span<base_t> read, double rate, const auto& change) {
        for (auto left = static_cast<int>(rate * read.size() + random.fraction()); left-- > 0;) {
            base_t& base = read[random.below(read.size())];
            base = change(base);
        }
    };
    for (std::size_t done = 0; done < bases;) {
        const std::span<base_t> read = add_read(random.between(shortest, longest));
        done += read.size();
        spoil(read, errors, [&](base_t base) { return (base + random.between(1, 3)) % 4; });
        spoil(read, unknown, [](base_t /*base*/) { return gap; });
        if (random.chance(poly_a)) {
            std::ranges::fill(read, random.chance(0.5) ? 0 : 3);
        }
        for (std::size_t stub = 0; stub < stubs; ++stub) {
            add_read(std::min<std::size_t>(k - 1, size));
        }
    }
    return reads;
}

/// Reads files into one input, or into pieces of which it returns the last.
class FileImport {
public:
    FileImport(const CaseSpec& spec, const Job& job, Pieces<Input>* pieces)
        : files_(spec.files), pieces_(pieces), input_{job} {
        options_.ignore_k = spec.settings.has("k");
        if (pieces != nullptr) {
            options_.max_letters = options_.max_records = options_.max_file_bytes = UINT64_MAX;
        }
        // One file's k holds for all. A pipe cannot be looked into ahead of its turn.
        for (const std::string& path : files_) {
            if (std::error_code absent; fs::is_regular_file(path, absent)) {
                adopt_k(datasets::SequenceReader(path, options_).k(), path);
                stored_bytes_ += static_cast<double>(fs::file_size(path));
            }
        }
    }

    Input read(std::vector<std::string>& warnings) && {
        for (const std::string& path : files_) {
            datasets::SequenceReader reader(path, options_);
            adopt_k(reader.k(), path);
            const std::uint64_t before = bytes_read_;
            const datasets::SequenceFile file = reader.read([&](const datasets::Stretch& stretch) {
                bytes_read_ = before + stretch.stored_bytes_read;
                std::size_t start = 0;
                for (const std::uint32_t end : stretch.ends) {
                    append(stretch.letters.subspan(start, end - start));
                    input_.reads.push_back(gap);
                    start = end;
                }
                append(stretch.letters.subspan(start));
            });
            if (file.warning) {
                warnings.push_back(*file.warning);
            }
        }
        return std::move(input_);
    }

private:
    void adopt_k(std::optional<int> k, const std::string& path) {
        if (k && *k != input_.job.k && is_k_settled_) {
            throw InputError(fmt::format(
                "{} asks for k = {}, but other reads have k = {}. Choose one with --set k=NUMBER.",
                path, *k, input_.job.k));
        }
        input_.job.k = k.value_or(input_.job.k);
        is_k_settled_ = is_k_settled_ || k;
    }

    /// A piece may end inside a read. The next then starts with its last k - 1 bases.
    void append(Reads bases) {
        std::vector<base_t>& reads = input_.reads;
        if (pieces_ != nullptr && reads.size() >= pieces_->wanted_bytes()) {
            const Reads overlap =
                Reads(reads).last(std::min<std::size_t>(reads.size(), input_.job.k - 1));
            Input next = {input_.job, {overlap.begin(), overlap.end()}};
            next.reads.reserve(reads.size() / 8 * 9);
            input_.job.is_last = false;
            is_k_settled_ = true;
            const double share = static_cast<double>(bytes_read_) / std::max(stored_bytes_, 1.0);
            pieces_->add(std::exchange(input_, std::move(next)),
                         share <= 1 ? std::optional(share) : std::nullopt);
        }
        reads.insert(reads.end(), bases.begin(), bases.end());
    }

    const std::vector<std::string>& files_;
    Pieces<Input>* pieces_;
    Input input_;
    datasets::ReadOptions options_ = {.alphabet = datasets::Alphabet::dna_with_n,
                                      .largest_k = largest_k};
    bool is_k_settled_ = false;
    double stored_bytes_ = 0;
    std::uint64_t bytes_read_ = 0;
};

}  // namespace strand
