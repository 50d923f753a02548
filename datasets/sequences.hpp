#pragma once

/// \file
/// Reads and genomes in memory, and the one reader for FASTA, FASTQ and the plain format.
///
///     const SequenceFile file = read_sequences(path, {.alphabet = Alphabet::dna});
///     for (std::size_t read = 0; read < file.sequences.size(); ++read) {
///         use(file.sequences[read]);
///     }
///
/// docs/students/input-files.md defines the formats. sequence_reader.hpp reads a file bit by bit.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace strand::datasets {

/// One byte a letter: a code (A=0 C=1 G=2 T=3) or an upper-case character. See Alphabet.
using Letters = std::vector<std::uint8_t>;

/// The code that Alphabet::dna_with_n gives to N and the other ambiguity codes.
inline constexpr std::uint8_t code_n = 4;

/// Sequences stored end to end: number i is `letters[offsets[i]]` up to `letters[offsets[i + 1]]`.
struct Sequences {
    Letters letters;
    std::vector<std::uint64_t> offsets{0};

    std::size_t size() const { return offsets.size() - 1; }
    bool empty() const { return size() == 0; }

    std::span<const std::uint8_t> operator[](std::size_t index) const {
        return std::span(letters).subspan(offsets[index], offsets[index + 1] - offsets[index]);
    }

    /// Appends a sequence, which must not be a view of this object.
    void push_back(std::span<const std::uint8_t> sequence) {
        letters.insert(letters.end(), sequence.begin(), sequence.end());
        offsets.push_back(letters.size());
    }

    bool operator==(const Sequences&) const = default;
};

/// Which characters a sequence may hold, and how they are stored. Case never matters.
enum class Alphabet {
    residues,    ///< All that the formats allow: letters in upper case, gaps (- .) and stops (*).
    letters,     ///< A to Z, in upper case.
    dna,         ///< Codes 0 to 3. U is T; N and the other IUPAC codes are counted and read as A.
    dna_with_n,  ///< Codes 0 to 4. U is T; N and the other IUPAC codes are counted and are code_n.
};

enum class Format { fasta, fastq, plain };

/// The largest k whose k-mers fit in 32 bits.
inline constexpr int max_k = 16;

/// How to read a file. Reading stops with an error as soon as a limit is passed.
struct ReadOptions {
    Alphabet alphabet = Alphabet::dna;
    bool keep_names = false;
    /// Skips a plain file's k unchecked, for a caller that has its own or needs none.
    bool ignore_k = false;
    std::uint64_t max_letters = 8'000'000'000;
    std::uint64_t max_records = 500'000'000;
    /// The limit on one record's letters.
    std::uint64_t max_length = std::numeric_limits<std::uint64_t>::max();
    /// The limit on the file, as it is stored and as text.
    std::uint64_t max_file_bytes = 32'000'000'000;
    /// How much text a thread takes at a time, up to 1 MiB. Only a test has cause to change it.
    std::size_t block_bytes = 1 << 20;
    /// The limit on a plain file's k.
    int largest_k = max_k;
};

/// What a file holds. An empty file is a plain file with no sequences.
struct SequenceFile {
    Sequences sequences;
    /// With `keep_names`, each header's first word; in a plain file, the read's number from 1.
    std::vector<std::string> names;
    Format format = Format::plain;
    /// The k on a plain file's first line, from 1 to ReadOptions::largest_k.
    std::optional<int> k;
    /// How many letters were N or another IUPAC ambiguity code (the DNA alphabets only).
    std::uint64_t ambiguous_count = 0;
    /// The one warning to show the user, if Alphabet::dna read any such letter as A or if the
    /// file has no sequences.
    std::optional<std::string> warning;
};

/// Reads a file or pipe, plain or gzip, telling its format from its content.
/// \throws InputError with the file, the line and the cause.
SequenceFile read_sequences(const std::filesystem::path& path, const ReadOptions& options = {});

/// Turns codes 0 to 4 into the characters A, C, G, T and N.
Letters codes_to_characters(Letters codes);

}  // namespace strand::datasets
