#include "datasets/alphabet.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include <fmt/format.h>

#include "datasets/lanes.hpp"

namespace strand::datasets {
namespace {

/// What each character is stored as.
using Table = std::array<std::uint8_t, 256>;

/// A bit that no stored letter has, so that one test after a loop covers all its characters.
constexpr std::uint8_t foreign = 0x80;

constexpr void assign(Table& table, std::string_view upper_case_letters, std::uint8_t stored) {
    for (const unsigned char letter : upper_case_letters) {
        table[letter] = table[letter - 'A' + 'a'] = stored;
    }
}

constexpr Table dna_table = [] {
    Table table{};
    table.fill(foreign);
    assign(table, "A", 0);
    assign(table, "C", 1);
    assign(table, "G", 2);
    assign(table, "TU", 3);
    assign(table, "NRYSWKMBDHV", code_n);
    return table;
}();

constexpr Table letters_and(std::string_view signs) {
    Table table{};
    table.fill(foreign);
    for (char letter = 'A'; letter <= 'Z'; ++letter) {
        assign(table, {&letter, 1}, letter);
    }
    for (const unsigned char sign : signs) {
        table[sign] = sign;
    }
    return table;
}

constexpr Table letter_table = letters_and("");
constexpr Table residue_table = letters_and("-.*");

bool is_dna(Alphabet alphabet) {
    return alphabet == Alphabet::dna || alphabet == Alphabet::dna_with_n;
}

const Table& table_of(Alphabet alphabet) {
    if (is_dna(alphabet)) {
        return dna_table;
    }
    return alphabet == Alphabet::letters ? letter_table : residue_table;
}

/// E, F, I, L, P and Q are a third of a typical protein, and none is a nucleotide code.
/// One of them among bases is more likely a slip of the finger.
bool looks_like_protein(std::string_view text) {
    std::size_t amino_acids = 0;
    for (const unsigned char character : text) {
        const std::uint8_t residue = residue_table[character];
        if (residue == foreign) {
            return false;
        }
        if (std::string_view("EFILPQ").find(static_cast<char>(residue)) != std::string_view::npos) {
            ++amino_acids;
        }
    }
    return amino_acids >= 2 && amino_acids * 10 >= text.size();
}

std::string_view advice_on(char character, Alphabet alphabet) {
    switch (character) {
        case '-':
        case '.':
            return "remove the gaps from aligned sequences";
        case '#':
        case ';':
            return "remove any comments";
        case '>':
        case '@':
            return "a header must start a line, and a file must keep to one format";
        case ' ':
        case '\t':
            return "a sequence has no blanks inside it";
        default:
            return is_dna(alphabet) ? "use A, C, G, T, U, N or another IUPAC code" : "use A to Z";
    }
}

/// Stores a text of nothing but A, C, G and T, or of letters where the alphabet is not DNA.
/// For any other it returns false, and what it has stored means nothing.
bool encode_usual(Alphabet alphabet, std::string_view text, std::uint8_t* letters) {
    constexpr signed char without_case = ~0x20;
    if (!is_dna(alphabet)) {
        return holds_in_all_lanes(text, [letters](Lanes lanes, std::size_t place) {
            const Lanes upper = lanes & without_case;
            std::memcpy(letters + place, &upper, sizeof upper);
            return (upper >= 'A') & (upper <= 'Z');
        });
    }
    return holds_in_all_lanes(text, [letters](Lanes lanes, std::size_t place) {
        const Lanes upper = lanes & without_case;
        const Lanes low_bit = (upper == 'C') | (upper == 'T');
        const Lanes high_bit = (upper == 'G') | (upper == 'T');
        const Lanes codes = (low_bit & 1) | (high_bit & 2);
        std::memcpy(letters + place, &codes, sizeof codes);
        return (upper == 'A') | low_bit | high_bit;
    });
}

}  // namespace

Encoded encode(Alphabet alphabet, std::string_view text, std::span<std::uint8_t> letters) {
    if (encode_usual(alphabet, text, letters.data())) {
        return {};
    }
    const Table& table = table_of(alphabet);
    std::uint8_t bits_seen = 0;
    for (std::size_t index = 0; index < text.size(); ++index) {
        const std::uint8_t letter = table[static_cast<unsigned char>(text[index])];
        letters[index] = letter;
        bits_seen |= letter;
    }

    Encoded encoded;
    if ((bits_seen & foreign) != 0) {
        encoded.foreign = std::ranges::find(letters, foreign) - letters.begin();
    } else if (is_dna(alphabet) && (bits_seen & code_n) != 0) {
        encoded.ambiguous_count = std::ranges::count(letters, code_n);
        if (alphabet == Alphabet::dna) {
            std::ranges::replace(letters, code_n, std::uint8_t{0});
        }
    }
    return encoded;
}

std::string explain_foreign(Alphabet alphabet, std::string_view text, std::size_t index,
                            std::uint64_t column) {
    const std::string culprit =
        fmt::format("{} at column {} is not a {}", describe_character(text[index]), column,
                    is_dna(alphabet) ? "DNA base" : "letter");
    if (is_dna(alphabet) && looks_like_protein(text)) {
        return culprit + ": this looks like a protein; give a file of DNA or RNA";
    }
    return fmt::format("{}; {}", culprit, advice_on(text[index], alphabet));
}

std::string describe_character(char character) {
    if (character == ' ') {
        return "a space";
    }
    if (character == '\t') {
        return "a tab";
    }
    if (character >= '!' && character <= '~') {
        return fmt::format("the character '{}'", character);
    }
    return fmt::format("byte 0x{:02X}", static_cast<unsigned char>(character));
}

Letters codes_to_characters(Letters codes) {
    constexpr std::string_view characters = "ACGTN";
    for (std::uint8_t& code : codes) {
        code = characters.at(code);
    }
    return codes;
}

}  // namespace strand::datasets
