#include "grader/apps/classroom/options.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <variant>

#include "grader/apps/classroom/released_folder.hpp"
#include "grader/apps/classroom/stored.hpp"
#include "grader/support/encoding.hpp"

namespace strand::classroom {

STRAND_KEYS_OF(RunOptions::Stored, name, values)

namespace {

using Values = std::vector<std::string>;

struct Record {
    std::vector<RunOptions::Stored> options;
};

STRAND_KEYS_OF(Record, options)

/// A flag that is set has one empty value.
Values values_of(bool flag) {
    return Values(flag ? 1 : 0);
}
Values values_of(const std::string& text) {
    return Values(text.empty() ? 0 : 1, text);
}
Values values_of(const Values& list) {
    return list;
}

void assign(bool& flag, const Values& /*values*/) {
    flag = true;
}
void assign(std::string& text, const Values& values) {
    text = values.front();
}
void assign(Values& list, const Values& values) {
    list = values;
}

enum class Names { nothing, file, folders };

struct Rememberable {
    std::string_view name;
    std::variant<bool GradeOptions::*, std::string GradeOptions::*, Values GradeOptions::*> member;
    Names names = Names::nothing;

    [[nodiscard]] Values get(const GradeOptions& options) const {
        return std::visit([&](auto field) { return values_of(options.*field); }, member);
    }
    void set(GradeOptions& options, const Values& values) const {
        std::visit([&](auto field) { assign(options.*field, values); }, member);
    }
};

constexpr std::array rememberable = {
    Rememberable{"roster", &GradeOptions::roster, Names::file},
    Rememberable{"groups", &GradeOptions::groups, Names::file},
    Rememberable{"times", &GradeOptions::times, Names::file},
    Rememberable{"column", &GradeOptions::column},
    Rememberable{"form", &GradeOptions::form},
    Rememberable{"backend", &GradeOptions::backend},
    Rememberable{"bank-from", &GradeOptions::bank_from, Names::folders},
    Rememberable{"earlier", &GradeOptions::earlier, Names::folders},
    Rememberable{"no-timing", &GradeOptions::no_timing},
    Rememberable{"practice", &GradeOptions::practice}};

fs::path copy_of(const GradingFolder& folder, std::string_view option) {
    return folder.work() / fmt::format("{}.csv", option);
}

/// Folders are stored as seen from the grading folder, so that all of a term's can move together.
std::string as_stored(const Rememberable& option, const std::string& value,
                      const GradingFolder& folder) {
    switch (option.names) {
        case Names::file:
            return fs::absolute(value).lexically_normal();
        case Names::folders:
            return fs::relative(value, folder.root());
        default:
            return value;
    }
}

std::vector<RunOptions::Stored> stored_options(const GradingFolder& folder) {
    if (fs::exists(folder.options())) {
        return read_record<Record>(folder.options(), "the options must then be given again")
            .options;
    }
    std::vector<RunOptions::Stored> options;
    const ReleasedFolder released(folder);
    if (released.was_practice()) {
        options.push_back({"practice", {""}});
    }
    if (released.was_untimed()) {
        options.push_back({"no-timing", {""}});
    }
    // That release's gradebook was the whole roster, with one column filled in.
    if (fs::exists(folder.gradebook())) {
        write_file(copy_of(folder, "roster"), read_file(folder.gradebook()));
        options.push_back({"roster", {folder.gradebook()}});
    }
    return options;
}

}  // namespace

std::vector<std::string> rememberable_options() {
    std::vector<std::string> names(rememberable.size());
    std::ranges::transform(rememberable, names.begin(), &Rememberable::name);
    return names;
}

RunOptions::RunOptions(const GradingFolder& folder, GradeOptions given)
    : folder_(folder), options_(std::move(given)) {
    const std::vector<Stored> stored = stored_options(folder);
    for (const Rememberable& option : rememberable) {
        const auto found = std::ranges::find(stored, option.name, &Stored::name);
        Values values = option.get(options_);
        if (!values.empty() && option.names == Names::file && fs::is_fifo(values.front())) {
            // A pipe can be read only once.
            const fs::path copy = folder.scratch() / option.name;
            write_file(copy, read_file(values.front()));
            option.set(options_, {copy});
        }
        if (!values.empty() || found == stored.end() || found->values.empty() ||
            std::ranges::count(options_.forget, option.name) > 0) {
            continue;
        }
        recalled_.push_back(*found);
        values = found->values;
        for (std::string& value : values) {
            if (option.names != Names::nothing) {
                value = option.names == Names::file ? copy_of(folder, option.name)
                                                    : (folder.root() / value).lexically_normal();
            }
        }
        option.set(options_, values);
    }
}

std::string RunOptions::reminder() const {
    std::vector<std::string> words;
    for (const auto& [name, values] : recalled_) {
        for (const std::string& value : values) {
            words.push_back(fmt::format("--{}{}{}", name, value.empty() ? "" : " ", value));
        }
    }
    return words.empty() ? ""
                         : one_line(fmt::format("As before: {}. --forget OPTION drops one.",
                                                fmt::join(words, ", "))) +
                               "\n";
}

std::vector<std::string> RunOptions::warnings() const {
    std::vector<std::string> warnings;
    for (const auto& [name, values] : recalled_) {
        const fs::path origin = values.front();
        const fs::path copy = copy_of(folder_, name);
        if (std::error_code absent; fs::exists(copy) && origin != folder_.gradebook() &&
                                    fs::is_regular_file(origin, absent) &&
                                    ::access(origin.c_str(), R_OK) == 0 &&
                                    read_file(origin) != read_file(copy)) {
            warnings.push_back(
                fmt::format("{} has changed since it was given, and the folder's copy was used. To "
                            "use the new one, pass --{} again.",
                            origin.string(), name));
        }
    }
    return warnings;
}

void RunOptions::remember() const {
    Record record;
    for (const Rememberable& option : rememberable) {
        Values values = option.get(options_);
        if (const auto found = std::ranges::find(recalled_, option.name, &Stored::name);
            found != recalled_.end()) {
            record.options.push_back(*found);
        } else if (!values.empty()) {
            if (option.names == Names::file) {
                update_file(copy_of(folder_, option.name), read_file(values.front()));
            }
            for (std::string& value : values) {
                value = as_stored(option, value, folder_);
            }
            record.options.push_back({std::string(option.name), values});
        }
    }
    write_record(folder_.options(), std::move(record));
}

}  // namespace strand::classroom
