// A handout's marks and examples, as its author meets them.
#include <gmock/gmock.h>

#include "grader/apps/release/test_course.hpp"

namespace strand {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class Handouts : public testing::CourseCopy {
protected:
    std::string verify(int status) const {
        return expect(status, "course", "strand verify pthread-kmers --only handout");
    }

    const fs::path handout_ = "course/assignments/pthread-kmers/README.md";
};

TEST_F(Handouts, MarksGoStaleWithTheManifestAndAreWrittenAnew) {
    write(handout_, "# Title\r\n<!-- BEGIN MARKS -->\r\n<!-- END MARKS -->\r\nThe end");
    EXPECT_THAT(verify(1), HasSubstr("strand handout pthread-kmers"));
    expect(0, "course", "strand handout");
    verify(0);

    expect(0, "course/assignments/pthread-kmers",
           "sed -i 's/^points = 40/points = 15/; s/^full_at.*/full_at = 2/; "
           "s/^zero_at.*/zero_at = 8/; s/^workers = 8$/workers = 6/' assignment.toml");
    verify(1);
    expect(0, "course", "strand handout pthread-kmers");
    EXPECT_THAT(read_file(at(handout_)),
                AllOf(::testing::StartsWith("# Title\r\n<!-- BEGIN MARKS"),
                      HasSubstr("| 2 | `range` | Find the lists of one range | 10 |\r\n"),
                      HasSubstr("**75**"),
                      HasSubstr("Up to 2 times its time earns all 15 points, 4 times earns half"),
                      HasSubstr("| `long-reads` | 6 threads"),
                      ::testing::EndsWith("<!-- END MARKS -->\r\nThe end")));
}

TEST_F(Handouts, AnUnmatchedMarkerLosesNoText) {
    for (const char* text :
         {"\n<!-- BEGIN MARKS -->\nKeep me.\n", "\n<!-- END MARKS -->\n",
          "\n<!-- BEGIN MARKS -->\nKeep me.\n<!-- BEGIN MARKS -->\n<!-- END MARKS -->\n",
          "```\n<!-- BEGIN MARKS -->\n<!-- END MARKS -->\n```\n", "No block.\n"}) {
        write(handout_, text);
        EXPECT_THAT(expect(2, "course", "strand handout pthread-kmers"), HasSubstr("BEGIN MARKS"));
        EXPECT_EQ(read_file(at(handout_)), text);
    }
    EXPECT_THAT(verify(0), HasSubstr("0 passed, 0 failed, 2 skipped"));
}

TEST_F(Handouts, ExamplesRunThroughTheSerialSolution) {
    const std::string start =
        "1. In a list:\r\n   ```console\r\n   $ printf 'CT\\nAA\\n' > reads.txt\r\n"
        "   $ ./strand run pthread-kmers --input reads.txt \\\r\n      --set k=2 --output -\r\n";
    write(handout_, start + "   7\r\n   0\r\n   ```\r\n```sh\n$ false\n```\n");
    EXPECT_THAT(verify(0), HasSubstr("1 passed"));

    const std::vector<std::pair<std::string, std::string>> mistakes = {
        {start + "   7\n   1\n   ```\n", "README.md:4: $ ./strand run"},
        {start + "   7 0\n   ```\n", "but the command prints"},
        {start + "   7\n   ```\n", "but the command prints"},
        {start + "7\n0\n```\n", "indent all its lines alike"},
        {start + "   7\n   0\n", "README.md:2: this console block is never closed"},
        {"```console\n7\n```\n", "README.md:2: a console block starts"},
        {"```console\n$ strand run pthread-kmers --input lost.fa --output -\n```\n", "status 2"}};
    for (const auto& [text, phrase] : mistakes) {
        write(handout_, text);
        EXPECT_THAT(verify(1), HasSubstr(phrase));
    }
}

}  // namespace
}  // namespace strand
