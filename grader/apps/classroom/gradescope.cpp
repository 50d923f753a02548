// The file is YAML with Ruby's symbols for keys:
//
//     submission_701:
//       :submitters:
//       - :name: Jane Doe
//         :sid: '1001'
//         :email: jdoe@example.edu
//       :created_at: 2027-02-01 10:00:00.000000000 Z
//       :history: ...
//
// It also holds what the autograder printed for every earlier attempt, so it is read as a stream.
#include "grader/apps/classroom/gradescope.hpp"

#include <fmt/format.h>
#include <yaml.h>

#include <algorithm>
#include <fstream>
#include <memory>

#include "grader/support/encoding.hpp"
#include "grader/support/errors.hpp"
#include "grader/support/text.hpp"

namespace strand::classroom {
namespace {

class MetadataReader {
public:
    explicit MetadataReader(const std::filesystem::path& file) : file_(file, std::ios::binary) {
        if (!file_) {
            throw InputError(fmt::format("{} cannot be read: {}.", file.string(), error_text()));
        }
        if (yaml_parser_initialize(&parser_) == 0) {
            throw std::bad_alloc();
        }
        yaml_parser_set_input(&parser_, &MetadataReader::supply, this);
    }
    MetadataReader(const MetadataReader&) = delete;
    MetadataReader& operator=(const MetadataReader&) = delete;
    ~MetadataReader() { yaml_parser_delete(&parser_); }

    std::map<std::string, GradescopeSubmission> read() {
        for (;;) {
            yaml_event_t event;
            if (yaml_parser_parse(&parser_, &event) == 0) {
                refuse(parser_.problem != nullptr ? parser_.problem : "this is not YAML");
            }
            const std::unique_ptr<yaml_event_t, decltype(&yaml_event_delete)> owner(
                &event, yaml_event_delete);
            if (event.type == YAML_STREAM_END_EVENT) {
                return std::move(submissions_);
            }
            take(event);
        }
    }

private:
    /// A mapping or a sequence that is being read.
    struct Level {
        bool is_mapping = false;
        std::optional<std::string> key = {};  ///< Whose value comes next.
    };

    /// Gives the parser a line, or a part of one. Some exports have a line "..." between two
    /// submissions, where YAML allows none.
    static int supply(void* self, unsigned char* buffer, std::size_t room, std::size_t* given) {
        MetadataReader& reader = *static_cast<MetadataReader*>(self);
        if (reader.unread_.empty() && std::getline(reader.file_, reader.line_)) {
            if (reader.line_.starts_with("...") && trim(reader.line_) == "...") {
                reader.line_[0] = '#';
            }
            reader.unread_ = reader.line_.append(reader.file_.eof() ? "" : "\n");
        }
        *given = std::min(room, reader.unread_.size());
        std::ranges::copy(reader.unread_.substr(0, *given), buffer);
        reader.unread_.remove_prefix(*given);
        return reader.file_.bad() ? 0 : 1;
    }

    static std::string text_of(const yaml_char_t* text) {
        return text != nullptr ? reinterpret_cast<const char*>(text) : "";
    }

    void take(const yaml_event_t& event) {
        constexpr std::size_t deepest = 100;
        if (event.type == YAML_MAPPING_START_EVENT || event.type == YAML_SEQUENCE_START_EVENT) {
            levels_.push_back({event.type == YAML_MAPPING_START_EVENT});
            if (levels_.size() > deepest) {
                refuse("this is nested too deep");
            }
            if (is_in_submitter()) {
                submission().submitters.emplace_back();
            }
        } else if (event.type == YAML_MAPPING_END_EVENT || event.type == YAML_SEQUENCE_END_EVENT) {
            levels_.pop_back();
            take_text("");
        } else if (event.type == YAML_ALIAS_EVENT) {
            take_text(anchors_[text_of(event.data.alias.anchor)]);
        } else if (event.type == YAML_SCALAR_EVENT) {
            std::string text = text_of(event.data.scalar.value);
            if (event.data.scalar.plain_implicit != 0 && (text == "~" || text == "null")) {
                text.clear();
            }
            if (event.data.scalar.anchor != nullptr) {
                anchors_[text_of(event.data.scalar.anchor)] = text;
            }
            take_text(text);
        }
    }

    void take_text(const std::string& text) {
        if (levels_.empty() || !levels_.back().is_mapping) {
            return;
        }
        std::optional<std::string>& key = levels_.back().key;
        if (!key) {
            key = text.substr(text.starts_with(':') ? 1 : 0);
            return;
        }
        if (is_in_submitter()) {
            Submitter& submitter = submission().submitters.back();
            for (const auto& [name, field] : {std::pair{"sid", &submitter.id},
                                              {"name", &submitter.name},
                                              {"email", &submitter.address}}) {
                if (key == name) {
                    *field = trim(one_line(text));
                }
            }
        } else if (levels_.size() == 2 && key == "created_at") {
            submission().created = parse_moment(text, "UTC", BareDate::start_of_day);
            if (!submission().created && !text.empty()) {
                refuse(fmt::format("'{}' is not a time", excerpt(text, 50)));
            }
        }
        key.reset();
    }

    [[nodiscard]] bool is_in_submitter() const {
        return levels_.size() == 4 && levels_[1].key == "submitters";
    }

    GradescopeSubmission& submission() { return submissions_[levels_[0].key.value_or("")]; }

    [[noreturn]] void refuse(std::string_view complaint) const {
        throw InputError(fmt::format("{}:{}: {}. Export the submissions from Gradescope again.",
                                     gradescope_metadata, parser_.mark.line + 1, complaint));
    }

    std::ifstream file_;
    std::string line_;
    std::string_view unread_;  ///< Of `line_`.
    yaml_parser_t parser_ = {};
    std::vector<Level> levels_;
    std::map<std::string, std::string> anchors_;
    std::map<std::string, GradescopeSubmission> submissions_;
};

}  // namespace

std::map<std::string, GradescopeSubmission> read_gradescope_metadata(
    const std::filesystem::path& file) {
    return MetadataReader(file).read();
}

}  // namespace strand::classroom
