#include "grader/core/run/diagnosis.hpp"

#include <gmock/gmock.h>

namespace strand {
namespace {

TEST(OwnOutput, EndsAtAToolsReportAndNotAtTheSolutionsOwnRule) {
    const std::string own = "====================\nround 1";
    EXPECT_EQ(own_output(own + "\n"), own);
    EXPECT_EQ(own_output(own + "\n==================\nWARNING: ThreadSanitizer: data race\n"), own);
    EXPECT_EQ(own_output(std::string(65, '=') + "\n==7==ERROR: AddressSanitizer: SEGV\n"), "");
}

}  // namespace
}  // namespace strand
