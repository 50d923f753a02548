#include "grader/core/report/report.hpp"

#include <numeric>
#include <ranges>

namespace strand {

std::string CaseResult::news_of_example() const {
    if (!example || example->message == message) {
        return "";
    }
    const std::string_view text = example->message;
    for (std::size_t end = 1; end < text.size(); ++end) {
        const bool ends_sentence = text[end] == '\n' || text.substr(end - 1).starts_with(". ");
        if (ends_sentence && message.ends_with(text.substr(end))) {
            return std::string(text.substr(0, end));
        }
    }
    return example->message;
}

double Effort::end_to_end_seconds() const {
    const auto apart = std::views::values(seconds_apart);
    return std::accumulate(apart.begin(), apart.end(), seconds);
}

std::vector<CaseResult> Report::cases_of(const std::string& stage) const {
    std::vector<CaseResult> own = cases;
    std::erase_if(own, [&](const CaseResult& result) { return result.stage != stage; });
    return own;
}

Verdict Report::verdict_of(const std::string& stage) const {
    Verdict found = Verdict::skipped;
    for (const CaseResult& result : cases_of(stage)) {
        found = is_failure(found) || result.verdict == Verdict::skipped ? found : result.verdict;
    }
    return found;
}

const CaseResult* Report::first_failure() const {
    const auto found = std::ranges::find_if(cases, is_failure, &CaseResult::verdict);
    return found == cases.end() ? nullptr : &*found;
}

int Report::exit_status() const {
    if (std::ranges::any_of(cases, leaves_mark_open, &CaseResult::verdict) ||
        (verdict == Verdict::skipped && estimates.empty())) {
        return 3;
    }
    return is_failure(verdict) ? 1 : 0;
}

}  // namespace strand
