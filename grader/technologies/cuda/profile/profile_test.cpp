#include "grader/technologies/cuda/profile/profile.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include "grader/core/report/json.hpp"

namespace strand::cuda {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// Of 40 lines, the 20th wastes much, the 21st a little and the 22nd nothing.
Profile profile_with(const std::string& text) {
    Listing listing = {.file = text, .text = ""};
    for (int line = 1; line <= 40; ++line) {
        listing.text += text + "\r\n";
    }
    listing.lines[20].global_loads = {100, 3200, 400};
    listing.lines[21].shared_stores = {1, 4, 1};
    listing.lines[22].global_stores = {200, 800, 800};
    sim::KernelCosts kernel = {text, 1, {}};
    for (const auto& [line, costs] : listing.lines) {
        kernel.costs += costs;
    }
    return {text, {{}, {kernel}, {}, 5, 6}, sim::Results{{}, {kernel}, {}, 7, 8}, {listing}};
}

TEST(Profile, ListsOnlyTheSubmissionAndTheGivenHeaders) {
    const Submission submission = {
        "mine",
        "solution.cu",
        {{"a.cuh", "header"}, {"idle.cuh", "idle"}, {"solution.cu", "caf\xE9"}}};
    sim::Costs costs;
    costs.global_loads = {1, 8, 4};
    sim::Results results;
    results.kernels = {{"one", 1, costs}};
    results.lines = {{"one", "/tmp/x/strand-submission/solution.cu", 3, costs},
                     {"two", "/tmp/x/strand-submission/solution.cu", 3, costs},
                     {"one", "/tmp/x/strand-submission/parts/../a.cuh", 1, costs},
                     {"one", "/tmp/x/strand-submission/../assignments/sum/api.hpp", 1, costs},
                     {"one", "/course/reference/idle.cuh", 1, costs}};
    sim::Results target;
    target.kernels = {{"telling_name", 2, costs}, {"telling_too", 1, costs}};
    Report report;
    TrafficTally(results).show("small", TrafficTally(target).totals(), submission,
                               {{"sum/api.hpp", "given"}}, report);

    const nlohmann::json profile = nlohmann::json::parse(report.profiles.at(0).json);
    const nlohmann::json& listings = profile.at("listings");
    ASSERT_EQ(listings.size(), 3);
    EXPECT_EQ(listings[0]["file"], "a.cuh");
    EXPECT_EQ(listings[1]["text"], "caf\uFFFD");
    EXPECT_EQ(listings[1]["lines"][0]["global_loads"]["units"], 16);
    EXPECT_EQ(listings[2]["text"], "given");
    EXPECT_THAT(report.counts,
                AllOf(HasSubstr("solution.cu:3 touches"), Not(HasSubstr("api.hpp:1 touches")),
                      HasSubstr("`one` passes a given helper (api.hpp:1)"),
                      HasSubstr("These are no faults")));
    EXPECT_EQ(profile["reference"]["kernels"][0]["launches"], 3);
    EXPECT_THAT(strand::to_json_text(report), Not(HasSubstr("telling")));
}

TEST(Profile, SurvivesBeingStoredAndKeepsNamesAsText) {
    const std::string hostile = "<script>\"";
    Report report;
    report.profiles = {{to_json_text(profile_with(hostile))}};
    const std::string stored = strand::to_json_text(report);
    EXPECT_EQ(strand::to_json_text(report_from_json(stored).value_or(Report())), stored);
    EXPECT_THAT(traffic_html(profile_with(hostile)).source(), Not(HasSubstr("<script")));
}

TEST(Page, PointsAtTheWorstLineAndFoldsTheRest) {
    Profile profile = profile_with("a.cu");
    EXPECT_THAT(traffic_html(profile).source(),
                AllOf(HasSubstr("a.cu:20</a> wastes 70&nbsp;%"), Not(HasSubstr("a.cu:21")),
                      HasSubstr("loads take 32 sectors a request where 4 would do"),
                      HasSubstr("title=\"Bank conflicts: stores take 4 wavefronts"),
                      HasSubstr("lines 1 to 15"), HasSubstr("lines 27 to 40"),
                      Not(HasSubstr("no line here")), Not(HasSubstr("\uFFFD"))));
    profile.listings[0].is_given = true;
    EXPECT_THAT(traffic_html(profile).source(),
                AllOf(HasSubstr("needs no mending"), Not(HasSubstr("class=\"line bad"))));
    profile.own.kernels[0].costs.global_loads.units += 4000;
    EXPECT_THAT(traffic_html(profile).source(), HasSubstr("50 % of the sectors have no line here"));
}

}  // namespace
}  // namespace strand::cuda
