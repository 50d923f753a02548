// A handout's examples. docs/authors/writing-assignments.md has their syntax.
#include <fmt/format.h>

#include <iterator>
#include <sstream>

#include "grader/apps/verify/verify.hpp"
#include "grader/support/markdown/markdown.hpp"

namespace strand {
namespace {

constexpr std::string_view prompt = "$ ";
constexpr double seconds_for_a_command = 600;  // The first one may have to build the judge.

/// What an example calls as `strand`. The serial solution stands in for the reader's own.
constexpr const char* serial_strand = R"(#!/bin/sh
[ "$1" != run ] || set -- "$@" --serial
exec "$STRAND_PROGRAM" "$@"
)";

/// What a reader can see of a text: the words of each line, however they are spaced.
std::vector<std::vector<std::string>> visible_words(std::string_view text) {
    std::vector<std::vector<std::string>> lines;
    for (const std::string_view line : split(trim(text), '\n')) {
        std::istringstream words{std::string(line)};
        lines.emplace_back(std::istream_iterator<std::string>(words),
                           std::istream_iterator<std::string>());
    }
    return lines;
}

/// A command in a `console` block, and what the handout says that it prints.
struct ShownCommand {
    int line = 0;
    std::string command;
    std::string output;
};

std::vector<ShownCommand> shown_commands(const fs::path& file) {
    const auto malformed = [&](int line, std::string_view problem) {
        return InputError(fmt::format("{}:{}: {}", file.string(), line, problem));
    };
    const std::string handout = read_file(file);
    const std::vector<std::string_view> lines = split(handout, '\n');
    const Markdown document(handout);
    std::vector<ShownCommand> commands;
    for (cmark_node* block : document.all(CMARK_NODE_CODE_BLOCK)) {
        if (trim(cmark_node_get_fence_info(block)) != "console") {
            continue;
        }
        const int opened = cmark_node_get_start_line(block);
        int number = opened;
        for (std::string_view line : split(cmark_node_get_literal(block), '\n')) {
            ++number;
            line = trim(line);
            if (line.starts_with(prompt)) {
                commands.push_back({number, std::string(line.substr(prompt.size())), ""});
            } else if (number == opened + 1) {
                throw malformed(number, "a console block starts with `$ ` and a command.");
            } else if (commands.back().command.ends_with('\\')) {
                commands.back().command.append("\n").append(line);
            } else {
                commands.back().output.append(line).append("\n");
            }
        }
        // Markdown itself lets a block end with the page, or with the item of a list that holds it.
        if (number >= std::ssize(lines) || lines[number].find_first_of("`~") == std::string::npos) {
            throw malformed(opened,
                            "this console block is never closed. End it with ```, and indent all "
                            "its lines alike.");
        }
    }
    return commands;
}

}  // namespace

std::size_t run_examples(const Assignment& assignment) {
    const std::vector<ShownCommand> commands = shown_commands(assignment.handout());
    const TemporaryDirectory root;
    const fs::path folder = root.path() / "skeletons" / assignment.name;
    write_files({{"strand", serial_strand}}, folder);
    fs::permissions(folder / "strand", fs::perms::owner_all);
    for (const char* part : {"assignments", "datasets"}) {
        fs::create_directory_symlink(assignment.course_root / part, root.path() / part);
    }
    const fs::path errors = root.path() / "errors";
    for (const ShownCommand& shown : commands) {
        const Completed result =
            run({{"bash", "-c", "exec 2>\"$1\"; PATH=$PWD:$PATH\n" + shown.command, "bash", errors},
                 folder,
                 {"STRAND_COURSE=" + assignment.course_root.string(),
                  "STRAND_PROGRAM=" + fs::read_symlink("/proc/self/exe").string()}},
                {.seconds = seconds_for_a_command});
        const std::string place =
            fmt::format("{}:{}: $ {}\n", assignment.handout().string(), shown.line, shown.command);
        const std::string complaints = indent(excerpt(read_file(errors)), "  ");
        if (!result.succeeded()) {
            throw InputError(
                fmt::format("{}This command fails, with status {}. Correct the handout.\n{}", place,
                            result.status, complaints));
        }
        if (visible_words(result.output) != visible_words(shown.output)) {
            throw InputError(fmt::format("{}The handout shows\n{}but the command prints\n{}{}",
                                         place, indent(shown.output, "  | "),
                                         indent(excerpt(result.output), "  | "), complaints));
        }
    }
    return commands.size();
}

}  // namespace strand
