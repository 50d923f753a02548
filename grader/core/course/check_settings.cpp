#include "grader/core/course/check_settings.hpp"

#include <algorithm>

namespace strand {

std::vector<std::string> check_settings_keys(const Catalogue& catalogue) {
    std::vector<std::string> keys = {"accept_without", "sandbox"};
    for (const Technology* technology : catalogue) {
        keys.push_back(technology->names().front());
    }
    return keys;
}

CheckSettings read_check_settings(const std::filesystem::path& course_root) {
    if (!std::filesystem::exists(course_root / "course.toml")) {
        return {};
    }
    const TomlTable file(course_root / "course.toml");
    const TomlTable sandbox = file.table("sandbox");
    sandbox.allow_only({"paths", "variables"});
    const std::vector<std::string> paths = sandbox.texts("paths");
    if (!std::ranges::all_of(paths, [](const std::string& one) { return one.starts_with('/'); })) {
        sandbox.refuse("paths", "must hold whole paths, as in \"/opt/modules\"");
    }
    return {file.texts("accept_without"), paths, sandbox.texts("variables"), file};
}

std::optional<std::string> public_course_settings(const std::filesystem::path& course_root,
                                                  const Catalogue& catalogue) {
    const std::string text =
        read_check_settings(course_root).file.part(check_settings_keys(catalogue));
    return text.empty() ? std::nullopt : std::optional("format = 1\n" + text + "\n");
}

}  // namespace strand
