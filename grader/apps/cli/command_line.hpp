/// \file
/// The command line. Each command declares its options, and the request that they fill.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>

namespace strand::cli {

inline constexpr int bad_usage = 2;
inline constexpr int machine_failed = 3;

class CommandLine {
public:
    /// Takes the arguments of main().
    CommandLine(int count, char** arguments);

    /// Declares a command whose `action` returns the exit status. `example` holds arguments for it.
    CLI::App& add(const std::string& name, std::function<int()> action, const std::string& purpose,
                  const std::string& example);

    /// The same for a command with options. Bind them to the request, which `action` then gets.
    template <class Request>
    std::pair<CLI::App&, Request&> add(const std::string& name, int (*action)(const Request&),
                                       const std::string& purpose, const std::string& example) {
        const auto request = std::make_shared<Request>();
        const auto act = [action, request] { return action(*request); };
        return {add(name, act, purpose, example), *request};
    }

    /// As it would be typed into a shell.
    [[nodiscard]] std::string typed() const;

    /// Parses the arguments, runs the command that they name and returns the exit status.
    int execute();

private:
    int count_;
    char** arguments_;
    CLI::App app_{"Strand: a parallel-programming course and its grader.", "strand"};
    std::map<const CLI::App*, std::function<int()>> actions_;
};

}  // namespace strand::cli
