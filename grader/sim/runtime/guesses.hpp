/// \file
/// The values that trials put in the place of unwritten ones.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace strand::sim {

/// In the order in which they are tried. A long launch gets only those before `largest`.
enum class Fill {
    zeros,
    ones,    ///< Also -1, and a NaN.
    random,  ///< Meanwhile the values that these are compared with are noted.
    first_compared,
    mixed,  ///< For each value, any of those below.
    largest,
    smallest,
    lowest_float,
    one,
    small,
    neighbour,  ///< A written element nearby, which is what a GPU's memory often holds.
    second_compared,
    last_compared,
    end
};

/// All bytes are zero in a new one, which lies in memory that the trials share.
class Guesses {
public:
    /// Up to four bytes of a value.
    struct Piece {
        std::uint64_t place;    ///< Stands for them in every trial.
        std::uint64_t element;  ///< The place of the first piece of that value.
        unsigned bytes;
        bool is_highest;  ///< It has the sign.
        std::optional<std::uint32_t> neighbour;
    };
    std::uint32_t make_up(Fill fill, const Piece& piece);

    /// If `operand` is a random value, give or take a little, or some bits of one, notes what would
    /// make it `other`.
    void note_comparison(std::uint32_t operand, std::uint32_t other);

    /// False if a trial with this fill would try nothing new.
    [[nodiscard]] bool is_worth_trying(Fill fill) const;

private:
    struct Given {
        std::uint64_t place;
        std::uint32_t value;
        unsigned bytes;
    };
    struct Wanted {
        std::uint64_t place;
        std::array<std::uint32_t, 3> values;
        unsigned count;
    };

    std::uint32_t give_random(const Piece& piece);
    void note_comparison_of_field(std::uint32_t operand, std::uint32_t other);
    void want(const Given& given, std::uint32_t value);

    std::array<Given, 1 << 16> given_;    ///< By a value's upper half, or all of a narrow one.
    std::array<Wanted, 1 << 16> wanted_;  ///< By place.
    unsigned most_wanted_;
    Given last_;
    unsigned operands_since_last_;
};

inline std::uint64_t scrambled(std::uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

}  // namespace strand::sim
