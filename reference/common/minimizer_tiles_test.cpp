#include "minimizer_tiles.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <numeric>

#include "datasets/random.hpp"
#include "minimizer_rolling.hpp"
#include "minimizers/grading/serial.hpp"

namespace strand {
namespace {

using datasets::Random;

/// Reads that are empty, about k long, whole words long, or longer than a tile.
Reads awkward_reads(Random& random) {
    Reads reads;
    const std::uint64_t letters = random.between(1, 4);
    for (std::uint64_t left = random.below(30); left > 0; --left) {
        const std::array<std::uint64_t, 5> lengths = {
            0, random.below(20), 16 * random.below(9),
            1024 - reads.values.size() % 1024 + random.below(17), random.below(300)};
        for (std::uint64_t base = lengths[random.below(lengths.size())]; base > 0; --base) {
            reads.values.push_back(random.below(letters));
        }
        reads.offsets.push_back(reads.values.size());
    }
    return reads;
}

/// Of every size, odd and even.
std::uint32_t any_modulus(Random& random) {
    const std::uint64_t bits = random.chance(0.7) ? 4 : random.between(1, 32);
    return random.between(1, (std::uint64_t{1} << bits) - 1);
}

template <class Find>
void expect_the_serial_lists(Find find) {
    EXPECT_TRUE(rc::check([&](std::uint64_t seed) {
        Random random(seed);
        const Reads reads = awkward_reads(random);
        Parameters parameters;
        parameters.k = random.between(1, 16);
        parameters.modulus = any_modulus(random);
        RC_ASSERT(find(reads, parameters) ==
                  minimizers::solve_serially(reads, {0, reads.size()}, parameters));
    }));
}

void expect_right_tiles(simd::InstructionSet set) {
    if (set > simd::best_instruction_set()) {
        GTEST_SKIP() << "This processor lacks these instructions.";
    }
    expect_the_serial_lists([&](const Reads& reads, Parameters parameters) {
        return scan_tiles(reads, Tiling(reads, 1000), parameters, set);
    });
}

TEST(Tiles, Portable) {
    expect_right_tiles(simd::InstructionSet::portable);
}

TEST(Tiles, Avx2) {
    expect_right_tiles(simd::InstructionSet::avx2);
}

TEST(Tiles, Avx512) {
    expect_right_tiles(simd::InstructionSet::avx512);
}

TEST(Stream, WritesItsValuesAndNoOthersAtEveryAlignment) {
    std::vector<kmer_t> values(50);
    std::iota(values.begin(), values.end(), 1);
    for (std::size_t start = 0; start < 16; ++start) {
        for (std::size_t count = 0; count <= values.size(); ++count) {
            std::vector<kmer_t> written(80);
            std::vector<kmer_t> wanted(80);
            simd::stream(simd::best_instruction_set(), std::span(values).first(count),
                         &written[start]);
            std::copy_n(values.begin(), count, &wanted[start]);
            ASSERT_EQ(written, wanted);
        }
    }
}

TEST(Rolling, GivesTheSerialLists) {
    expect_the_serial_lists([](const Reads& reads, Parameters parameters) {
        return roll_range(reads, {0, reads.size()}, parameters);
    });
}

RC_GTEST_PROP(Divisibility, AgreesWithTheRemainder, (std::uint64_t seed)) {
    Random random(seed);
    for (const std::uint32_t modulus : {any_modulus(random), 1U, 1U << 31, UINT32_MAX}) {
        const Divisibility test(modulus);
        const std::uint32_t multiple = modulus * random.between(0, test.limit);
        for (const std::uint32_t number :
             {multiple - 1, multiple, multiple + 1, multiple + modulus / 2,
              modulus * (test.limit + 1), UINT32_MAX}) {
            RC_ASSERT(test.divides(number) == (number % modulus == 0));
        }
    }
}

}  // namespace
}  // namespace strand
