// The site, as Doxygen really builds it.
#include <gmock/gmock.h>

#include <map>

#include "grader/apps/release/release.hpp"
#include "grader/apps/release/test_course.hpp"
#include "grader/support/text.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

class Site : public testing::CourseCopy {
protected:
    void SetUp() override {
        if (!find_program("doxygen")) {
            GTEST_SKIP() << "doxygen is not installed";
        }
    }

    /// The words that a browser shows of all pages in `site`, less the numbers of source lines.
    std::string words_of(const fs::path& site) const {
        expect(0, site,
               R"(cat *.html | sed -E 's/<span class="lineno">[^/]*//; s/<[^>]*>//g; s/&#160;/ /g;)"
               R"( s/&lt;/</g; s/&gt;/>/g; s/&quot;/"/g; s/&#39;/\x27/g; s/&amp;/\&/g' >../words)");
        return read_file(at(site / "../words"));
    }

    std::vector<std::string> answers_in(const fs::path& site, const fs::path& course) const {
        std::vector<std::string> answers;
        for (const Leak& leak :
             find_leaks(Course(course, technologies()), {{"site.txt", words_of(site)}})) {
            answers.push_back(leak.what);
        }
        return answers;
    }

    /// Links and pictures that lead to no file, or to no anchor in it.
    std::vector<std::string> dead_links(const fs::path& site) const {
        // Doxygen 1.18 gets the anchor of its own index of destructors wrong.
        const std::string links = expect(
            0, site, R"(grep -ohP ' (href|src)="\K[^":~]+(?=")' *.html | grep -v '^#' | sort -u)");
        EXPECT_THAT(links, HasSubstr("assignments-pthread-kmers.html"));
        std::vector<std::string> dead;
        for (const std::string_view link : split(links, '\n')) {
            const std::vector<std::string_view> parts = split(link, '#');
            const fs::path file = at(site) / parts[0];
            if (!fs::exists(file) ||
                (parts.size() > 1 &&
                 read_file(file).find('"' + std::string(parts[1]) + '"') == std::string::npos)) {
                dead.emplace_back(link);
            }
        }
        return dead;
    }
};

TEST_F(Site, OfTheRealCourseHasNoDeadLinkAndForStudentsNoAnswer) {
    const std::string docs =
        "STRAND_COURSE='" + testing::source_directory().string() + "' strand docs --out site";
    expect(0, ".", docs);
    EXPECT_THAT(dead_links("site"), IsEmpty());
    // No Markdown shows through.
    EXPECT_EQ(expect(0, "site",
                     R"(grep -hv 'class="line"' index.html docs-*.html assignments-*.html |)"
                     R"( sed -E 's/<(code|span class="tt")>[^<]*//g' |)"
                     R"( grep -E '\*\*|``|\]\(|\|--|@ref|\{#' || true)"),
              "");
    EXPECT_TRUE(fs::exists(at("site/reference-mpi-csr.html")));

    expect(0, ".", docs + " --student");
    EXPECT_THAT(dead_links("site"), IsEmpty());
    EXPECT_EQ(expect(0, "site", "find . -name 'reference*'"), "");
    EXPECT_THAT(answers_in("site", testing::source_directory()), IsEmpty());
    EXPECT_THAT(words_of("site"), AllOf(HasSubstr("Prefix doubling"), HasSubstr("DeviceBuffer")));
}

TEST_F(Site, ALinkToAnAnswerIsFollowedOnlyForInstructors) {
    write("course/README.md", "# Course\n");
    write("course/docs/one.md", "# One\n");
    write("course/assignments/pthread-kmers/README.md",
          "\xEF\xBB\xBF# Task\r\n\r\nA [model](../../reference/pthread-kmers/baseline.cpp) for "
          "50% of #1, me@home or C:\\new; `'\\0'` ends it.\r\n"
          "\r\n1. Of\r\n   32. One\r\n2. Two --more\r\n");
    expect(0, "course", "strand docs --out ../site");
    EXPECT_THAT(answers_in("site", at("course")), Not(IsEmpty()));
    EXPECT_THAT(words_of("site"),
                AllOf(HasSubstr("50% of #1, me@home or C:\\new; '\\0' ends it."),
                      HasSubstr("Of 32. One"), HasSubstr("Two --more"), Not(HasSubstr("2. Two"))));

    expect(0, "course", "strand release --no-timing --out ../bundle");
    expect(0, "bundle", "strand docs --out ../site");
    EXPECT_THAT(answers_in("site", at("course")), IsEmpty());

    write("course/assignments/pthread-kmers/README.md", "# Task\n```\n" + baseline() + "```\n");
    EXPECT_THAT(expect(2, "course", "strand docs --student --out ../site"),
                HasSubstr("students would get answers"));
}

TEST_F(Site, HasAChapterForEachReaderWithLinksBetweenThem) {
    write("course/README.md", "# Course\n[a](docs/tutors/README.md) [b](docs/editors/new.md)\n");
    write("course/docs/tutors/README.md", "# Start\n[First](z.md), [second](a.md)\n");
    write("course/docs/tutors/a.md", "[Why][1]\n\n[1]: ../editors/new.md#use-__host__---now-1\n");
    write("course/docs/tutors/z.md",
          "# Z\n| a |\n|---|\n| `x\\|y` /* \\endhtmlonly */ <script>f()</script> |\n"
          "| The ([API](../../assignments/pthread-kmers/api.hpp)), then. |\n");
    write("course/docs/editors/new.md",
          "# `vector<int>` & 5% @home\n## Use `__host__` --now\n## Use `__host__` --now\n");
    expect(0, "course", "strand docs --out ../site");
    EXPECT_THAT(dead_links("site"), IsEmpty());
    const auto pages_in = [&](const std::string& chapter) {
        return expect(0, "site",
                      R"(grep -oP '^<li><a class="el" href="\K[^.]*' )" + chapter + " | xargs");
    };
    EXPECT_EQ(pages_in("manual.html"), "manual-docs-tutors manual-docs-editors\n");
    EXPECT_EQ(pages_in("manual-docs-tutors.html"), "docs-tutors docs-tutors-z docs-tutors-a\n");
    EXPECT_THAT(words_of("site"), AllOf(HasSubstr("vector<int> & 5% @home"),
                                        HasSubstr("Use __host__ --now"), HasSubstr("x|y /* \\"),
                                        HasSubstr("<script>f()"), HasSubstr("The (API), then.")));

    write("course/docs/tutors.md", "# Twin\n");
    EXPECT_THAT(expect(2, "course", "strand docs --out ../site"), HasSubstr("Rename one"));
}

TEST_F(Site, FaultsAreErrorsThatNameTheirPlaceAndReplaceNothing) {
    write("course/README.md", "# Course\n");
    write("site/.strand-site", "earlier");
    for (const char* fault : {"[gone](gone.md)", "[out](../../..)", "[here](#no-such-heading)"}) {
        write("course/docs/one.md", std::string("# One\n\n") + fault + "\n");
        EXPECT_THAT(expect(2, "course", "strand docs --out ../site"),
                    HasSubstr(" docs/one.md:3: "));
        EXPECT_EQ(read_file(at("site/.strand-site")), "earlier");
    }
    EXPECT_THAT(expect(2, "course", "strand docs --out assignments"), HasSubstr("was not made by"));
}

}  // namespace
}  // namespace strand
