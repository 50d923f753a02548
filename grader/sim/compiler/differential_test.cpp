// Generated CUDA in the simulator, against what nvcc said of it and what a card made of it.
//
// Each record in `recorded/` starts with a checksum of the text that it is for. If the generator
// changes, the failing test leaves the new text in the build folder, to be recorded again.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>
#include <set>

#include "grader/sim/compiler/source.hpp"
#include "grader/sim/compiler/test_generator.hpp"
#include "grader/sim/testing.hpp"
#include "grader/support/text.hpp"

namespace strand::sim::testing {
namespace {

const fs::path records = source_directory() / "grader/sim/compiler/recorded";
constexpr std::uint32_t seed = 1;

std::string checksum_line(std::string_view text) {
    const auto add = [](std::uint32_t sum, unsigned char byte) { return 31 * sum + byte; };
    return std::to_string(std::accumulate(text.begin(), text.end(), std::uint32_t{0}, add)) + '\n';
}

std::string checksum_line(const Strings& cases) {
    return checksum_line(std::accumulate(cases.begin(), cases.end(), std::string()));
}

/// The numbers of the cases that `compile` refuses, one a line. A compiler may stop at the first
/// kind of error, so it is asked until it accepts the rest.
std::string refused_cases(const Strings& cases, const Strings& compile) {
    const TemporaryDirectory folder;
    std::set<int> refused;
    for (std::size_t before = SIZE_MAX; std::exchange(before, refused.size()) != refused.size();) {
        std::string text(generated_prelude);
        for (int i = 0; std::cmp_less(i, cases.size()); ++i) {
            text += refused.contains(i) ? "" : cases[i];
        }
        write_file(folder.path() / "cases.cu", text);
        const Completed done =
            run({compile + Strings{"-c", "cases.cu", "-o", "cases.o"}, folder.path()});
        for (const std::string_view line : split(done.output, '\n')) {
            if (matches(line,
                        "cases.cu[:(]*[eE]rror* cases.cu:*unsupported* cases.cu:*from?here")) {
                const std::string_view rest = line.substr(sizeof "cases.cu");
                const auto number = parse_number<int>(rest.substr(0, rest.find_first_of(":)")));
                refused.insert(number.value_or(0) / lines_per_case - 1);
            }
        }
        EXPECT_TRUE(done.succeeded() || refused.size() > before) << done.output;
        if (done.succeeded()) {
            break;
        }
    }
    std::string numbers = checksum_line(cases);
    for (const int number : refused) {
        numbers += std::to_string(number) + '\n';
    }
    return numbers;
}

const Strings doubtful_cases = generate_doubtful_cases(seed, 12);

TEST(Differential, ExpressionsAndDeclarationsGiveTheCardsResults) {
    const fs::path source = STRAND_BINARY_DIR "/generated.cu";
    const std::string text = generate_program(seed, 200, 45);
    write_file(source, text);
    const Program program({source});
    ASSERT_TRUE(program.build().succeeded()) << program.build().output;
    const Simulation run = program.simulate();
    EXPECT_EQ(render_findings(run.results.findings), "");
    const std::string got = checksum_line(text) + run.output;
    const std::string record = read_file(records / "card.txt");
    const auto lines = split(got, '\n');
    const auto wanted = split(record, '\n');
    ASSERT_EQ(lines.size(), wanted.size());
    for (std::size_t i = 0; i < lines.size(); ++i) {
        // These use only the last bit of a negative number shifted right by its width or more. C++
        // leaves that undefined, and nvcc then shifts in zeros.
        const bool is_known_to_differ = matches(wanted[i], "10:* 155:*");
        EXPECT_EQ(lines[i] != wanted[i], is_known_to_differ)
            << lines[i] << " here, and " << wanted[i] << " on the card, in " << source;
    }
}

TEST(Differential, WhatNvccRefusedIsRefusedAndNothingElse) {
    const std::string record = read_file(records / "nvcc.txt");
    // One release of nvcc always says the same, so it is asked only about new cases.
    if (!record.starts_with(checksum_line(doubtful_cases)) && find_program("nvcc")) {
        write_file(STRAND_BINARY_DIR "/nvcc.txt",
                   refused_cases(doubtful_cases,
                                 {"nvcc", "-std=c++20", "-arch=sm_90", "--extended-lambda", "-w"}));
    }
    EXPECT_EQ(refused_cases(doubtful_cases, {compiler, "--pch", precompiled_headers()}), record);
}

}  // namespace
}  // namespace strand::sim::testing
