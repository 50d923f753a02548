#include "grader/apps/classroom/labels.hpp"

#include <algorithm>

#include "grader/apps/classroom/file_names.hpp"
#include "grader/apps/classroom/sheet.hpp"
#include "grader/support/text.hpp"

namespace strand::classroom {
namespace {

/// A name, cut at its underscores.
class Words {
public:
    explicit Words(std::string_view name) : name_(name), words_(split(name, '_')) {}

    [[nodiscard]] std::size_t size() const { return words_.size(); }
    /// Empty past the end.
    std::string_view operator[](std::size_t index) const {
        return index < size() ? words_[index] : "";
    }
    /// Whether this word is a number, and more follow it.
    [[nodiscard]] bool is_number(std::size_t index) const {
        return index + 1 < size() && is_digits(words_[index]);
    }
    /// The words from `first` up to `end`, as they stand in the name.
    [[nodiscard]] std::string between(std::size_t first, std::size_t end = SIZE_MAX) const {
        return {words_[first].begin(), end < size() ? words_[end].begin() - 1 : name_.end()};
    }

private:
    std::string_view name_;
    std::vector<std::string_view> words_;
};

/// The reading in which word `user` is the user's id.
std::optional<Label> canvas_reading(const Words& words, std::size_t user) {
    const std::string id(words[user]);
    const bool is_anonymous = words[user - 1] == "anon" && user <= 2 && !id.empty() &&
                              heading_key(id).size() == id.size();
    const bool is_typed = words[user + 1] == "text.html" || words[user + 1] == "link.html";
    if (!(is_anonymous || is_digits(id)) || !(is_typed || words.is_number(user + 1))) {
        return std::nullopt;
    }
    const bool late =
        is_anonymous ? words[0] == "LATE" : user > 1 && lower_case(words[user - 1]) == "late";
    return Label{.id = id,
                 .name = is_anonymous ? "" : words.between(0, late ? user - 1 : user),
                 .file = words.between(user + (is_typed ? 1 : 2)),
                 .upload = std::string(is_typed ? "" : words[user + 1]),
                 .late = late};
}

/// The reading in which the question starts at word `question`, and `counts` numbers stand between
/// it and the submission's.
std::optional<Label> prairielearn_reading(const Words& words, std::size_t owner_end,
                                          std::size_t question, std::size_t counts) {
    std::size_t run = 0;
    for (std::size_t at = question + 1; at < words.size(); ++at) {
        run = words.is_number(at) ? run + 1 : 0;
        if (run > counts) {
            // The question may end with a number and the file start with one, but a small one.
            std::size_t submission = at;
            while (words.is_number(++at)) {
                submission = is_lower(words[submission], words[at]) ? at : submission;
            }
            return Label{.id = words.between(0, owner_end),
                         .file = words.between(submission + 1),
                         .upload = std::string(words[submission]),
                         .question = words.between(question, submission - counts)};
        }
    }
    return std::nullopt;
}

}  // namespace

std::vector<Label> canvas_labels(const std::string& entry) {
    const Words words(entry);
    for (std::size_t user = 1; user + 1 < words.size(); ++user) {
        const std::optional<Label> first = canvas_reading(words, user);
        if (!first) {
            continue;
        }
        // Canvas squeezes a number out of the middle of a name, but leaves one at its end.
        const std::optional<Label> second = canvas_reading(words, user + 1);
        if (!second || first->late || words[user - 1] == "anon" ||
            second->upload.starts_with('0')) {
            return {*first};
        }
        return second->upload.empty() ? std::vector{*second} : std::vector{*first, *second};
    }
    return {};
}

std::optional<Label> moodle_label(const std::string& entry) {
    constexpr std::string_view marker = "_assignsubmission_";
    const std::size_t middle = entry.find(marker);
    if (middle == std::string::npos || middle == 0) {
        return std::nullopt;
    }
    const std::string front = entry.substr(0, middle);
    const std::size_t last = front.rfind('_');
    const bool has_number = last != std::string::npos && is_digits(front.substr(last + 1));
    const std::size_t file = entry.find('_', middle + marker.size());
    return Label{has_number ? front.substr(last + 1) : front,
                 has_number ? front.substr(0, last) : front,
                 file == std::string::npos ? "" : entry.substr(file + 1)};
}

std::optional<Label> prairielearn_label(const std::string& entry, bool of_groups) {
    const Words words(entry);
    // A uid is an address, and may hold underscores before its @. A group's name holds none.
    std::size_t domain = 0;
    while (domain < words.size() && words[domain].find('@') == std::string::npos) {
        ++domain;
    }
    const bool has_uid =
        domain < words.size() && canvas_labels(words.between(0, domain + 1)).empty();
    const std::size_t next = has_uid ? domain + 1 : 1;
    const bool may_be_canvas = !has_uid && (words.is_number(2) || words[2] == "LATE");
    std::optional<Label> label;
    if (words.is_number(next) && !may_be_canvas) {
        label = prairielearn_reading(words, next, next + 1, 2);
    }
    if (!label && (has_uid || of_groups)) {
        label = prairielearn_reading(words, next, has_uid ? next + 1 : next, 0);
    }
    return label && label->id.find('/') == std::string::npos ? label : std::nullopt;
}

std::optional<Label> folder_label(const std::string& entry, bool is_file) {
    if (!is_file) {
        return Label{entry, entry};
    }
    std::filesystem::path id = std::filesystem::path(entry).stem();
    if (id.extension() == ".tar" || is_source(id)) {
        id = id.stem();
    }
    return is_source(entry) || has_archive_name(entry) ? std::optional(Label{id, id, entry})
                                                       : std::nullopt;
}

bool is_lower(std::string_view number, std::string_view other) {
    return std::pair(number.size(), number) < std::pair(other.size(), other);
}

}  // namespace strand::classroom
