#include "grader/apps/classroom/file_names.hpp"

#include <algorithm>
#include <initializer_list>
#include <regex>

#include "grader/apps/classroom/sheet.hpp"
#include "grader/support/encoding.hpp"
#include "grader/support/text.hpp"

namespace strand::classroom {
namespace {

constexpr std::size_t longest_id = 200;

bool ends_in(const std::filesystem::path& name, std::initializer_list<std::string_view> endings) {
    const std::string lower = lower_case(name.filename().string());
    return std::ranges::any_of(endings, [&](auto ending) { return lower.ends_with(ending); });
}

}  // namespace

bool is_tool_folder(const std::filesystem::path& name) {
    return std::ranges::count(tool_folders, name.filename().string()) > 0;
}

bool is_litter(const std::filesystem::path& name) {
    const std::string lower = lower_case(name.filename().string());
    return lower.starts_with('.') || lower.ends_with('~') || lower == "__macosx" ||
           lower == "thumbs.db" || lower == "desktop.ini" || lower.ends_with(":zone.identifier");
}

bool is_source(const std::filesystem::path& name) {
    // Some editors and platforms add .txt to whatever they do not know.
    return ends_in(name, {".cpp", ".cc", ".cxx", ".c++", ".c", ".cu", ".cpp.txt", ".cu.txt"});
}

bool is_header(const std::filesystem::path& name) {
    return ends_in(name, {".hpp", ".h", ".hh", ".hxx", ".cuh", ".inl", ".inc", ".ipp", ".tpp"});
}

bool is_document(const std::filesystem::path& name) {
    return !is_source(name) && name.filename() != "CMakeLists.txt" &&
           ends_in(name, {".md", ".txt", ".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".tex",
                          ".ipynb", ".xlsx", ".ods", ".pptx", ".html"});
}

bool is_picture(const std::filesystem::path& name) {
    return ends_in(name, {".png", ".jpg", ".jpeg", ".svg"});
}

bool has_archive_name(const std::filesystem::path& name) {
    return ends_in(name, {".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".zst", ".7z", ".rar"});
}

bool is_compressed_file(const std::filesystem::path& name) {
    return ends_in(name, {".gz", ".bz2", ".xz", ".zst"}) && !ends_in(name.stem(), {".tar"});
}

std::vector<std::string> former_names(std::string name) {
    static const std::regex copy(
        R"(^([^.]+?)(?:-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|-\d+| *\(\d+\))(?=\.|$))");
    std::vector<std::string> names;
    for (std::smatch found; std::regex_search(name, found, copy); name = names.back()) {
        names.push_back(found.str(1) + found.suffix().str());
    }
    return names;
}

std::string without_copy_suffix(const std::string& name) {
    const std::vector<std::string> names = former_names(name);
    return names.empty() ? name : names.back();
}

std::string first_stem(const std::string& name) {
    return name.substr(0, name.find('.'));
}

bool is_usable_id(const std::string& id) {
    return !id.empty() && !id.starts_with('.') && id.find('/') == std::string::npos &&
           id.size() <= longest_id;
}

std::string as_id(const std::string& text) {
    constexpr std::size_t spare = 10;  // Cutting a character in two makes it longer.
    std::string id(trim(one_line(one_line(text).substr(0, longest_id - spare))));
    std::ranges::replace(id, '/', '_');
    return is_usable_id(id) ? id : "_" + id;
}

}  // namespace strand::classroom
