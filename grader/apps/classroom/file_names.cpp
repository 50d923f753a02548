#include "grader/apps/classroom/file_names.hpp"

#include <algorithm>
#include <initializer_list>
#include <regex>

#include "grader/apps/classroom/sheet.hpp"

namespace strand::classroom {
namespace {

bool ends_in(const std::filesystem::path& name, std::initializer_list<std::string_view> endings) {
    const std::string lower = lower_case(name.filename().string());
    return std::ranges::any_of(endings, [&](auto ending) { return lower.ends_with(ending); });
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
    static const std::regex copy(
        R"(^([^.]+?)(?:-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|-\d+| *\(\d+\))+(?=\.|$))");
    return std::regex_replace(name, copy, "$1");
}

std::string first_stem(const std::string& name) {
    return name.substr(0, name.find('.'));
}

}  // namespace strand::classroom
