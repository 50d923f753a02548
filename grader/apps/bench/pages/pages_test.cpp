#include "grader/apps/bench/pages/pages.hpp"

#include <gmock/gmock.h>

#include "grader/core/report/json.hpp"
#include "grader/support/files.hpp"
#include "grader/support/testing.hpp"

namespace strand::pages {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

TEST(CommittedPages, MatchTheirReports) {
    const TemporaryDirectory copy;
    fs::copy(testing::source_directory() / "docs/benchmarks", copy.path(),
             fs::copy_options::recursive);
    for (const auto& [path, contents] : update_pages(copy.path())) {
        ADD_FAILURE() << path.filename() << " is stale. Run `make bench-pages`.";
    }
}

class Pages : public ::testing::Test {
protected:
    Pages() {
        fs::create_directory(folder_.path() / "box");
        report_.assignment = "sums";
        report_.backend = "cpu";
        report_.target = "blocked";
        report_.provenance.machine = "A box";
        report_.provenance.command = "strand bench sums";
    }

    Measurement& add(const std::string& name, const std::string& solution, int workers,
                     double seconds) {
        Measurement& row = report_.benchmarks.emplace_back();
        static_cast<Effort&>(row) = {seconds, {}, 8e6, "bases", workers};
        row.name = name;
        row.solution = solution;
        return row;
    }

    std::string updated_page() {
        write_file(folder_.path() / "box/sums.json", to_json_text(report_));
        update_pages(folder_.path());
        EXPECT_THAT(update_pages(folder_.path()), IsEmpty());
        return read_file(page_);
    }

    TemporaryDirectory folder_;
    fs::path page_ = folder_.path() / "sums.md";
    Report report_;
};

TEST_F(Pages, ShowRatesAndRatios) {
    add("scaling", "tuned", 1, 1);
    add("scaling", "baseline", 1, 8);
    add("scaling", "tuned", 4, 0.5).bounds = {{"compute", 0.25}, {"transfer", 0.4}};
    add("scaling", "baseline", 4, 2);
    add("scaling", "blocked", 4, 1).bounds = {{"compute", 0.8}, {"transfer", 0.625}};
    for (const std::int64_t size : {1, 10}) {
        Measurement& row = add("tenfold", "tuned", 1, size == 1 ? 1 : 12);
        row.amount *= size;
        row.sweep = {"count", size};
        row.peak_memory_bytes = (size + 2) << 20;
    }
    report_.limits.push_back({"host copy", 0.5, 1e9, "bytes"});
    EXPECT_THAT(
        updated_page(),
        AllOf(HasSubstr("## A box"), HasSubstr("strand bench sums"),
              HasSubstr("| `tuned` | 8 M bases | 4 | 500 ms | 16 M bases/s | 4× | 2× | 50 % |"),
              HasSubstr("| `tuned` | 4 | 250 ms | 400 ms | 1.25× | 0.8× |"),
              HasSubstr("| `blocked` | 4 | 800 ms | 625 ms | 1.25× |  |"),
              HasSubstr("| `tuned` | 10× | 12× | 4× |"), HasSubstr("| 2 G bytes/s |"),
              HasSubstr("(box/sums-scaling.svg)")));
    EXPECT_THAT(read_file(folder_.path() / "box/sums-scaling.svg"), HasSubstr("<svg"));
}

TEST_F(Pages, SetTheWholeJobBesideItsPinnedCopies) {
    report_.limits = {{"upload, pinned", 1, 100, "bytes"}, {"download, pinned", 1, 50, "bytes"}};
    const std::vector<Track> tracks = {
        {"upload", 5, 400, {0, 5}}, {"kernels", 3, 0, {1, 4}}, {"download", 2, 50, {4, 6}}};
    add("whole", "tuned", 1, 10).tracks = tracks;
    Measurement& apart = add("apart", "tuned", 1, 5);
    apart.tracks = tracks;
    apart.seconds_apart = {{"upload", 5}, {"download", 2}};
    EXPECT_THAT(updated_page(),
                AllOf(HasSubstr("| `tuned` | 10 s | 3 s | 4 s | 1 s | 1.25× | 2.5× |"),
                      HasSubstr("| `tuned` | 12 s | 5 s | 4 s | 1 s | 1.2× | 2.4× |"),
                      HasSubstr("sums-whole-time-line.svg"), Not(HasSubstr("apart-time-line"))));
}

TEST_F(Pages, ReplaceOnlyTheirOwnBlockAndCharts) {
    const std::string before = "# Sums\n<!-- BEGIN other -->\nkept\n<!-- END other -->\n";
    write_file(page_, before + "<!-- BEGIN box -->\nold\n<!-- END box -->\nafter\n");
    write_file(folder_.path() / "box/sums-gone.svg", "");
    add("one", "tuned", 1, 1);
    report_.cases.push_back({"one (baseline)", speed_stage, Verdict::crash});
    EXPECT_THAT(updated_page(),
                AllOf(StartsWith(before), EndsWith("<!-- END box -->\nafter\n"),
                      Not(HasSubstr("\nold\n")), HasSubstr("Failed: one (baseline), with crash")));
    EXPECT_FALSE(fs::exists(folder_.path() / "box/sums-gone.svg"));

    write_file(page_, "<!-- END box -->\n<!-- BEGIN box -->\n");
    EXPECT_THROW(update_pages(folder_.path()), InputError);
    write_file(page_, "");
    write_file(folder_.path() / "box/sums.json", "{}");
    EXPECT_THROW(update_pages(folder_.path()), InputError);
}

}  // namespace
}  // namespace strand::pages
