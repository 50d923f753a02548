#include "grader/apps/classroom/file_names.hpp"

#include <algorithm>
#include <initializer_list>

#include "grader/apps/classroom/sheet.hpp"
#include "grader/support/text.hpp"

namespace strand::classroom {
namespace {

bool ends_in(const std::filesystem::path& name, std::initializer_list<std::string_view> endings) {
    const std::string lower = lower_case(name.filename().string());
    return std::ranges::any_of(endings, [&](auto ending) { return lower.ends_with(ending); });
}

bool is_uuid(std::string_view text) {
    return std::ranges::count(text, '-') == 4 &&
           text.find_first_not_of("0123456789abcdef-") == std::string_view::npos;
}

}  // namespace

bool is_litter(const std::filesystem::path& name) {
    const std::string lower = lower_case(name.filename().string());
    return lower.starts_with('.') || lower.ends_with('~') || lower == "__macosx" ||
           lower == "thumbs.db" || lower == "desktop.ini" || lower == "cmakefiles";
}

bool is_source(const std::filesystem::path& name) {
    // Some editors and platforms add .txt to whatever they do not know.
    return ends_in(name, {".cpp", ".cc", ".cxx", ".c++", ".c", ".cu", ".cpp.txt", ".cu.txt"});
}

bool is_document(const std::filesystem::path& name) {
    return !is_source(name) && ends_in(name, {".md", ".txt", ".pdf", ".docx", ".odt", ".pages",
                                              ".xlsx", ".ods", ".pptx", ".html"});
}

bool has_archive_name(const std::filesystem::path& name) {
    return ends_in(name, {".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".zst", ".7z", ".rar"});
}

std::string without_copy_suffix(const std::string& name) {
    constexpr std::size_t uuid_length = 36;
    std::string stem = first_stem(name);
    const std::size_t dash = stem.rfind('-');
    const std::size_t bracket = stem.rfind('(');
    if (stem.size() > uuid_length && is_uuid(stem.substr(stem.size() - uuid_length))) {
        stem.resize(stem.size() - uuid_length - 1);
    } else if (dash != std::string::npos && is_digits(stem.substr(dash + 1))) {
        stem.resize(dash);
    } else if (bracket != std::string::npos && stem.ends_with(')') &&
               is_digits(stem.substr(bracket + 1, stem.size() - bracket - 2))) {
        stem = std::string(trim(stem.substr(0, bracket)));
    } else {
        return name;
    }
    return stem.empty() ? name : without_copy_suffix(stem + name.substr(first_stem(name).size()));
}

std::string first_stem(const std::string& name) {
    return name.substr(0, name.find('.'));
}

}  // namespace strand::classroom
