#include "grader/core/toolchain/prelude.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string_view>
#include <vector>

#include "grader/support/text.hpp"

namespace strand {
namespace {

/// What follows `#name` on each line that starts so.
std::vector<std::string_view> directives(const FileSet& files, std::string_view name) {
    std::vector<std::string_view> found;
    for (const auto& [path, contents] : files) {
        for (std::string_view line : split(contents, '\n')) {
            // Whatever precedes the '#' is no matter: it may be a byte-order mark or a comment.
            const std::size_t hash = line.find('#');
            if (hash == std::string_view::npos) {
                continue;
            }
            if (line = trim(line.substr(hash + 1)); line.starts_with(name)) {
                found.push_back(trim(line.substr(name.size())));
            }
        }
    }
    return found;
}

bool sets_up_its_own_way(const FileSet& solution) {
    // The library's switches, such as _GLIBCXX_DEBUG, have reserved names.
    const auto is_switch = [](std::string_view macro) { return macro.starts_with('_'); };
    const auto changes_code = [](std::string_view pragma) {
        return mentions(pragma, "optimize") || mentions(pragma, "target");
    };
    return std::ranges::any_of(directives(solution, "define"), is_switch) ||
           std::ranges::any_of(directives(solution, "undef"), is_switch) ||
           std::ranges::any_of(directives(solution, "pragma"), changes_code);
}

std::set<std::string_view> system_includes(const FileSet& files) {
    std::set<std::string_view> headers;
    for (const std::string_view header : directives(files, "include")) {
        if (header.starts_with('<')) {
            headers.insert(header.substr(0, header.find('>') + 1));
        }
    }
    return headers;
}

}  // namespace

std::string prelude_for(const FileSet& solution, const FileSet& given) {
    if (sets_up_its_own_way(solution)) {
        return "";
    }
    std::set<std::string_view> headers = system_includes(given);
    const std::set<std::string_view> own = system_includes(solution);
    // Each distinct prelude is compiled and kept, so of the solution's own only the largest count.
    for (const std::string_view large :
         {"<algorithm>", "<atomic>", "<cmath>", "<immintrin.h>", "<iostream>"}) {
        if (own.contains(large)) {
            headers.insert(large);
        }
    }
    std::string text;
    for (const std::string_view header : headers) {
        text += fmt::format("#if __has_include({0})\n#include {0}\n#endif\n", header);
    }
    return text;
}

}  // namespace strand
