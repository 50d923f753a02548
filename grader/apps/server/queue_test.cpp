// The store and the queue, with no server.
#include <future>

#include "grader/apps/server/limits.hpp"
#include "grader/apps/server/test_data.hpp"
#include "grader/support/testing.hpp"

namespace strand::server {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class Jobs : public DataFixture {
protected:
    State state_of(const Entry& entry) { return queue.entry(entry.number).value_or(Entry()).state; }
};

TEST_F(Jobs, GoToWhoeverWasServedLongestAgo) {
    answer(bo, "1", outcome_with({}));
    answer(ann, "1", outcome_with({}));
    const Entry anns = ask(ann, "2");
    ask(bo, "2");
    ask(cy, "2");
    EXPECT_EQ(queue.place_in_line(anns), 3);
    for (const Number person : {cy, bo, ann}) {
        EXPECT_EQ(take().person, person);
    }
}

TEST_F(Jobs, WaitOneForEachStudentAndRunOneAtATime) {
    const Entry first = ask(ann, "1");
    const Entry second = ask(ann, "2");
    EXPECT_EQ(state_of(first), State::replaced);
    EXPECT_EQ(take().number, second.number);
    const Entry third = ask(ann, "3");
    EXPECT_EQ(take().number, 0);
    queue.put_all_back();
    EXPECT_EQ(state_of(second), State::replaced);
    EXPECT_EQ(take().number, third.number);
    EXPECT_EQ(store.versions_of(ann, false, 9).size(), 3);
}

TEST_F(Jobs, AreAnsweredFromTheStoreUnlessSomethingChangedOrFailed) {
    const Entry waiting = ask(ann, "1");
    EXPECT_EQ(ask(ann, "1").number, waiting.number);
    queue.finish(take(), outcome_with(2));
    EXPECT_EQ(ask(ann, "1", 0).state, State::done);
    EXPECT_EQ(queue.find(bo, offer, upload_of("1"), {}), std::nullopt);
    EXPECT_EQ(queue.find(ann, offer, upload_of("1"), {.is_timed = false}), std::nullopt);
    offer.conditions = "others";
    answer(ann, "1", {.trouble = "a mishap"});
    EXPECT_EQ(ask(ann, "1").state, State::waiting);
}

TEST_F(Jobs, CountAgainstTheQuotaOnlyIfTheyGaveAReport) {
    answer(ann, "1", outcome_with({}));
    answer(ann, "2", {.trouble = "a mishap"});
    ask(ann, "3", 2);
    ask(ann, "4", 2);
    take();
    EXPECT_THROW(ask(ann, "5", 2), OverQuota);
    EXPECT_EQ(store.versions_of(ann, false, 9).size(), 4);
    store.database().query("UPDATE jobs SET time = time - ?", {day_seconds});
    EXPECT_NO_THROW(ask(ann, "5", 2));

    store.database().query("UPDATE versions SET bytes = ?", {daily_check_bytes});
    EXPECT_THROW(ask(ann, "6"), OverQuota);
    EXPECT_NO_THROW(store.keep(ann, upload_of("6"), true));
}

TEST_F(Jobs, InTheBackgroundYieldToStudents) {
    queue.check_later(offer, store.keep(bo, upload_of("1"), true));
    const Entry anns = ask(ann, "1");
    EXPECT_EQ(take().number, anns.number);
    EXPECT_EQ(take().number, 0);
    queue.finish(anns, outcome_with({}));
    EXPECT_TRUE(take().is_background);
}

TEST_F(Jobs, ThatNeedACardWaitForOne) {
    queue.ask(ann, offer, upload_of("1"), {.backend = "gpu"}, 9);
    EXPECT_EQ(queue.take("a host", false), std::nullopt);
    EXPECT_EQ(take().person, ann);
}

TEST_F(Jobs, ShowWhoIsStuckAndWhoLeads) {
    for (const Number person : {ann, bo}) {
        store.replace_token(person);
        answer(person, "1", outcome_with(3));
    }
    Report doubted = report_from_json(outcome_with(0.1).report).value_or(Report());
    doubted.flags.emplace_back("Too good.", FlagKind::unearned);
    answer(ann, "2", {to_json_text(doubted)});
    answer(ann, "3", outcome_with({}));
    answer(ann, "4", outcome_with({}));
    const auto at = [](Number person, const char* stage, int checks, int students) {
        return FieldsAre(::testing::Field(&Person::number, person), stage, checks, ::testing::_,
                         students);
    };
    EXPECT_THAT(queue.standings("sum", 9),
                ::testing::UnorderedElementsAre(at(ann, "many", 2, 1), at(bo, speed_stage, 1, 1)));
    answer(bo, "2", outcome_with({}));
    answer(cy, "1", outcome_with({}));
    EXPECT_THAT(queue.standings("sum", 1), ElementsAre(at(ann, "many", 2, 2)));
    EXPECT_THAT(queue.standings("sum", 9, {1, 9}), ElementsAre(at(bo, "many", 1, 1)));
    EXPECT_THAT(queue.leaders(offer.assignment), ElementsAre());
    store.set_listed(ann, true);
    EXPECT_THAT(queue.leaders(offer.assignment),
                ElementsAre(FieldsAre(store.people().at(0).alias, ::testing::DoubleEq(3))));
}

TEST_F(Jobs, CanBeReadWhileAWriteIsUnderWay) {
    const auto count = [&] { return queue.count(State::waiting, false); };
    store.database().transaction([&] {
        ask(ann, "1");
        EXPECT_EQ(count(), 1);
        EXPECT_EQ(std::async(std::launch::async, count).get(), 0);
    });
    EXPECT_EQ(count(), 1);
}

TEST_F(Jobs, KeepNoSecretInTheClear) {
    const std::string token = store.replace_token(ann);
    const std::string session = store.open_session(ann);
    EXPECT_TRUE(store.person_with_token(token) && store.person_with_session(session));
    for (const fs::path& file : fs::directory_iterator(data)) {
        EXPECT_FALSE(mentions(read_file(file), token) || mentions(read_file(file), session));
    }
    EXPECT_THAT(store.replace_token(ann), Not(token));
    EXPECT_FALSE(store.person_with_token(token) || store.person_with_session(session));
}

TEST(DataFormat1, IsStillReadAndANewerOneRefused) {
    const TemporaryDirectory copy;
    fs::copy(testing::source_directory() / "grader/apps/cli/test_formats/1/server", copy.path());
    Store store(copy.path());
    Queue queue(store);
    const Person ann = store.person_with_token("strand_example").value_or(Person());
    EXPECT_THAT(ann, FieldsAre(1, "ann", "Ann Example", false, true, "jade-wren-123"));
    const Version hand_in = store.latest_versions("sum", true).at(0);
    EXPECT_EQ(moment_of(hand_in.time), parse_moment("2027-02-01 21:58:07+00:00", "", {}));
    EXPECT_EQ((Upload{"", "", store.files_of(hand_in.number)}.sha256()), hand_in.sha256);
    EXPECT_EQ(store.files_of(hand_in.number).at("writeup.pdf"), std::string("%PDF\0\xff", 6));
    EXPECT_EQ(report_from_json(queue.outcome_of(1).report).value_or(Report()).score, 20);
    EXPECT_TRUE(queue.take("here", true));

    store.database().execute("PRAGMA user_version = 2");
    EXPECT_THAT([&] { const Store newer(copy.path()); },
                ::testing::ThrowsMessage<InputError>(HasSubstr("newer than this Strand")));
}

}  // namespace
}  // namespace strand::server
