#include "grader/sim/runtime/guesses.hpp"

#include <algorithm>
#include <bit>

namespace strand::sim {
namespace {

/// An index or a range test adds less than this to a value before comparing it.
constexpr std::uint32_t most_added = 0x4000;

std::uint32_t all_bits(unsigned bytes) {
    return ~std::uint32_t{0} >> (32 - 8 * bytes);
}

unsigned rank_of_compared(Fill fill) {
    return fill == Fill::first_compared ? 0 : fill == Fill::second_compared ? 1 : 2;
}

}  // namespace

std::uint32_t Guesses::make_up(Fill fill, const Piece& piece) {
    const std::uint32_t all = all_bits(piece.bytes);
    const std::uint64_t chance = scrambled(piece.element);
    const bool is_lowest = piece.place == piece.element;
    switch (fill) {
        case Fill::zeros:
            return 0;
        case Fill::ones:
            return all;
        case Fill::random:
            return give_random(piece);
        case Fill::mixed: {
            constexpr int first = static_cast<int>(Fill::largest);
            constexpr int choices = static_cast<int>(Fill::neighbour) - first + 1;
            return make_up(static_cast<Fill>(first + (chance >> 32) % choices), piece);
        }
        case Fill::largest:  // As an integer and as a float.
            return 0x7f7f7f7f & all;
        case Fill::smallest:
            return piece.is_highest ? all - all / 2 : 0;
        case Fill::lowest_float:
            return 0xfefefefe & all;
        case Fill::one:
            return is_lowest ? 1 : 0;
        case Fill::small:
            return is_lowest ? chance % (chance >> 63 == 0 ? 4 : 128) : 0;
        case Fill::neighbour:
            return piece.neighbour.value_or(scrambled(~piece.place) & all);
        default: {
            // The rest stay as they were, so that the trial gets to the same comparisons.
            const Wanted& wanted = wanted_[piece.place % wanted_.size()];
            return wanted.place == piece.place
                       ? wanted.values[std::min(rank_of_compared(fill), wanted.count - 1)]
                       : give_random(piece);
        }
    }
}

std::uint32_t Guesses::give_random(const Piece& piece) {
    std::uint32_t value = scrambled(piece.place) & all_bits(piece.bytes);
    if (piece.bytes == 4) {
        // Far from a carry into the upper half, by which it is known again.
        value = (value & 0xffff7fff) + most_added;
    }
    last_ = {piece.place, value, piece.bytes};
    operands_since_last_ = 0;
    given_[piece.bytes == 4 ? value >> 16 : value % given_.size()] = last_;
    return value;
}

/// For `(value >> shift & mask) == key`. Narrow fields would match by chance, and other fills
/// reach all their values.
void Guesses::note_comparison_of_field(std::uint32_t operand, std::uint32_t other) {
    constexpr int narrowest = 8;
    const int width = std::max<int>(narrowest, std::bit_width(operand | other));
    const std::uint32_t mask = ~std::uint32_t{0} >> (32 - width);
    for (int shift = 0; shift + width <= 8 * static_cast<int>(last_.bytes); ++shift) {
        if ((last_.value >> shift & mask) == operand) {
            want(last_, (last_.value & ~(mask << shift)) | other << shift);
        }
    }
}

void Guesses::note_comparison(std::uint32_t operand, std::uint32_t other) {
    constexpr unsigned most_operands_after_read = 8;
    if (operands_since_last_ < most_operands_after_read) {
        ++operands_since_last_;
        note_comparison_of_field(operand, other);
    }
    if (const Given& given = given_[operand >> 16];
        given.bytes == 4 && operand - given.value + most_added < 2 * most_added) {
        want(given, given.value + (other - operand));
    }
    for (const unsigned bytes : {1U, 2U}) {
        const Given& given = given_[operand & all_bits(bytes)];
        const std::uint32_t extension = operand & ~all_bits(bytes);
        if (given.bytes == bytes && (extension == 0 || extension == ~all_bits(bytes))) {
            want(given, other & all_bits(bytes));
        }
    }
}

void Guesses::want(const Given& given, std::uint32_t value) {
    Wanted& wanted = wanted_[given.place % wanted_.size()];
    if (wanted.place != given.place) {
        wanted = {given.place, {}, 0};
    }
    if (std::count(wanted.values.begin(), wanted.values.begin() + wanted.count, value) == 0) {
        wanted.count = std::min<unsigned>(wanted.count + 1, wanted.values.size());
        wanted.values[wanted.count - 1] = value;
        most_wanted_ = std::max(most_wanted_, wanted.count);
    }
}

bool Guesses::is_worth_trying(Fill fill) const {
    const bool is_compared = fill == Fill::first_compared || fill >= Fill::second_compared;
    return !is_compared || rank_of_compared(fill) < most_wanted_;
}

}  // namespace strand::sim
