#include "grader/core/toolchain/prelude.hpp"

#include <gmock/gmock.h>

namespace strand {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

std::string prelude_of(const std::string& solution) {
    return prelude_for({{"solution.cpp", solution}},
                       {{"api.hpp", "#include <vector>  // <list>\n#include \"rows.hpp\"\n"}});
}

TEST(Prelude, NamesOnlyHeadersThatAreIncludedAnyway) {
    EXPECT_EQ(prelude_of("#include <map>\n#define SIZE 4\n#pragma GCC unroll 4\n"),
              "#if __has_include(<vector>)\n#include <vector>\n#endif\n");
    EXPECT_THAT(prelude_of("#  include <immintrin.h>\r\n#include <map>\r\n"),
                AllOf(HasSubstr("#include <immintrin.h>\n"), Not(HasSubstr("map"))));
}

TEST(Prelude, GivesWayToASolutionsOwnSwitches) {
    for (const char* line : {"#define _GLIBCXX_DEBUG", "\xEF\xBB\xBF# define _GNU_SOURCE",
                             "#undef _GLIBCXX_ASSERTIONS", "#pragma GCC optimize(\"O3\")",
                             "#pragma GCC target(\"avx2\")"}) {
        EXPECT_EQ(prelude_of(line), "") << line;
    }
}

}  // namespace
}  // namespace strand
