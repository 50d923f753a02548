#include <gmock/gmock.h>

#include <cmath>

#include "grader/core/report/html.hpp"
#include "grader/core/report/json.hpp"
#include "grader/core/report/plots.hpp"
#include "grader/core/report/tables.hpp"
#include "grader/core/report/terminal.hpp"
#include "grader/support/files.hpp"

namespace strand {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

Measurement measured(const std::string& solution, int workers, double seconds, double bases = 100) {
    Measurement row;
    row.name = "scaling";
    row.solution = solution;
    row.workers = workers;
    row.seconds = seconds;
    row.amount = bases;
    row.unit = "bases";
    return row;
}

Report bench_of(const std::vector<Measurement>& rows) {
    Report report;
    report.provenance.solution = "mine";
    report.target = "rolling";
    report.benchmarks = rows;
    return report;
}

/// Every part of a report, with `text` wherever there is text.
Report full_report(const std::string& text) {
    Report report = bench_of({measured(text, 1, 2), measured(text, 2, 1), measured(text, 2, 3)});
    for (Measurement& row : report.benchmarks) {
        row.name = row.unit = row.about = text;
        row.bounds[text] = 1;
        row.tracks = {{text, 1, 2, {0, 1}}};
        row.sweep = SweepPoint{text, std::llround(row.seconds)};
    }
    report.assignment = report.title = report.target = report.warnings = report.counts = text;
    report.provenance.solution = report.provenance.machine = text;
    report.provenance.command = text;
    report.limits = {{text, 1, 2, text}};
    report.verdict = Verdict::crash;
    report.score = 1;
    report.max_score = 3;
    report.speed_band = {1.2, 6};
    report.stages = {{text, text, 1, 2}};
    report.cases.assign(
        2, {text, text, Verdict::crash, text, text, text, false, Example{text, text + ".", text}});
    Timing& timing = report.timings.emplace_back();
    timing.name = timing.unit = text;
    timing.seconds = timing.reference_seconds = timing.serial_seconds = timing.ratio = 1;
    timing.seconds_apart[text] = 1;
    report.behaviours = {{text, 2, {0.25, 0.75}, {0, 10, 20, 0}}};
    report.profiles = {{R"({"name":"small"})"}};
    report.notes = {text, "`" + text + "`"};
    report.flags = {{report.notes[0], FlagKind::noisy}, {report.notes[1], FlagKind::hand_in}};
    return report;
}

TEST(Json, GivesBackTheSameReportAndPage) {
    const Report report = full_report("größe");
    const Report stored = report_from_json(to_json_text(report)).value_or(Report());
    EXPECT_EQ(to_json_text(stored), to_json_text(report));
    EXPECT_EQ(to_html(stored), to_html(report));
}

TEST(Json, ReadsAReportWithoutTheOptionalKeys) {
    std::string json = to_json_text(full_report("x"));
    for (const std::string key : {"title", "speed_band", "behaviours", "profiles"}) {
        json.insert(json.find("\n  \"" + key) + 4, "no_");
    }
    EXPECT_THAT(to_html(report_from_json(json).value_or(Report())),
                AllOf(HasSubstr("<h2>Counts"), Not(HasSubstr("full marks up to"))));
}

TEST(Json, KeepsInfiniteTimesButRefusesAMarkThatIsNoNumber) {
    Report report = full_report("x");
    report.timings[0].ratio = INFINITY;
    report.timings[0].counters["c"] = {1, INFINITY};
    const Timing stored = report_from_json(to_json_text(report)).value_or(Report()).timings.at(0);
    EXPECT_EQ(stored.ratio, INFINITY);
    EXPECT_THAT(stored.counters.at("c"), ElementsAre(1, INFINITY));
    report.stages[0].score = NAN;
    EXPECT_FALSE(report_from_json(to_json_text(report)));
}

TEST(StageTable, SaysWhyAStagePassesWithoutAllItsCases) {
    Report report;
    report.backend = "sim";
    report.stages = {{"one", "One", 8, 8}};
    report.cases = {{"small", "one", Verdict::pass}, {"large", "one", Verdict::skipped}};
    EXPECT_EQ(stage_table(report).at(1).at(2), "1 / 1 (1 more on a GPU)");
    report.cases[0].verdict = Verdict::race;
    EXPECT_EQ(stage_table(report).at(1).at(2), "0 / 2");
}

template <class Print>
std::string shown_by(Print print) {
    const TemporaryDirectory folder;
    print(Terminal(open_file(folder.path() / "shown", O_WRONLY | O_CREAT).get()));
    return read_file(folder.path() / "shown");
}

std::string on_terminal(const Report& report) {
    return shown_by([&](const Terminal& terminal) {
        terminal.print_correctness(report);
        terminal.print_conclusion(report);
    });
}

TEST(Terminal, ExplainsATimedFailureOnce) {
    Report report;
    report.cases = {{"large", speed_stage, Verdict::wrong_answer, "Off by one."}};
    const std::string shown = on_terminal(report);
    EXPECT_THAT(shown, HasSubstr("Off by one."));
    EXPECT_EQ(shown.find("Off by one."), shown.rfind("Off by one."));
}

TEST(Terminal, SaysOfTheSmallInputOnlyWhatIsNew) {
    const auto news = [](const std::string& first, const std::string& second) {
        return CaseResult{
            .name = "", .stage = "", .message = first, .example = Example{"", second, ""}}
            .news_of_example();
    };
    EXPECT_EQ(news("a.cu:1: byte 80\n  Test it.", "a.cu:1: byte 4\n  Test it."), "a.cu:1: byte 4");
    EXPECT_EQ(news("It is 12. Shift it. Or not.", "It is 2. Shift it. Or not."), "It is 2.");
    EXPECT_EQ(news("It is 1.5.", "It is 2.5."), "It is 2.5.");
    EXPECT_EQ(news("Same. Same.", "Same. Same."), "");

    Report report;
    report.cases = {{"big", "one", Verdict::race, "Byte 80. Lock it."}};
    report.cases[0].example = {"1 read", "Byte 4. Lock it.", ""};
    EXPECT_THAT(on_terminal(report), HasSubstr("On that input:\n    Byte 4.\n"));
}

TEST(Terminal, ExplainsALineOnceHoweverManyStagesReachIt) {
    Report report;
    report.cases = {{"first", "one", Verdict::race, "a.cu:7: thread 1"},
                    {"second", "two", Verdict::race, "a.cu:7: thread 2"},
                    {"third", "three", Verdict::race, "a.cu:9: thread 3"},
                    {"fourth", "four", Verdict::wrong_answer, "Read 1: too long"},
                    {"fifth", "five", Verdict::wrong_answer, "Read 1: too short"}};
    EXPECT_THAT(
        on_terminal(report),
        AllOf(HasSubstr("thread 1"), Not(HasSubstr("thread 2")), HasSubstr("thread 3"),
              HasSubstr("too long"), HasSubstr("too short"), HasSubstr("also failed\n  second")));
}

TEST(Terminal, SaysWhyANamedCaseWasSkippedAheadOfAnyFailure) {
    Report report;
    report.cases = {{"first", "one", Verdict::race, "Lock it."},
                    {"second", "one", Verdict::pass},
                    {"third", "one", Verdict::skipped, "Not run: too large."}};
    EXPECT_THAT(
        on_terminal(report),
        HasSubstr("  pass  second\n  skipped  third: Not run: too large.\n\nrace in first"));
}

TEST(Terminal, EndsWithTheEstimateOfATimedCaseThatWasNamedAlone) {
    Report report;
    report.verdict = Verdict::skipped;
    report.score = 0;
    EXPECT_THAT(summary_line(report), HasSubstr("no case was checked"));
    report.outlook = {.device = "an X", .score_low = 5, .score_high = 14, .max_score = 20};
    EXPECT_EQ(summary_line(report),
              "Nothing was checked or timed. Speed: about 5 to 14 of 20, estimated for an X");
}

TEST(HtmlTable, SetsNumbersToTheRightButNotWordsThatStartWithOne) {
    const Table table = {{"case", "time", "about"}, {"tiny", "2 ms", "6 short reads"}};
    EXPECT_THAT(html_table(table).source(),
                HasSubstr("<td class=\"number\">2 ms</td><td>6 short reads</td>"));
}

TEST(Terminal, HoldsBackTheCountsWhileThereIsAMistakeToMend) {
    for (const auto& [verdict, is_shown] : {std::pair{Verdict::pass, true},
                                            {Verdict::not_implemented, true},
                                            {Verdict::rule_broken, true},
                                            {Verdict::wrong_answer, false},
                                            {Verdict::race, false}}) {
        Report report;
        report.counts = "12 sectors";
        report.cases = {{"first", "one", Verdict::pass}, {"second", "two", verdict}};
        EXPECT_EQ(on_terminal(report).find("12 sectors") != std::string::npos, is_shown)
            << name_of(verdict);
    }
}

TEST(Terminal, LinesUpLettersOfAnyScript) {
    const Table table = {{"name", "id"}, {"Zoë", "1"}, {"李", "2"}};
    EXPECT_EQ(shown_by([&](const Terminal& terminal) { terminal.print(table); }),
              "\n  name  id\n  Zoë   1\n  李    2\n");
}

TEST(Templates, EscapeTextAndPassOnlyMarkup) {
    const Fields fields = {{"text", "<b>{{text}}\x01"}, {"part", Markup::trusted("<hr>")}};
    EXPECT_EQ(render("{{text}}{{{part.html}}}", fields).source(), "&#60;b&#62;{{text}}\uFFFD<hr>");
    for (const char* unsound : {"{{{text}}}", "{{&text}}", "{{ & text}}", "{{>text}}",
                                "{{{text.html}}}", "{{misspelt}}", "{{#text}}"}) {
        EXPECT_THROW(render(unsound, fields), std::logic_error) << unsound;
    }
}

TEST(Page, ShowsAllTextAsText) {
    EXPECT_THAT(to_html(full_report("\"><img src=x>")),
                AllOf(Not(HasSubstr("<img")), HasSubstr("&#34;&#62;&#60;img src=x&#62;")));
}

TEST(Page, HasNoEmptySections) {
    EXPECT_THAT(to_html(Report()), AllOf(Not(HasSubstr("<h2")), Not(HasSubstr("<svg"))));
}

TEST(Page, ShowsAllOfWhyACheckCouldNotRunAndCountsItAsNoFailure) {
    Report report;
    report.cases = {{"one", "one", Verdict::pass},
                    {"Races", checks_stage, Verdict::grader_error, "Lift the limit."}};
    EXPECT_THAT(to_html(report),
                AllOf(HasSubstr("<pre>Lift the limit."), HasSubstr("1 case passed, 1 not run.")));
}

TEST(Page, AccountsForEveryMark) {
    Report report;
    report.stages = {{"one", "One", 60, 60}};
    report.cases = {{"no-leaks", leak_stage, Verdict::memory_error}};
    report.timings.emplace_back().score = 30;
    report.score = 88;
    report.max_score = 100;
    const auto rows = AllOf(HasSubstr(">60 / 60<"), HasSubstr(">30 / 40<"), HasSubstr(">-2<"));
    EXPECT_THAT(to_html(report), rows);

    // A write-up's marks are not those for speed, and lateness is no leak.
    report.automatic = {88, 100};
    report.score = 81;
    report.max_score = 110;
    EXPECT_THAT(to_html(report), AllOf(rows, HasSubstr("81 / 110 marks")));
}

TEST(Plots, MeasureSpeedupFromEachSolutionsOwnFirstTime) {
    const Report report =
        bench_of({measured("tuned", 8, 1), measured("rolling", 2, 6), measured("mine", 2, 12),
                  measured("rolling", 8, 2), measured("mine", 8, 8)});
    using chart::Look;
    EXPECT_THAT(
        plot_speedup(report, report.benchmarks).series,
        ElementsAre(
            FieldsAre("tuned", IsEmpty(), Look::plain, 2, true),
            FieldsAre("rolling (target)", ElementsAre(FieldsAre(2, 1), FieldsAre(8, 3)),
                      Look::plain, 1, true),
            FieldsAre("mine", ElementsAre(FieldsAre(2, 1), FieldsAre(8, 1.5)), Look::bold, 0, true),
            FieldsAre("ideal", ElementsAre(FieldsAre(2, 1), FieldsAre(8, 4)), Look::guide, 0,
                      true)));
    EXPECT_TRUE(draw(plot_time_by_size(report, report.benchmarks)).empty());
    EXPECT_TRUE(draw(plot_times(report, report.benchmarks)).empty());
}

TEST(Plots, VaryOneThingAtATime) {
    Report report = bench_of({measured("mine", 1, 2, 10), measured("mine", 2, 1, 10),
                              measured("mine", 1, 200, 20), measured("mine", 2, 100, 20)});
    for (Measurement& row : report.benchmarks) {
        row.sweep = {"repeat_to", static_cast<std::int64_t>(row.amount)};
    }
    const chart::LineChart sizes = plot_time_by_size(report, report.benchmarks);
    EXPECT_THAT(sizes.series.at(0).points, ElementsAre(FieldsAre(10, 1), FieldsAre(20, 100)));
    EXPECT_EQ(sizes.x.label, "bases");
    EXPECT_EQ(sizes.y.scale, chart::Scale::log);
    EXPECT_THAT(plot_time_by_workers(report, report.benchmarks).series.at(0).points,
                ElementsAre(FieldsAre(1, 200), FieldsAre(2, 100)));
}

TEST(Plots, CompareAPeerThatGotAPartOfTheInputByItsRateAlone) {
    const Report report = bench_of(
        {measured("mine", 1, 2, 100), measured("rolling", 1, 4, 100), measured("peer", 1, 1, 10)});
    const auto value = [](double expected) { return Field(&chart::Bar::value, expected); };
    EXPECT_TRUE(draw(plot_time_by_size(report, report.benchmarks)).empty());
    EXPECT_THAT(plot_times(report, report.benchmarks).bars, ElementsAre(value(2), value(4)));
    EXPECT_THAT(plot_rates(report, report.benchmarks).bars,
                ElementsAre(value(50), value(25), value(10)));
    EXPECT_TRUE(draw(plot_rates(report, std::span(report.benchmarks).first(1))).empty());
}

TEST(Plots, SetTheSolutionsOwnBoundsBesideItsTime) {
    Report report =
        bench_of({measured("mine", 2, 9), measured("rolling", 4, 3), measured("mine", 4, 5)});
    for (Measurement& row : report.benchmarks) {
        row.bounds = {{"compute", row.seconds - 1}};
    }
    EXPECT_THAT(plot_bounds(report, report.benchmarks).bars,
                ElementsAre(Field(&chart::Bar::value, 5), Field(&chart::Bar::value, 4)));
}

TEST(Plots, PutTheMarkedIntervalBetweenItsCopies) {
    Report report = full_report("x");
    EXPECT_THAT(plot_copies(report).lanes, IsEmpty());
    report.timings[0].seconds_apart = {{"download", 2}, {"upload", 4}};
    const auto spans = [](double start, double end) {
        return Field(&chart::Lane::spans,
                     ElementsAre(Field(&chart::Span::extent, FieldsAre(start, end))));
    };
    EXPECT_THAT(plot_copies(report).lanes, ElementsAre(spans(0, 4), spans(4, 5), spans(5, 7)));
}

TEST(Plots, SpeakOfImbalanceOnlyAmongThreadsOfOnePhase) {
    EXPECT_THAT(plot_threads({"x", 2, {1, 3}}),
                Field(&chart::BarChart::subtitle, HasSubstr("1.5× the mean")));
    EXPECT_THAT(plot_threads({"x", 2, {1, 1, 3, 3}}),
                Field(&chart::BarChart::subtitle, HasSubstr("4 threads were started")));
}

TEST(TransferTable, GivesNoRatioOnAKernelTimeThatIncludesWaiting) {
    Report report;
    report.limits = {{"upload, pinned", 1, 100, "bytes"}};
    const auto last_cells = [&](double kernel_seconds) {
        Measurement row;
        row.seconds = 4;
        row.tracks = {{"upload", 1, 100}, {"kernels", kernel_seconds}};
        const std::vector<std::string> cells = transfer_table(report, {&row, 1}).at(1);
        return std::vector(cells.end() - 2, cells.end());
    };
    EXPECT_THAT(last_cells(1), ElementsAre("2×", "4×"));
    EXPECT_THAT(last_cells(3.5), ElementsAre("", ""));
}

}  // namespace
}  // namespace strand
