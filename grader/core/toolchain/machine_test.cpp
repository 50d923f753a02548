#include "grader/core/toolchain/machine.hpp"

#include <gmock/gmock.h>

namespace strand {
namespace {

TEST(Machine, KnowsTheVersionOfItsCompiler) {
    EXPECT_THAT(compiler_version(), ::testing::MatchesRegex("g\\+\\+ [0-9]+\\.[0-9]+\\.[0-9]+"));
}

TEST(Machine, KnowsTheVersionOfNvcc) {
    if (!find_nvcc()) {
        GTEST_SKIP() << "nvcc is not installed";
    }
    EXPECT_THAT(nvcc_version(), ::testing::MatchesRegex("[0-9]+\\.[0-9]+"));
}

}  // namespace
}  // namespace strand
