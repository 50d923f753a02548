#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "grader/apps/similarity/matches.hpp"
#include "grader/apps/similarity/side_by_side.hpp"
#include "grader/core/check/programs/sum_course.hpp"
#include "grader/core/course/course.hpp"
#include "grader/support/files.hpp"
#include "grader/support/testing.hpp"
#include "grader/support/text.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand::similarity {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using testing::solution_with;

const std::string original = solution_with(R"(
    long total = 0;
    for (int i = 0; i < count; ++i) {
        if (numbers[i] > 2) {
            total += numbers[i] * 3;
        }
    }
    return total;)");

std::string repeated(std::string_view text, int times) {
    std::string all;
    while (times-- > 0) {
        all += text;
    }
    return all;
}

std::string changed(std::string text, std::string_view from, std::string_view to) {
    return text.replace(text.find(from), from.size(), to);
}

class Code : public ::testing::Test {
protected:
    Code() {
        write_files(testing::sum_course(), root.path());
        write_file(root.path() / "assignments/sum/README.md",
                   "# Sum\n\n```cpp\nreturn reduce(numbers + 5, count / 7);\n```\n");
        assignment = Course(root.path(), {}).assignment("sum");
    }

    [[nodiscard]] std::vector<std::uint32_t> hashes(const std::string& text) const {
        return Fingerprinter(assignment)(make_submission(assignment, "", text)).profile.pieces;
    }

    void expect_same(const std::string& one, const std::string& other) const {
        EXPECT_THAT(hashes(one), Not(IsEmpty())) << one;
        EXPECT_EQ(hashes(one), hashes(other)) << other;
    }

    TemporaryDirectory root;
    Assignment assignment;
};

TEST_F(Code, NamesLayoutAndCommentsMakeNoDifference) {
    expect_same(original,
                "\xEF\xBB\xBF#include \"api.hpp\"\r\n// Mine. \\\r\n sum(1);\r"
                "long sum(const int*count,int numbers){/* } */long zähler=0;"
                "for(int size=0;size<numbers;++size)if(count[size]>2)\\\n"
                "zähler+=count[size]*3;return zähler;}");
    // Members with the names of given things are the solution's all the same.
    expect_same("struct Job { int count; long sum() { return count * 9; } };" +
                    solution_with("Job job; job.count = count - 4; auto& j = job; return j.sum();"),
                "class B { public: int x; long y() { return this->x * 9; } };" +
                    solution_with("B b; b.x = count - 4; B* p = &b; return p->y();"));
}

TEST_F(Code, DeadCodeMakesNoDifference) {
    for (const char* dead :
         {"int unused = count * 17; (void)unused;", "if (false) { total = numbers[9] / 2; }",
          "\n#define OLD 0\n#if OLD\ntotal = 7; {\n#endif\n",
          "\n#if 1\n#else\n#if 1\ntotal = 7;\n#endif\n#endif\n",
          "long other = 1; for (int j = 0; j < 9; ++j) { if (j > count) other *= j; }",
          R"cpp(printf("%d }\n", count + 1);
                std::cerr << R"x(")x" << total;
                assert(count < 8);)cpp",
          "const bool verbose = false; if (verbose) { puts(\"here\"); }"}) {
        expect_same(original, changed(original, "return", dead + std::string("return")));
    }
    expect_same(original, "void never(int* x) { x[2] = 5; sort(x, x + 3); }" + original);
}

TEST_F(Code, OtherSpellingsMakeNoDifference) {
    for (const auto& [from, to] : std::vector<std::pair<std::string, std::string>>{
             {"++i", "i = 1 + i"},
             {"i < count", "!(count <= i)"},
             {"long total = 0;", "using Big = std::int64_t; Big total{};"},
             {"numbers[i] * 3", "3L * static_cast<long>((int)numbers[i])"},
             {"total += numbers[i] * 3;", "const auto a = numbers[i] * 3; total = a + total;"},
             {"if (numbers[i] > 2) {", "if (numbers[i] <= 2) continue; {"},
             {"for (int i = 0; i < count; ++i) {", "int i = 0; while (i < count) { i++;"},
             {"for (int i = 0; i < count; ++i)",
              "\n#define ALL(v, n) for (int v = 0; v < (n); v++)\nALL(i, count)"}}) {
        expect_same(original, changed(original, from, to));
    }
    expect_same("__global__ void put(int* p) { p[1] = 2; }" +
                    solution_with("put<<<count / 2, size<int>()>>>(numbers);"),
                "void put(int* p) { p[1] = 2; }" +
                    solution_with("put << <count / 2, size<int>() >> > (numbers);"));
    expect_same(solution_with("auto v = all(); for (int x : v) { use(x + 1); }"),
                solution_with("auto v = all(); for (size_t i = 0; i < v.size(); i++) "
                              "use(v.at(i) + 1);"));
}

TEST_F(Code, HelpersAndTheirOrderMakeNoDifference) {
    const std::string caller =
        changed(original, "total += numbers[i] * 3", "add(total, numbers[i])");
    const std::string triple = "template <class T> static T triple(T x) { return x * 3; }\n";
    const std::string add = "void add(long& to, int x) { to += triple(x); }\n";
    expect_same(original, triple + add + caller);
    expect_same(original, "void add(long&, int);\n" + caller + triple + add);
    expect_same(original, changed(changed(original, "numbers[i] * 3", "at(i)"), "for",
                                  "auto at = [&](int j) -> int { return numbers[j] * 3; }; for"));

    expect_same(solution_with("put(numbers + 1, count * 8); put(numbers + 2, count / 2 * 8);"),
                "void send(int (&to)[9], int n) { put(to, n * 8); }" +
                    solution_with("send(numbers + 1, count); send(numbers + 2, count / 2);"));
    EXPECT_THAT(hashes("long f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2) + f(n - 3); }" +
                       solution_with("return f(count);")),
                Not(IsEmpty()));

    const Submission split = {"", "a.cpp", {{"a.cpp", caller}, {"b.hpp", triple + add + "/*"}}};
    EXPECT_EQ(Fingerprinter(assignment)(split).profile.pieces, hashes(original));
}

TEST_F(Code, WhatIsComputedMakesADifference) {
    for (const auto& [from, to] : std::vector<std::pair<std::string, std::string>>{
             {"* 3", "* 4"}, {"* 3", "/ 3"}, {"+=", "^="}, {"numbers[i] >", "i >"}}) {
        EXPECT_NE(hashes(original), hashes(changed(original, from, to))) << to;
    }
    // Code that only some machines compile is read.
    expect_same(original, "#ifdef __AVX2__\n" + original + "#endif\n");
    expect_same(original, "#ifdef __AVX2__\n#else\n" + original + "#endif\n");
}

TEST_F(Code, GivenCodeDoesNotCount) {
    EXPECT_THAT(hashes(solution_with("return reduce(numbers + 5, count / 7);")), IsEmpty());
    EXPECT_THAT(hashes(solution_with("return reduce(numbers + 6, count / 7);")), Not(IsEmpty()));
    for (const Assignment& real :
         Course(testing::source_directory(), technologies()).assignments()) {
        const Fingerprinter fingerprinter(real);
        EXPECT_THAT(fingerprinter(load_submission(real, real.skeleton())).fingerprints, IsEmpty())
            << real.name;
    }
}

TEST_F(Code, RefusesCodeFarBeyondAnySolution) {
    std::string bomb = "#define M0 x x\n";
    for (int level = 1; level < 50; ++level) {
        bomb += "#define M" + std::to_string(level) +
                repeated(" M" + std::to_string(level - 1), 2) + "\n";
    }
    for (const std::string& body :
         {repeated("(", 5000), repeated("{", 5000), repeated("1 + ", 5000) + "1",
          repeated("if (a) ", 5000), repeated("a.b", 5000), repeated("struct A {", 5000),
          repeated("a = 1;", 50'000), "\n" + bomb + "M49",
          "\n#define F(x) x\n" + repeated("F(", 5000) + repeated(")", 5000)}) {
        EXPECT_THROW((void)hashes(solution_with(body)), Incomparable) << body.substr(0, 30);
    }
}

TEST_F(Code, GetsThroughAnyText) {
    const std::vector<std::string_view> words = split(
        "( ) [ ] { } { } ; ; , : :: ? = < > <<< . * & ++ a b sum int auto for while do if else "
        "return struct enum template operator typedef using namespace case sizeof 0 1 ' \" R\" /* "
        "\\ \n \n#if \n#else \n#endif \n#define \n#undef F( ... \xFF",
        ' ');
    const Fingerprinter fingerprinter(assignment);
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat.
    std::size_t found = 0;
    for (int round = 0; round < 5000; ++round) {
        std::string text = original.substr(0, random() % original.size());
        for (std::size_t left = random() % 40; left > 0; --left) {
            (text += words[random() % words.size()]) += random() % 4 == 0 ? "" : " ";
        }
        found += fingerprinter(make_submission(assignment, "", text)).fingerprints.size();
    }
    EXPECT_GT(found, 0U);
}

TEST_F(Code, SideBySideLinksSharedLinesAndKeepsTextAsText) {
    const std::string page =
        side_by_side(make_submission(assignment, "<b>", original),
                     make_submission(assignment, "two", "// </pre><script>\r\n\r" + original),
                     Fingerprinter(assignment), "m")
            .source();
    EXPECT_THAT(page, AllOf(HasSubstr(R"(<a id="ma0-7" href="#mb0-9">            total +=)"),
                            HasSubstr(R"(<a id="mb0-9" href="#ma0-7">)"), HasSubstr("</i>#include"),
                            HasSubstr("<h4>&#60;b&#62;</h4>"), Not(HasSubstr("<script"))));
}

Entrant entry_with(std::uint32_t first, std::size_t count, Origin origin = Origin::classmate,
                   const std::string& team = "") {
    Entrant entry = {origin, team, {std::vector<std::uint32_t>(count)}};
    std::iota(entry.profile.pieces.begin(), entry.profile.pieces.end(), first);
    return entry;
}

auto is_entry(std::size_t entry) {
    return Field(&Match::entry, entry);
}

TEST(Matching, AClassOfTwo) {
    const auto same = find_matches({entry_with(0, 100), entry_with(0, 100)});
    EXPECT_THAT(same[0].others, ElementsAre(AllOf(is_entry(1), Field(&Match::likeness, 1.0))));
    EXPECT_THAT(same[1].others, ElementsAre(is_entry(0)));
    EXPECT_TRUE(find_matches({entry_with(0, 100), entry_with(50, 100)})[0].empty());
}

TEST(Matching, AFewEqualLinesAreNoMatch) {
    EXPECT_TRUE(find_matches({entry_with(0, 0), entry_with(0, 0)})[0].empty());
    EXPECT_TRUE(find_matches({entry_with(0, 10), entry_with(0, 10)})[0].empty());
}

TEST(Matching, ANearMatchNeedsTheSameCalls) {
    std::vector<Entrant> entries = {entry_with(0, 100), entry_with(25, 100)};
    entries[0].profile.calls = entries[1].profile.calls = {1, 1, 2, 3};
    EXPECT_THAT(find_matches(entries)[0].others, ElementsAre(Field(&Match::likeness, 0.75)));
    entries[1].profile.vocabulary = 7;
    EXPECT_TRUE(find_matches(entries)[0].empty());
    entries[1].profile = {entries[1].profile.pieces, {1, 2, 2, 3}};
    EXPECT_TRUE(find_matches(entries)[0].empty());
}

TEST(Matching, OrItMustStandOutFromTheClass) {
    std::vector<Entrant> entries = {entry_with(0, 100), entry_with(25, 100), entry_with(0, 100)};
    for (std::uint32_t other = 1; other <= 6; ++other) {
        entries.push_back(entry_with(1000 * other, 100));
    }
    EXPECT_THAT(find_matches(entries)[1].others, ElementsAre(is_entry(0), is_entry(2)));
    entries.push_back(entry_with(42, 500));  // This leaves 17 that only those have.
    EXPECT_TRUE(find_matches(entries)[1].empty());
}

TEST(Matching, PaddingHidesNoCopy) {
    EXPECT_FALSE(find_matches({entry_with(0, 60), entry_with(2, 1000)})[0].empty());
    EXPECT_TRUE(find_matches({entry_with(0, 60), entry_with(9, 1000)})[0].empty());
}

TEST(Matching, APassageMustBeLongerThanTwoPlainSolutions) {
    std::vector<Entrant> entries = {entry_with(9000, 60, Origin::rung), entry_with(0, 500),
                                    entry_with(350, 500)};
    EXPECT_THAT(find_matches(entries)[1].others, ElementsAre(is_entry(2)));
    entries[0] = entry_with(9000, 100, Origin::rung);
    EXPECT_TRUE(find_matches(entries)[1].empty());
}

TEST(Matching, AWholeClassThatCopiesOneRung) {
    std::vector<Entrant> entries(101, entry_with(0, 100));
    entries[0].origin = Origin::rung;
    const std::vector<Matches> found = find_matches(entries);
    EXPECT_TRUE(found[0].empty());
    for (std::size_t student = 1; student < found.size(); ++student) {
        EXPECT_THAT(found[student].rungs, ElementsAre(is_entry(0)));
        EXPECT_EQ(found[student].others.size(), Matches::most_others);
        EXPECT_EQ(found[student].more_others, 99 - Matches::most_others);
        EXPECT_EQ(found[student].group, found[0].group);
    }
}

TEST(Matching, ATeamMatchesOnlyOutsiders) {
    const auto found = find_matches(
        {entry_with(0, 100, Origin::classmate, "A"), entry_with(0, 100, Origin::classmate, "A"),
         entry_with(500, 100, Origin::classmate, "B"), entry_with(500, 100, Origin::classmate, "B"),
         entry_with(502, 100, Origin::earlier), entry_with(501, 100, Origin::classmate, "C")});
    EXPECT_TRUE(found[0].empty() && found[1].empty() && found[4].empty());
    EXPECT_THAT(found[2].others, ElementsAre(is_entry(5), is_entry(4)));
    EXPECT_EQ(found[2].group, found[3].group);
    EXPECT_NE(found[2].group, found[0].group);
}

}  // namespace
}  // namespace strand::similarity
