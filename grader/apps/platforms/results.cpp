// A report in the shape that the platforms show: a summary, and an entry for each stage.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "grader/apps/platforms/platforms.hpp"
#include "grader/core/check/marks.hpp"
#include "grader/core/report/terminal.hpp"
#include "grader/support/text.hpp"

namespace strand::platforms {
namespace {

using Json = nlohmann::ordered_json;

/// PrairieLearn drops a result of more than 1 MiB, and JSON may double the size of text.
constexpr std::size_t text_budget = 200'000;
constexpr std::size_t most_flags = 10;

std::string describe_failure(const CaseResult& result) {
    return fmt::format("\n{} in {}{}\n{}", name_of(result.verdict), result.name,
                       result.about.empty() ? "" : " (" + result.about + ")", failure_text(result));
}

class Feedback {
public:
    Feedback(const Assignment& assignment, Report checked)
        : assignment_(assignment), report_(std::move(checked)), visible_(report_) {
        has_hidden_cases_ = std::erase_if(visible_.cases, std::mem_fn(&CaseResult::hidden)) > 0;
        award_marks(assignment, false, report_);
        award_marks(assignment, false, visible_);
        report_.flags.resize(std::min(report_.flags.size(), most_flags));
        for (Flag& flag : report_.flags) {
            flag.text = shortened(flag.text);
        }
    }

    [[nodiscard]] Results results(const PlatformOptions& options) const {
        const Json json = options.is_gradescope() ? for_gradescope() : for_prairielearn();
        std::string log = summary();
        for (const Flag& flag : report_.flags) {
            log += "flagged: " + flag.text + "\n";
        }
        return {json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n", log,
                report_.score.has_value()};
    }

private:
    [[nodiscard]] std::string shortened(const std::string& text) const {
        HeadAndTail kept(text_budget / 2 / (2 * report_.stages.size() + 1 + most_flags));
        kept.append(text);
        return kept.text();
    }

    [[nodiscard]] std::string title_of(const StageResult& stage) const {
        return fmt::format("{}. {}", &stage - report_.stages.data() + 1, stage.title);
    }

    /// One failure is explained and the others are listed. Of a hidden case only the name is shown.
    [[nodiscard]] std::string describe_cases(const StageResult& stage, bool hidden) const {
        std::vector<CaseResult> cases = report_.cases_of(stage.name);
        std::erase_if(cases, [&](const CaseResult& result) { return result.hidden != hidden; });
        std::string explanation;
        std::string others;
        for (const CaseResult& result : cases) {
            if (is_failure(result.verdict) && !hidden && explanation.empty()) {
                explanation = describe_failure(result);
            } else if (result.verdict != Verdict::pass) {
                others += fmt::format("  {}: {}\n", result.name, name_of(result.verdict));
            }
        }
        const std::string text =
            fmt::format("{} of {} passed.\n{}{}{}",
                        std::ranges::count(cases, Verdict::pass, &CaseResult::verdict),
                        counted(cases.size(), hidden ? "hidden case" : "public case"), explanation,
                        explanation.empty() || others.empty() ? "" : "\nThe others:\n", others);
        return cases.empty() ? "" : shortened(text);
    }

    [[nodiscard]] std::string headline() const {
        if (!report_.score) {
            return fmt::format(
                "No mark yet, and that is not a zero: the solution could not be checked here ({}). "
                "Tell your instructor, who will mark it another way.\n",
                name_of(std::ranges::find_if(report_.cases, leaves_mark_open, &CaseResult::verdict)
                            ->verdict));
        }
        return fmt::format("On the public cases: {:g} of {:g} marks.{}\n",
                           visible_.score.value_or(0), visible_.max_score,
                           has_hidden_cases_
                               ? " A stage keeps its marks if it also passes hidden cases "
                                 "of the same kinds."
                               : "");
    }

    /// Tells only of the public cases, and of the marks that they earn.
    [[nodiscard]] std::string summary() const {
        std::string text = headline();
        if (const double speed = assignment_.speed.points; speed > 0) {
            text += fmt::format("Speed, for {:g} more marks, is not measured here.\n", speed);
        }
        for (const CaseResult& result : visible_.cases) {
            text +=
                is_failure(result.verdict) && is_general(result) ? describe_failure(result) : "";
        }
        for (const std::string& part : {visible_.warnings, visible_.counts}) {
            text += part.empty() ? "" : "\n" + part;
        }
        for (const std::string& note : visible_.notes) {
            text += "\nnote: " + note + "\n";
        }
        return shortened(text);
    }

    /// What an appeal needs.
    [[nodiscard]] Json record() const {
        const Provenance& origin = report_.provenance;
        return {{"mark_open", !report_.score}, {"sha256", origin.sha256},
                {"seed", origin.seed},         {"strand", origin.strand},
                {"compiler", origin.compiler}, {"isolation", origin.isolation},
                {"version", origin.version},   {"flags", texts_of(report_.flags)}};
    }

    [[nodiscard]] Json for_gradescope() const {
        Json tests = Json::array();
        const auto add = [&](const std::string& name, Verdict verdict, const std::string& text,
                             const char* visibility) {
            tests.push_back({{"name", name},
                             {"status", verdict == Verdict::pass ? "passed" : "failed"},
                             {"output", text},
                             {"visibility", visibility}});
        };
        if (!report_.score) {
            add("No mark yet: for the instructor to mark", Verdict::grader_error,
                "The reason is above.", "visible");
        }
        for (const StageResult& stage : report_.stages) {
            add(title_of(stage), visible_.verdict_of(stage.name), describe_cases(stage, false),
                "visible");
            if (has_hidden_cases_) {
                add(title_of(stage) + ", with the hidden cases", report_.verdict_of(stage.name),
                    describe_cases(stage, true), "after_published");
            }
            if (report_.score) {
                tests.back().update({{"score", stage.score}, {"max_score", stage.max_score}});
            }
        }
        // In the default format, `vector<int>` would be read as HTML.
        Json results = {{"output", summary()},
                        {"output_format", "text"},
                        {"stdout_visibility", "hidden"},
                        {"tests", tests},
                        {"extra_data", record()}};
        if (report_.score) {
            results["score"] = *report_.score;
        }
        return results;
    }

    [[nodiscard]] Json for_prairielearn() const {
        const bool is_built = !is_failure(report_.verdict_of(build_stage));
        Json tests = Json::array();
        std::string details = summary();
        for (const StageResult& stage : report_.stages) {
            const std::string text = describe_cases(stage, false);
            details += is_built ? "\n" + title_of(stage) + "\n" + text : "";
            tests.push_back({{"name", title_of(stage)},
                             {"points", stage.score},
                             {"max_points", stage.max_score},
                             {"output", text + "\n" + describe_cases(stage, true)}});
        }
        // A submission that is not gradable gets no score, and costs no attempt.
        if (!report_.score || !is_built) {
            return {{"gradable", false},
                    {"format_errors",
                     report_.score ? "The solution could not be built. The output says why."
                                   : "No mark yet, and that is not a zero. Tell your instructor."},
                    {"output", details},
                    {"strand", record()}};
        }
        return {{"gradable", true},
                {"score", report_.max_score > 0 ? *report_.score / report_.max_score : 0.0},
                {"message", fmt::format("{:g} of {:g} marks.", *report_.score, report_.max_score)},
                {"output", summary()},
                {"tests", tests},
                {"strand", record()}};
    }

    const Assignment& assignment_;
    Report report_;
    Report visible_;  ///< Without the hidden cases.
    bool has_hidden_cases_ = false;
};

}  // namespace

Results results_for(const PlatformOptions& options, const Assignment& assignment, Report report) {
    return Feedback(assignment, std::move(report)).results(options);
}

}  // namespace strand::platforms
