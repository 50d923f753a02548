#include "texts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <string_view>
#include <utility>

#include "datasets/generators.hpp"
#include "grader/support/errors.hpp"
#include "grader/support/text.hpp"
#include "serial.hpp"

namespace strand::suffix_sort {
namespace {

using datasets::Letters;
using datasets::Random;

constexpr std::string_view bases = "ACGT";

Letters random_text(Random& random, std::string_view alphabet, std::uint64_t length) {
    Letters text(length);
    for (std::uint8_t& letter : text) {
        letter = alphabet[random.below(alphabet.size())];
    }
    return text;
}

/// A setting that holds letters. Solutions rely on seeing nothing but 'A' to 'Z'.
std::string letters_of(const Settings& settings, const std::string& key,
                       std::string_view fallback) {
    std::string letters = settings.text(key, fallback);
    const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
    if (letters.empty() || !std::ranges::all_of(letters, is_capital)) {
        throw InputError(key + " must be capital letters, not '" + printable(letters) + "'");
    }
    return letters;
}

Letters strains(Random random, Letters genome, std::uint64_t length, double substitutions) {
    if (genome.empty() && length > 0) {
        throw InputError("strains are copies of a genome, but the input has no letters");
    }
    if (std::isnan(substitutions) || substitutions < 0 || substitutions > 1) {
        throw InputError("substitutions must be a share from 0 to 1, such as 0.001");
    }
    for (std::uint8_t& letter : genome) {
        const std::size_t code = bases.find(static_cast<char>(letter));
        letter = code == std::string_view::npos ? 0 : code;
    }
    return datasets::codes_to_characters(
        datasets::mutated_copies(random, genome, length, substitutions));
}

/// Gives a text another suffix array but the same repeats, and so the same work: exchanges the
/// bases for each other, and moves a random part of it from the front to the back.
void disguise(Letters& text, Random random) {
    std::string shuffled(bases);
    random.shuffle(shuffled);
    std::array<std::uint8_t, 256> replacement{};
    std::iota(replacement.begin(), replacement.end(), 0);
    for (std::size_t base = 0; base < bases.size(); ++base) {
        replacement[static_cast<std::uint8_t>(bases[base])] = shuffled[base];
    }
    for (std::uint8_t& letter : text) {
        letter = replacement[letter];
    }
    std::ranges::rotate(text, text.begin() + random.below(text.size()));
}

/// Exchanges each base in a way that depends on the eight before it. A repeat stays one, but for
/// its first eight bases, while the order of the suffixes has nothing in common with the old one.
void scramble(Letters& text, Random random) {
    constexpr std::size_t contexts = std::size_t{1} << (2 * 8);
    std::vector<std::array<std::uint8_t, 4>> exchanges(contexts, {'A', 'C', 'G', 'T'});
    for (auto& exchange : exchanges) {
        random.shuffle(exchange);
    }
    std::array<std::uint8_t, 256> codes{};
    for (std::size_t base = 0; base < bases.size(); ++base) {
        codes[static_cast<std::uint8_t>(bases[base])] = base;
    }
    std::size_t context = 0;
    for (std::uint8_t& letter : text) {
        const std::uint8_t code = codes[letter];
        letter = exchanges[context][code];
        context = (4 * context + code) % contexts;
    }
}

}  // namespace

Letters read_text(const std::vector<std::string>& files, std::uint64_t max_letters) {
    const datasets::ReadOptions options{
        .alphabet = datasets::Alphabet::letters, .ignore_k = true, .max_letters = max_letters};
    Letters text;
    for (const std::string& file : files) {
        const Letters letters = datasets::read_sequences(file, options).sequences.letters;
        if (text.size() + letters.size() > max_letters) {
            throw InputError(file + ": with this file the text has more than " +
                             with_commas(max_letters) + " letters, the limit; give fewer files");
        }
        text.insert(text.end(), letters.begin(), letters.end());
    }
    return text;
}

Letters TextMaker::make(const CaseSpec& spec) {
    Letters text = original(spec);
    const auto repeated = spec.settings.integer("longest_repeat", 0, 0, std::ssize(text) / 2);
    std::copy_n(text.begin(), repeated, text.end() - repeated);
    const Random random(spec.seed ^ spec.salt, "repeat " + std::to_string(spec.repeat));
    if (spec.settings.choice("scramble", {"no", "yes"}) == "yes") {
        scramble(text, random);
    }
    if (spec.repeat > 0) {
        disguise(text, random);
    }
    return text;
}

Letters TextMaker::original(const CaseSpec& spec) {
    const Settings& settings = spec.settings;
    const auto size = [&](const std::string& key, std::int64_t fallback, std::int64_t least) {
        return static_cast<std::uint64_t>(settings.integer(key, fallback, least, max_text_size));
    };
    const std::string kind =
        settings.choice("text", {"genome", "strains", "random", "periodic", "gapped", "fibonacci"});
    if (kind == "genome") {
        return genome_prefix(spec.files, size("length", max_text_size, 0));
    }

    Random random(spec.seed ^ spec.salt);
    const std::uint64_t length = size("length", 0, 0);
    const std::string alphabet = letters_of(settings, "alphabet", bases);
    if (kind == "strains") {
        const std::uint64_t copies = size("copies", 20, 1);
        const std::uint64_t family = size("family", length, 1);
        Letters text;
        for (std::uint64_t used = 0; text.size() < length;) {
            const std::uint64_t letters = std::min(family, length - text.size());
            Letters genome = genome_prefix(spec.files, used + (letters + copies - 1) / copies);
            genome.erase(genome.begin(), genome.begin() + std::exchange(used, genome.size()));
            const Letters more =
                strains(random, genome, letters, settings.real("substitutions", 0));
            text.insert(text.end(), more.begin(), more.end());
        }
        return text;
    }
    if (kind == "periodic") {
        const std::string unit = letters_of(settings, "unit", "A");
        return datasets::periodic_genome(settings.has("period")
                                             ? random_text(random, alphabet, size("period", 1, 1))
                                             : Letters(unit.begin(), unit.end()),
                                         length);
    }
    if (kind == "fibonacci") {
        return datasets::codes_to_characters(datasets::fibonacci_genome(length));
    }
    Letters text = random_text(random, alphabet, length);
    if (kind == "gapped") {
        const std::uint64_t gap = std::min(size("gap", 0, 0), length);
        std::fill_n(text.begin() + random.below(length - gap), gap, 'N');
    }
    return text;
}

Letters TextMaker::genome_prefix(const std::vector<std::string>& files, std::uint64_t length) {
    if (!genomes_.contains(files)) {
        genomes_.emplace(files, read_text(files, max_text_size));
    }
    const Letters& genome = genomes_.at(files);
    return {genome.begin(), genome.begin() + std::min<std::uint64_t>(length, genome.size())};
}

}  // namespace strand::suffix_sort
