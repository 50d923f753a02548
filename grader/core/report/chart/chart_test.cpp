#include "grader/core/report/chart/chart.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <random>

#include "grader/core/report/chart/canvas.hpp"

namespace strand::chart {
namespace {

using ::testing::AllOf;
using ::testing::DoubleEq;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Pointwise;
using Numbers = std::vector<double>;

constexpr double infinite = std::numeric_limits<double>::infinity();
const Axis linear = {"x"};
const Axis whole = {"x", Unit::count};
const Axis decimal = {"x", Unit::number, Scale::log};
const Axis binary = {"x", Unit::count, Scale::log2};

void expect_ticks(const Axis& axis, const Numbers& values, const Numbers& ticks) {
    EXPECT_THAT(Ruler(axis, values, 5).ticks, Pointwise(DoubleEq(), ticks));
}

std::string drawn(const auto& chart) {
    return draw(chart).source();
}

/// What follows each `prefix` in `svg`.
Numbers numbers_after(const std::string& svg, const std::string& prefix) {
    Numbers numbers;
    for (std::size_t at = 0; (at = svg.find(prefix, at)) != std::string::npos;) {
        at += prefix.size();
        numbers.push_back(std::strtod(svg.c_str() + at, nullptr));
    }
    return numbers;
}

void expect_sound(const std::string& svg) {
    ASSERT_THAT(svg, ::testing::StartsWith("<svg "));
    EXPECT_THAT(svg, AllOf(Not(HasSubstr("nan")), Not(HasSubstr("inf"))));
    const auto expect_within = [&](const std::string& prefix, const std::string& size) {
        for (const double place : numbers_after(svg, prefix)) {
            EXPECT_TRUE(place >= 0 && place <= numbers_after(svg, size)[0]) << prefix << place;
        }
    };
    expect_within(" x=\"", " width=\"");
    expect_within(" d=\"M", " width=\"");
    expect_within(" y=\"", " height=\"");
}

TEST(Ruler, LinearTicksAreRoundAndTakeInZero) {
    expect_ticks(linear, {3, 87}, {0, 20, 40, 60, 80, 100});
    expect_ticks(linear, {0.1 + 0.2}, {0, 0.1, 0.2, 0.3});
    expect_ticks(linear, {-3, 4}, {-4, -2, 0, 2, 4});
    expect_ticks(linear, {1, 2}, {0, 0.5, 1, 1.5, 2});
    expect_ticks(whole, {1, 2}, {0, 1, 2});
    expect_ticks(whole, {1, 16}, {0, 4, 8, 12, 16});
}

TEST(Ruler, LogarithmicTicksThinOutAsTheRangeGrows) {
    expect_ticks(decimal, {0.7, 12}, {0.5, 1, 2, 5, 10, 20});
    expect_ticks(decimal, {0.003, 40}, {0.001, 0.01, 0.1, 1, 10, 100});
    expect_ticks(decimal, {1, 1e8}, {1, 1e2, 1e4, 1e6, 1e8});
    expect_ticks(binary, {1, 16}, {1, 2, 4, 8, 16});
    expect_ticks(binary, {1, 512}, {1, 4, 16, 64, 256, 1024});
    EXPECT_DOUBLE_EQ(Ruler(decimal, {1, 1e4}, 5).place(100), 0.5);
}

TEST(Ruler, SpansSomethingWhateverTheData) {
    expect_ticks(whole, {}, {0, 1});
    expect_ticks(whole, {0, infinite, std::nan("")}, {0, 1});
    expect_ticks(decimal, {0, -1}, {1, 2});
    expect_ticks(decimal, {10}, {10, 20});
}

TEST(Ruler, TakesInAnyRangeWithinItsSteps) {
    // NOLINTNEXTLINE(bugprone-random-generator-seed): the test must be repeatable.
    std::mt19937 random(1);
    std::uniform_real_distribution<double> exponent(-12, 12);
    for (int trial = 0; trial < 400; ++trial) {
        const Numbers values = {std::pow(10, exponent(random)), std::pow(10, exponent(random))};
        const int steps = 2 + trial % 7;
        for (const Axis& axis : {linear, whole, decimal, binary}) {
            const Ruler ruler(axis, values, steps);
            ASSERT_LE(std::ssize(ruler.ticks), steps + 1);
            ASSERT_NEAR(ruler.place(values[0]), 0.5, 0.5 + 1e-6);
            ASSERT_NEAR(ruler.place(values[1]), 0.5, 0.5 + 1e-6);
        }
    }
}

TEST(Ruler, LongLabelsGetFewerTicks) {
    EXPECT_THAT(ruler_across(linear, {129}, 0, 340).ticks, ::testing::SizeIs(8));
    EXPECT_THAT(ruler_across({"x", Unit::seconds}, {0.129}, 0, 340).ticks,
                Pointwise(DoubleEq(), Numbers{0, 0.05, 0.1, 0.15}));
}

TEST(Values, HaveThreeDigitsAndTheirUnit) {
    EXPECT_EQ(format_value(0.01234, Unit::seconds), "12.3 ms");
    EXPECT_EQ(format_value(0.9999e-3, Unit::seconds), "1 ms");
    EXPECT_EQ(format_value(4000, Unit::seconds), "4000 s");
    EXPECT_EQ(format_value(4'096'000, Unit::bytes), "4.1 MB");
    EXPECT_EQ(format_value(1024, Unit::count), "1024");
    EXPECT_EQ(format_value(2.5e9, Unit::number), "2.5 G");
    EXPECT_EQ(format_value(1.849, Unit::times), "1.85×");
    EXPECT_EQ(format_value(-0.0, Unit::times), "0");
}

TEST(Names, AreCutBetweenCharacters) {
    EXPECT_EQ(shortened("short", text_width("short")), "short");
    EXPECT_EQ(shortened("ééééééééé/x.cu", text_width("1234567")), "éé…x.cu");
}

TEST(Charts, AreEmptyWithoutData) {
    EXPECT_EQ(drawn(LineChart{"t", "", linear, linear, {{"none", {}}}}), "");
    EXPECT_EQ(drawn(BarChart{"t", "", decimal, {{"zero", 0}}}), "");
    EXPECT_EQ(drawn(HeatMatrix{"t", "", "from", "to", Unit::bytes, 2, {1, 2, 3}}), "");
    EXPECT_EQ(svg_file({}), "");
}

TEST(Charts, DrawASingleValue) {
    for (const Axis& axis : {linear, decimal, binary}) {
        expect_sound(drawn(LineChart{"t", "", axis, axis, {{"one", {{1, 1}}}}}));
        expect_sound(drawn(BarChart{"t", "", axis, {{"one", 1}}}));
    }
    expect_sound(drawn(BarChart{"t", "", linear, {{"zero", 0}}}));
    expect_sound(drawn(HeatMatrix{"t", "", "from", "to", Unit::bytes, 1, {0}}));
}

TEST(Charts, OwnUpToWhatHasNoPlace) {
    const std::string lines =
        drawn(LineChart{"t", "", linear, decimal, {{"a", {{1, 0}, {2, 5}, {3, infinite}}}}});
    expect_sound(lines);
    EXPECT_THAT(lines, HasSubstr("2 values"));
    const std::string bars = drawn(BarChart{
        "t", "", decimal, {{"a", 0}, {"b", 2, Look::plain, 0, Interval{0, 3}}}, {{"zero", 0}}});
    expect_sound(bars);
    EXPECT_THAT(bars, HasSubstr("1 value."));
}

TEST(Charts, MakeBarsAsLongAsTheirValues) {
    const Numbers widths =
        numbers_after(drawn(BarChart{"t", "", linear, {{"a", 10}, {"b", 40}}}), " width=\"");
    ASSERT_EQ(widths.size(), 4);  // The drawing and its ground come first.
    EXPECT_NEAR(widths[3], 4 * widths[2], 0.5);
}

TEST(Charts, KeepLongAndHostileNamesAsTextAndInside) {
    const std::string name = "<script>\"&\x01" + std::string(500, 'w');
    const Axis axis = {name};
    for (const std::string& svg :
         {drawn(LineChart{name, name, axis, axis, {{name, {{1, 1}}}, {name, {{2, 2}}}}}),
          drawn(BarChart{name, name, axis, {{name, 1}}, {{name, 1}}}),
          drawn(TimeLine{name, name, {{name, {{{0, 1}, 0, name}}, name, name}}, axis}),
          drawn(HeatMatrix{name, name, "<script>", "<script>", Unit::bytes, 1, {1}})}) {
        expect_sound(svg);
        EXPECT_THAT(svg, AllOf(HasSubstr("&#60;script&#62;&#34;&#38;"), Not(HasSubstr("<script")),
                               Not(HasSubstr("\x01"))));
    }
}

TEST(TimeLine, ShowsTheShortestSpanAndLeavesOutThoseThatAreNone) {
    EXPECT_EQ(drawn(TimeLine{"t", "", {{"idle"}}}), "");
    const std::string svg =
        drawn(TimeLine{"t", "", {{"a", {{{0, 1}}, {{1, 1}}, {{2, 1}}, {{0, infinite}}}}}});
    expect_sound(svg);
    EXPECT_THAT(svg, AllOf(HasSubstr("width=\"0.7\""), HasSubstr("2 values")));
}

TEST(Charts, StaySmallForHundredsOfWorkers) {
    constexpr std::size_t ranks = 512;
    HeatMatrix matrix = {"t", "", "from", "to", Unit::bytes, ranks, Numbers(ranks * ranks)};
    matrix.values[17 * ranks + 511] = 3000;
    const std::string cells = drawn(matrix);
    expect_sound(cells);
    EXPECT_THAT(cells, HasSubstr("from 16-31 to 496-511: 3 kB"));
    EXPECT_LT(cells.size(), 150'000);

    const std::string bars = drawn(BarChart{"t", "", linear, std::vector<Bar>(ranks, {"a", 1})});
    expect_sound(bars);
    EXPECT_LT(numbers_after(bars, " height=\"")[0], 600);
}

TEST(Charts, CarryTheirStyleInAFile) {
    const std::string file = svg_file(draw(BarChart{"a > b", "", linear, {{"one", 1}}}));
    EXPECT_THAT(file, AllOf(HasSubstr("\"><style>"), HasSubstr("prefers-color-scheme: dark")));
}

}  // namespace
}  // namespace strand::chart
