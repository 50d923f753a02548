#include "grader/support/shell_words.hpp"

#include "grader/support/files.hpp"
#include "grader/support/process.hpp"

namespace strand {

std::string quoted_for_shell(const std::string& word) {
    constexpr std::string_view harmless =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./,:";
    if (!word.empty() && word.find_first_not_of(harmless) == std::string::npos) {
        return word;
    }
    std::string quoted = "'";
    for (const char character : word) {
        quoted += character == '\'' ? "'\\''" : std::string(1, character);
    }
    return quoted + "'";
}

std::string as_argument(const fs::path& path) {
    const std::string relative = fs::path(".") / fs::proximate(path);
    const std::string shorter = relative.starts_with("./../") ? relative.substr(2) : relative;
    return quoted_for_shell(shorter.size() < path.string().size() ? shorter : path.string());
}

std::string strand_as_typed() {
    const fs::path program = fs::read_symlink("/proc/self/exe");
    std::error_code absent;
    if (fs::equivalent(find_program("strand").value_or(""), program, absent)) {
        return "strand";
    }
    return fs::equivalent("strand", program, absent) ? "./strand" : as_argument(program);
}

}  // namespace strand
