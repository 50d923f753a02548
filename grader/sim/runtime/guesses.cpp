#include "grader/sim/runtime/guesses.hpp"

#include <algorithm>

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
    given_[(piece.bytes == 4 ? value >> 16 : value) % given_.size()] = {piece.place, value,
                                                                        piece.bytes};
    return value;
}

void Guesses::note_comparison(std::uint32_t operand, std::uint32_t other) {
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
