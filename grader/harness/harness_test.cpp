#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "grader/harness/judge.hpp"

namespace strand {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

struct Sample {
    bool flag = false;
    std::vector<std::string> words;
    std::map<std::string, std::vector<int>> lists;
    std::optional<double> maybe;

    bool operator==(const Sample&) const = default;
    static auto fields(auto& self) {
        return std::tie(self.flag, self.words, self.lists, self.maybe);
    }
};

RC_GTEST_PROP(Wire, CarriesAnyValueAndRefusesAnyCut,
              (bool flag, const std::vector<std::string>& words, const std::vector<int>& numbers)) {
    const TemporaryDirectory folder;
    const fs::path file = folder.path() / "message";
    const Sample sample = {
        flag, words, {{"numbers", numbers}}, flag ? std::optional(0.5) : std::nullopt};
    harness::store(file, sample);
    RC_ASSERT(harness::load<Sample>(file) == sample);

    fs::resize_file(file, *rc::gen::inRange<std::uintmax_t>(0, fs::file_size(file)));
    RC_ASSERT_THROWS_AS(harness::load<Sample>(file), wire::Malformed);
}

TEST(Wire, CarriesArraysLargerThanItsBuffer) {
    const TemporaryDirectory folder;
    const Sample sample = {true, {"before", std::string(1 << 20, 'x'), "after"}, {}, 1};
    harness::store(folder.path() / "message", sample);
    EXPECT_TRUE(harness::load<Sample>(folder.path() / "message") == sample);
}

TEST(Wire, AllocatesNothingForALengthThatLies) {
    const TemporaryDirectory folder;
    harness::store(folder.path() / "message", std::uint64_t{1} << 60);
    EXPECT_THROW(harness::load<std::vector<int>>(folder.path() / "message"), wire::Malformed);
}

TEST(Settings, NameTheKeyAndWhatIsAllowed) {
    const Settings settings = {{{"k", "17"}, {"mode", "fast"}, {"rate", "nan"}}};
    EXPECT_EQ(settings.integer("k", 15), 17);
    EXPECT_EQ(settings.integer("absent", 15), 15);
    EXPECT_EQ(settings.choice("absent", {"first", "second"}), "first");
    EXPECT_THAT([&] { return settings.integer("k", 15, 1, 16); },
                ThrowsMessage<InputError>(HasSubstr("set k to a whole number from 1 to 16")));
    EXPECT_THAT([&] { return settings.real("k", 0.5, 0, 1); },
                ThrowsMessage<InputError>(HasSubstr("set k to a number from 0 to 1")));
    EXPECT_THROW(std::ignore = settings.real("rate", 0.5), InputError);
    EXPECT_THAT([&] { return settings.choice("mode", {"a", "b"}); },
                ThrowsMessage<InputError>(HasSubstr("one of: a, b")));
    EXPECT_THAT([&] { settings.allow_only({"k"}); },
                ThrowsMessage<InputError>(HasSubstr("'mode'")));
}

}  // namespace
}  // namespace strand
