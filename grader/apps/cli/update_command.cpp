// `strand update`: a later bundle, brought into a student's copy.
#include <fmt/ranges.h>

#include "grader/apps/cli/commands.hpp"
#include "grader/apps/release/student_copy.hpp"
#include "grader/apps/release/update.hpp"

namespace strand::cli {
namespace {

std::string some_paths(const std::vector<fs::path>& paths) {
    constexpr std::size_t most_named = 5;
    std::string text;
    for (std::size_t i = 0; i < std::min(paths.size(), most_named); ++i) {
        text += "  " + printable(paths[i].string()) + "\n";
    }
    return paths.size() > most_named
               ? fmt::format("{}  and {} more\n", text, paths.size() - most_named)
               : text;
}

std::string account_of(const Update& update) {
    std::string text;
    for (const auto& [name, changes] : update.changes) {
        text += fmt::format("{}\n  {}\n", printable(name), fmt::join(changes, "\n  "));
    }
    if (std::vector<std::string> parts = update.newer_here; !parts.empty()) {
        std::ranges::replace(parts, std::string(), std::string("the grader"));
        text += fmt::format("This bundle is older than what you have of {}, so that stays.\n",
                            fmt::join(parts, ", "));
    }
    if (!update.edits_kept.empty()) {
        text += fmt::format(
            "You have changed these files of the course. They stay, but marking uses the "
            "originals. To get one back, delete it and update again:\n{}",
            some_paths(update.edits_kept));
    }
    if (!update.set_aside.empty()) {
        text += fmt::format(
            "These files of the course were replaced. In case you had changed them, {}/ has them "
            "as they were:\n{}",
            update.aside.string(), some_paths(update.set_aside));
    }
    text += update.tidied;
    if (update.files_changed == 0) {
        return text + (update.changes.empty() && update.tidied.empty()
                           ? "Nothing changed: your copy is up to date.\n"
                           : "");
    }
    return fmt::format(
        "{}Updated {} of the course. Your own are as they were.\n{}", text,
        counted(update.files_changed, "file"),
        update.grader_changed ? "The grader changed too, and `make` builds it.\n" : "");
}

int update_command(const std::string& bundle) {
    const Course copy = this_course();
    const TemporaryDirectory fetched;
    if (const int status = bundle.empty() ? ask_server("update", copy, fetched.path()) : 0;
        status != 0) {
        return status;
    }
    const Update update = apply_bundle(
        copy, read_bundle(bundle.empty() ? fetched.path() / "bundle.zip" : fs::path(bundle)));
    print_warnings(tend_copy(copy));
    Terminal().print(account_of(update));
    return 0;
}

}  // namespace

void add_update(CommandLine& line) {
    auto [command, bundle] = line.add("update", update_command,
                                      "Take in corrections and new assignments; your work stays",
                                      "~/Downloads/strand.zip");
    command.add_option(
        "BUNDLE", bundle,
        "The archive or folder that your instructor gave out; by default the server's");
}

}  // namespace strand::cli
