// Every kind of stored file: what format 1 wrote is still read, and a newer format is refused.
#include <gmock/gmock.h>

#include <functional>
#include <nlohmann/json.hpp>

#include "grader/apps/classroom/dispatch.hpp"
#include "grader/apps/classroom/grading_folder.hpp"
#include "grader/apps/classroom/points.hpp"
#include "grader/apps/verify/verify.hpp"
#include "grader/core/check/target_record.hpp"
#include "grader/core/course/course_settings.hpp"
#include "grader/core/report/json.hpp"
#include "grader/support/testing.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::Pair;

class Format1 : public ::testing::Test {
protected:
    Format1() {
        fs::copy(testing::source_directory() / "grader/apps/cli/test_formats/1", copy_.path(),
                 fs::copy_options::recursive);
    }

    [[nodiscard]] Assignment assignment() const {
        return load_assignment(course_, "sums", technologies());
    }

    [[nodiscard]] CourseSettings settings() const {
        return read_course_settings(course_ / "course.toml", {"sums"}, technologies());
    }

    [[nodiscard]] Specimen specimen() const { return load_specimen(assignment(), wrong_); }

    /// Raises the number in `file`, after which `read` must say what to do.
    static void expect_newer_to_be_refused(const fs::path& file,
                                           const std::function<void()>& read) {
        std::string text = read_file(file);
        text.at(text.find('1', text.find("format"))) = '2';
        write_file(file, text);
        EXPECT_THAT(read, ::testing::ThrowsMessage<InputError>(
                              AllOf(HasSubstr(file.string()), HasSubstr("newer than this Strand"),
                                    HasSubstr("Update Strand"))));
    }

    TemporaryDirectory copy_;
    const fs::path course_ = copy_.path() / "course";
    const fs::path wrong_ = course_ / "assignments/sums/wrong/one-more.toml";
    const classroom::GradingFolder marks_{copy_.path() / "marks"};
};

TEST_F(Format1, Assignment) {
    const Assignment sums = assignment();
    EXPECT_THAT(sums.uses, ::testing::UnorderedElementsAre("threads", "mpi", "cuda", "thrust"));
    EXPECT_THAT(sums.limits, FieldsAre(2.5, 512, 64));
    EXPECT_THAT(sums.speed, FieldsAre(40, "tuned", 1.5, 20, ::testing::IsEmpty()));
    EXPECT_THAT(sums.stages, ElementsAre(FieldsAre("split", "Cut the array", 60,
                                                   ElementsAre("Mind the remainder."), false)));
    const Case& ragged = sums.cases.at(0);
    EXPECT_THAT(std::tie(ragged.workers, ragged.hidden_copies, ragged.devices, ragged.profile),
                FieldsAre(7, 2, 2, true));
    EXPECT_THAT(std::get<Range<std::int64_t>>(ragged.varied.at("count")), FieldsAre(500, 2000));
    EXPECT_TRUE(sums.cases.at(1).large);
    EXPECT_EQ(sums.timed.at(0).workers, 8);
    EXPECT_THAT(sums.benchmarks.at(0).sweep, ::testing::Optional(FieldsAre("count", 10, 5, 20)));
    EXPECT_EQ(sums.peers.at(0).package, "libblas-dev");
    expect_newer_to_be_refused(sums.folder() / "assignment.toml",
                               [&] { std::ignore = assignment(); });
}

TEST_F(Format1, WrongSolution) {
    const Specimen wrong = specimen();
    EXPECT_EQ(wrong.submission.files.at("solution.cu"), "return sum + 1;\n");
    EXPECT_THAT(std::tie(wrong.verdict, wrong.phrase, wrong.cases),
                FieldsAre(Verdict::wrong_answer, "expected 6", ElementsAre("ragged")));
    expect_newer_to_be_refused(wrong_, [&] { std::ignore = specimen(); });

    write_file(wrong_, "verdict = 'race'\nsource = '../source.txt'\ncase = 'raged'\n");
    EXPECT_THAT([&] { std::ignore = specimen(); },
                ::testing::ThrowsMessage<InputError>(HasSubstr(":3: `case` must be")));
}

TEST_F(Format1, CourseSettings) {
    using namespace std::chrono;
    const CourseSettings read = settings();
    const Moment due = sys_days(2027y / February / 1) + 23h + 59min;
    EXPECT_EQ(read.seed, "an example");
    EXPECT_THAT(read.late, ::testing::Optional(FieldsAre(10, 15min, 5)));
    EXPECT_THAT(
        read.terms.at("sums"),
        FieldsAre(due,
                  ElementsAre(Pair("jdoe@example.edu", due + 48h), Pair("123", due + 60h + 1min)),
                  15, 10, "Lab 1", ::testing::IsEmpty(), ::testing::IsEmpty(), 0));
    EXPECT_THAT(
        classroom::read_slurm_settings(read.slurm),
        FieldsAre("gpu", "course", "1", true, 4, 8192, 30, 6, 7, 1, ElementsAre("--no-requeue")));
    expect_newer_to_be_refused(course_ / "course.toml", [&] { std::ignore = settings(); });
}

TEST_F(Format1, TargetRecord) {
    const TargetRecord record = load_target_record(assignment());
    EXPECT_THAT(record.speedups, ElementsAre(Pair("uniform", ElementsAre(Pair(2, 1.75)))));
    EXPECT_THAT(record.counts.at("ragged"),
                ::testing::IsSupersetOf({Pair("shared_stores.requests", 15),
                                         Pair("shared_stores.units", 16),
                                         Pair("shared_stores.ideal_units", 17)}));
    expect_newer_to_be_refused(course_ / target_record_path(assignment()),
                               [&] { load_target_record(assignment()); });
}

TEST_F(Format1, Report) {
    const fs::path file = marks_.results() / "example.json";
    const nlohmann::json frozen = nlohmann::json::parse(read_file(file)).flatten();
    const nlohmann::json written =
        nlohmann::json::parse(to_json_text(marks_.result("example").value_or(Report()))).flatten();
    // A later version may add keys, and must keep all of these.
    for (const auto& item : frozen.items()) {
        EXPECT_EQ(written.value(item.key(), nlohmann::json()), item.value()) << item.key();
    }
    expect_newer_to_be_refused(file, [&] { std::ignore = marks_.result("example"); });
}

TEST_F(Format1, GradingFolder) {
    std::ignore = marks_.claim("sums");
    EXPECT_EQ(marks_.own_seed(), "0123456789abcdef0123456789abcdef");
    const std::string hash = marks_.result("example").value_or(Report()).provenance.sha256;
    EXPECT_THAT(marks_.kept(assignment(), hash).files.at("solution.cu"), HasSubstr("A solution"));
    EXPECT_THAT(classroom::read_awards(marks_.points()),
                ElementsAre(FieldsAre("123", marks_.points() / "staff.csv", 2, 7.5, 55,
                                      "Checked by hand", ::testing::IsEmpty())));
    expect_newer_to_be_refused(marks_.root() / "grading.toml",
                               [&] { std::ignore = marks_.claim("sums"); });
}

}  // namespace
}  // namespace strand
