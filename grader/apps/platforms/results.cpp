#include "grader/apps/platforms/results.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <random>

namespace strand::platforms {
namespace {

using Json = nlohmann::ordered_json;

std::string text_of(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

/// What an appeal needs.
Json record_of(const Feedback& feedback) {
    const Provenance& origin = feedback.provenance;
    return {{"mark_open", !feedback.score}, {"sha256", origin.sha256},
            {"seed", origin.seed},          {"strand", origin.strand},
            {"compiler", origin.compiler},  {"isolation", origin.isolation},
            {"flags", feedback.flags}};
}

Json gradescope_test(const std::string& name, const Outcome& outcome, const char* visibility) {
    return {{"name", name},
            {"status", outcome.passed ? "passed" : "failed"},
            {"output", outcome.text},
            {"visibility", visibility}};
}

Json gradescope_results(const Feedback& feedback) {
    Json tests = Json::array();
    if (!feedback.score) {
        tests.push_back(gradescope_test("No mark yet: for the instructor to mark",
                                        {.text = "The reason is above."}, "visible"));
    }
    for (const StageFeedback& stage : feedback.stages) {
        tests.push_back(gradescope_test(stage.title, stage.public_cases, "visible"));
        if (feedback.has_hidden_cases) {
            tests.push_back(gradescope_test(stage.title + ", with the hidden cases",
                                            stage.all_cases, "after_published"));
        }
        if (feedback.score) {
            tests.back()["score"] = stage.all_cases.score;
            tests.back()["max_score"] = stage.max_score;
        }
    }
    // In the default format, `vector<int>` would be read as HTML.
    Json results = {{"output", feedback.summary},
                    {"output_format", "text"},
                    {"stdout_visibility", "hidden"},
                    {"tests", tests},
                    {"extra_data", record_of(feedback)}};
    if (feedback.score) {
        results["score"] = *feedback.score;
    }
    return results;
}

Json prairielearn_results(const Feedback& feedback) {
    // A submission that is not gradable gets no score, and costs no attempt.
    if (!feedback.score || !feedback.built) {
        std::string details = feedback.summary;
        for (const StageFeedback& stage : feedback.stages) {
            details += feedback.built ? "\n" + stage.title + "\n" + stage.public_cases.text : "";
        }
        return {{"gradable", false},
                {"format_errors",
                 feedback.score ? "The solution could not be built. The output says why."
                                : "No mark yet, and that is not a zero. Tell your instructor."},
                {"output", details},
                {"strand", record_of(feedback)}};
    }
    Json tests = Json::array();
    for (const StageFeedback& stage : feedback.stages) {
        tests.push_back({{"name", stage.title},
                         {"points", stage.all_cases.score},
                         {"max_points", stage.max_score},
                         {"output", stage.public_cases.text + "\n" + stage.all_cases.text}});
    }
    return {{"gradable", true},
            {"score", feedback.max_score > 0 ? *feedback.score / feedback.max_score : 0.0},
            {"message", fmt::format("{:g} of {:g} marks.", *feedback.score, feedback.max_score)},
            {"output", feedback.summary},
            {"tests", tests},
            {"strand", record_of(feedback)}};
}

/// Version 4.
std::string random_uuid() {
    std::random_device random;
    const auto bits = [&](int count) { return random() & ((1U << count) - 1); };
    return fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:04x}{:08x}", random(), bits(16), bits(12),
                       0x8000 | bits(14), bits(16), random());
}

}  // namespace

std::string results_json(Platform platform, const Feedback& feedback) {
    return text_of(platform == Platform::gradescope ? gradescope_results(feedback)
                                                    : prairielearn_results(feedback));
}

std::string question_json(const Assignment& assignment, const std::string& image, int seconds) {
    return text_of({{"uuid", random_uuid()},
                    {"title", assignment.title},
                    {"topic", "Parallel programming"},
                    {"type", "v3"},
                    {"singleVariant", true},
                    {"gradingMethod", "External"},
                    {"externalGradingOptions",
                     {{"enabled", true},
                      {"image", image},
                      {"entrypoint", "/strand/entrypoint"},
                      {"timeout", seconds}}}});
}

}  // namespace strand::platforms
