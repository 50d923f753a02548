// On what the sanitizers really printed: programs/faults.cpp says how it was recorded.
#include "grader/core/run/sanitizer_report.hpp"

#include <gmock/gmock.h>

#include "grader/support/files.hpp"
#include "grader/support/testing.hpp"

namespace strand::testing {
namespace {

std::string recorded(const std::string& name) {
    return read_file(source_directory() / "grader/core/run/programs" / (name + ".out"));
}

TEST(SanitizerReport, BecomesASentenceAboutTheSolutionsLines) {
    using enum Verdict;
    for (const auto& [name, verdict, start] :
         {std::tuple{"heap_overrun", memory_error,
                     "solution.cpp:24: heap-buffer-overflow: a read of size 4, 0 bytes to the "
                     "right of 12-byte region, allocated at solution.cpp:9. Check the sizes"},
          {"use_after_free", memory_error,
           "solution.cpp:14: heap-use-after-free: a write of size 4, 0 bytes inside of 12-byte "
           "region, freed at solution.cpp:13, allocated at solution.cpp:9. The memory is gone"},
          {"stack_overrun", memory_error,
           "solution.cpp:24: stack-buffer-overflow: a read of size 4, at the variable `array`."},
          {"wild_pointer", crash, "solution.cpp:24: The solution touched memory that is not"},
          {"signed_overflow", crash,
           "solution.cpp:20: undefined behaviour: signed integer overflow: 2 + 2147483647"},
          {"bad_index", memory_error,
           "solution.cpp:22: undefined behaviour: index 7 out of bounds for type 'int [3]'."}}) {
        const std::string output = "my own line\n" + recorded(name);
        const Diagnosis found = diagnose_sanitizer(output).value_or(Diagnosis());
        EXPECT_EQ(found.verdict, verdict) << name;
        EXPECT_THAT(found.message, ::testing::StartsWith(start));
        EXPECT_EQ(own_output(output), "my own line") << name;
    }
}

TEST(SanitizerReport, IsNoFindingIfTheSanitizerCouldNotStart) {
    EXPECT_FALSE(diagnose_sanitizer(recorded("cannot_start")));
}

TEST(SanitizerReport, StaysAFailureWhereverItIsCutAfterItsFirstLine) {
    const std::string whole = recorded("heap_overrun");
    for (std::size_t size = whole.find("READ"); size < whole.size(); size += 7) {
        EXPECT_EQ(diagnose_sanitizer(whole.substr(0, size)).value_or(Diagnosis()).verdict,
                  Verdict::memory_error);
    }
}

}  // namespace
}  // namespace strand::testing
