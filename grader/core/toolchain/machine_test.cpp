#include "grader/core/toolchain/machine.hpp"

#include <gmock/gmock.h>

namespace strand {
namespace {

TEST(Machine, KnowsTheVersionOfItsCompiler) {
    EXPECT_THAT(compiler_version(), ::testing::MatchesRegex("g\\+\\+ [0-9]+\\.[0-9]+\\.[0-9]+"));
}

}  // namespace
}  // namespace strand
