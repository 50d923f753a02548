/// \file
/// What `cuda::std::numeric_limits` says of the 16-bit floats. As under nvcc, `std`'s does not know
/// them. The build puts this at the end of `<cuda/std/limits>`.
#pragma once

namespace strand::sim {
template <int FractionBits>
class Small;
}

template <int FractionBits>
class cuda::std::numeric_limits<strand::sim::Small<FractionBits>> {
    using Number = strand::sim::Small<FractionBits>;
    static constexpr int bias = (1 << (14 - FractionBits)) - 1;
    static constexpr unsigned infinite = 0x7fff >> FractionBits << FractionBits;

    static constexpr Number with_bits(unsigned bits) {
        return typename Number::Raw{static_cast<unsigned short>(bits)};
    }

public:
    static constexpr bool is_specialized = true;
    static constexpr bool is_signed = true;
    static constexpr bool is_integer = false;
    static constexpr bool has_infinity = true;
    static constexpr bool has_quiet_NaN = true;
    static constexpr int digits = FractionBits + 1;

    static constexpr Number denorm_min() { return with_bits(1); }
    static constexpr Number min() { return with_bits(1U << FractionBits); }
    static constexpr Number epsilon() { return with_bits((bias - FractionBits) << FractionBits); }
    static constexpr Number max() { return with_bits(infinite - 1); }
    static constexpr Number lowest() { return with_bits(0x8000 | (infinite - 1)); }
    static constexpr Number infinity() { return with_bits(infinite); }
    static constexpr Number quiet_NaN() { return with_bits(infinite | 1U << (FractionBits - 1)); }
};
