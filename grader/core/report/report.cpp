#include "grader/core/report/report.hpp"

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

const CaseResult* Report::first_failure() const {
    const auto found = std::ranges::find_if(cases, is_failure, &CaseResult::verdict);
    return found == cases.end() ? nullptr : &*found;
}

int Report::exit_status() const {
    if (std::ranges::any_of(cases, leaves_mark_open, &CaseResult::verdict)) {
        return 3;
    }
    return is_failure(verdict) ? 1 : 0;
}

}  // namespace strand
