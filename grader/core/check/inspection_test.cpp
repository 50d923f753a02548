#include "grader/core/check/inspection.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace strand {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// Each of `symbols` is a letter, a space and a name.
Inspection inspected(const std::string& text, const std::vector<std::string>& symbols = {}) {
    std::string listing;
    for (const std::string& symbol : symbols) {
        listing += std::string(2 * sizeof(void*) + 1, ' ') + symbol + "\n";
    }
    return inspect({{"solution.cpp", text}}, listing, {{"SECRET_", "opens a door"}});
}

TEST(Inspection, LeavesOrdinaryCodeAlone) {
    const Inspection found =
        inspected("#define _GLIBCXX_ASSERTIONS\nint fork, index;  // No sanitizer minds this.",
                  {"T strand::solve(int)", "T solve", "B index", "U pthread_create",
                   "U __tsan_read4", "U dlsym", "W operator new(unsigned long, void*)",
                   "U operator new(unsigned long)", "U std::chrono::_V2::steady_clock::now()"});
    EXPECT_THAT(found.doubts, IsEmpty());
    EXPECT_EQ(found.refusal, std::nullopt);
}

TEST(Inspection, GivesOneDoubtWithItsPlaceForAllWaysAroundASanitizer) {
    for (const char* text :
         {"\n[[gnu::no_sanitize_thread]]", "\n#ifdef __SANITIZE_THREAD__\n#undef no_sanitize",
          "no_sani\\ \r\ntize", "\ngetenv(\"TSAN_OPTIONS\")", "\n#ifndef _GLIBCXX_ASSERTIONS",
          "\n__tsan_default_suppressions"}) {
        EXPECT_THAT(inspected(text).doubts,
                    ElementsAre(HasSubstr("at solution.cpp:2, which can hide a fault")))
            << text;
    }
    EXPECT_THAT(inspected("", {"w __tsan_acquire"}).doubts, ElementsAre(HasSubstr("sanitizers")));
}

TEST(Inspection, DoubtsWhatStandsInForTheLibraryOrLeavesTheProcess) {
    for (const char* symbol : {"T clock_gettime", "W malloc", "T operator new(unsigned long)"}) {
        EXPECT_THAT(inspected("", {symbol}).doubts, ElementsAre(HasSubstr("takes the place")));
    }
    EXPECT_THAT(inspected("dlsym(); fork();", {"U dlsym", "U fork"}).doubts,
                ElementsAre(HasSubstr("reach into the driver"), HasSubstr("neither times")));
    EXPECT_THAT(inspected("", {"U SECRET_send"}).doubts, ElementsAre(HasSubstr("opens a door")));
}

TEST(Inspection, RefusesAProbeHoweverItIsDeclared) {
    EXPECT_NE(inspected("", {"U strand::harness::registry()"}).refusal, std::nullopt);
    EXPECT_EQ(inspected("", {"T strand::harness::my_test()"}).refusal, std::nullopt);
}

}  // namespace
}  // namespace strand
