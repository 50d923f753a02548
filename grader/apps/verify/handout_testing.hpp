/// \file
/// For tests that work out a handout's drawings anew.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <iterator>
#include <sstream>
#include <string>

#include "grader/support/files.hpp"
#include "grader/support/testing.hpp"

namespace strand::testing {

/// The entries of `row`, with spaces between.
std::string spaced(const auto& row) {
    return fmt::to_string(fmt::join(row, " "));
}

class Handout {
public:
    explicit Handout(const std::string& assignment)
        : file_(fs::path("assignments") / assignment / "README.md"),
          text_(squeezed(read_file(source_directory() / file_))) {}

    /// Whether these words follow one another in the handout, on whatever lines and however they
    /// are spaced: `EXPECT_TRUE(handout.shows("offsets {}", spaced(offsets)))`.
    template <class... Values>
    [[nodiscard]] ::testing::AssertionResult shows(fmt::format_string<Values...> words,
                                                   Values&&... values) const {
        const std::string wanted = squeezed(fmt::format(words, std::forward<Values>(values)...));
        return ::testing::AssertionResult(text_.find(wanted) != std::string::npos)
               << "looked in " << file_.string() << " for:" << wanted;
    }

private:
    /// With one space before and after every word.
    static std::string squeezed(const std::string& text) {
        std::istringstream words(text);
        return " " + spaced(std::vector(std::istream_iterator<std::string>(words), {})) + " ";
    }

    fs::path file_;
    std::string text_;
};

}  // namespace strand::testing
