#include "grader/sim/command.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "grader/sim/compiler/refusal.hpp"
#include "grader/sim/log_format.hpp"
#include "grader/sim/results.hpp"
#include "grader/support/files.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/process.hpp"
#include "grader/support/text.hpp"

namespace strand::sim {
namespace {

using Json = nlohmann::ordered_json;

constexpr int all_well = 0;
constexpr int fell_short = 1;
constexpr int not_simulated = 3;

struct Outcome {
    int status = all_well;
    Results results = {};
};

std::string to_json(const Results& results) {
    Json json = {{"format", 1},
                 {"findings", Json::array()},
                 {"notes", Json::array()},
                 {"kernels", Json::array()}};
    for (const auto& [kind, file, line, message, is_note] : results.findings) {
        json[is_note ? "notes" : "findings"].push_back(
            {{"kind", kind}, {"file", file}, {"line", line}, {"message", message}});
    }
    for (const auto& [name, launches, costs] : results.kernels) {
        json["kernels"].push_back({{"name", name},
                                   {"launches", launches},
                                   {"global_load_requests", costs.global_loads.requests},
                                   {"global_load_sectors", costs.global_loads.units},
                                   {"global_store_requests", costs.global_stores.requests},
                                   {"global_store_sectors", costs.global_stores.units},
                                   {"shared_load_wavefronts", costs.shared_loads.units},
                                   {"shared_store_wavefronts", costs.shared_stores.units}});
    }
    json["bytes_to_device"] = results.bytes_to_device;
    json["bytes_to_host"] = results.bytes_to_host;
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// From the compiler driver's last line, "FILE:LINE: unsupported: MESSAGE".
Finding unsupported_finding(std::string_view output) {
    constexpr std::string_view label = ": unsupported: ";
    const std::string_view last = split(output, '\n').back();
    const std::string_view place = last.substr(0, last.find(label));
    const std::size_t colon = std::min(place.rfind(':'), place.size());
    return {"unsupported", printable(place.substr(0, colon)),
            parse_number<int>(place.substr(std::min(colon + 1, place.size()))).value_or(0),
            printable(last.substr(std::min(place.size() + label.size(), last.size()))) + '\n' +
                unsupported_cure};
}

/// What ends the command, if the compiler driver does not succeed.
std::optional<Outcome> build_step(const Arguments& arguments) {
    const Completed done = run({Arguments{helper_program("strand-simcc")} + arguments});
    switch (static_cast<CompilerStatus>(done.status)) {
        case CompilerStatus::success:
            return std::nullopt;
        case CompilerStatus::wrong_code:
            fmt::print(stderr, "{}", printable(done.output));
            return Outcome{fell_short};
        case CompilerStatus::unsupported:
            return Outcome{not_simulated, {{unsupported_finding(done.output)}, {}, {}}};
        default:
            throw MachineError(excerpt(done.output));
    }
}

/// The outcome for code that the simulator's compiler has refused as wrong.
Outcome ask_nvcc(const Options& options, const std::string& source, const std::string& object) {
    if (!options.nvcc) {
        fmt::print(stderr, "{}", nvcc_is_missing);
    } else if (run({{*options.nvcc, "-ccbin", host_compiler(), "-std=c++20", "--extended-lambda",
                     fmt::format("-arch=sm_{}", default_architecture), "-x", "cu", "-c", source,
                     "-o", object}})
                   .succeeded()) {
        return {not_simulated, {{{"unsupported", "", 0, nvcc_accepts}}, {}, {}}};
    }
    return {fell_short};
}

int status_of(const Results& results, int program_status) {
    const auto is_unsupported = [](const Finding& finding) {
        return finding.kind == "unsupported" && !finding.is_note;
    };
    if (std::ranges::any_of(results.findings, is_unsupported)) {
        return not_simulated;
    }
    return results.first_fault() != nullptr || program_status != 0 ? fell_short : all_well;
}

Outcome simulate(const Options& options) {
    const TemporaryDirectory scratch;
    const std::string object = scratch.path() / "program.o";
    const std::string program = scratch.path() / "program";
    const std::string source = fs::absolute(options.source).lexically_normal();
    if (const auto failure = build_step({"-c", source, "-o", object})) {
        return failure->status == fell_short ? ask_nvcc(options, source, object) : *failure;
    }
    if (const auto failure = build_step({object, "-o", program})) {
        return *failure;
    }
    const Command command{
        .arguments = Arguments{program} + options.arguments,
        .variables = {"STRAND_SIM_LOG=" + scratch.path().string()},
        .captures_stdout = false,
        .captures_stderr = false,
        // The program is not in the terminal's process group, so cannot read from it.
        .channel = ::isatty(STDIN_FILENO) != 0 ? -1 : STDIN_FILENO};
    const int status = run(command).status;
    Results results =
        read_log(collect_logs(scratch.path()), Symbolizer(program), LineDetail::include);
    if (!results.machine_failure.empty()) {
        throw MachineError(results.machine_failure);
    }
    if (status > 128) {
        fmt::print(stderr, "The program crashed: {}.\n", ::strsignal(status - 128));
    } else if (status != 0 && results.first_fault() == nullptr) {
        fmt::print(stderr, "The program ended with status {}.\n", status);
    }
    return {status_of(results, status), std::move(results)};
}

}  // namespace

int run_command(const Options& options) {
    if (read_file(options.source).find('\0') != std::string::npos) {
        throw InputError(options.source.string() +
                         " has null bytes, as UTF-16 does. Save it as UTF-8.");
    }
    if (options.source.extension() != ".cu" && options.source.extension() != ".cpp") {
        throw InputError(options.source.string() + " is not a CUDA file: its name must end in .cu");
    }
    std::optional<OutputFile> json;
    if (options.json) {
        std::error_code ignored;
        if (fs::equivalent(*options.json, options.source, ignored)) {
            throw InputError("--json would overwrite " + options.source.string() +
                             ". Name another file.");
        }
        json.emplace(*options.json);
    }
    Outcome outcome = simulate(options);
    // The user's own name for the file needs no escaping.
    const std::string source = fs::absolute(options.source).lexically_normal();
    for (Finding& finding : outcome.results.findings) {
        finding.file = finding.file == printable(source) ? source : finding.file;
    }
    fmt::print(stderr, "{}", render_findings(outcome.results.findings));
    if (outcome.status == all_well) {
        fmt::print(stderr, "{}", render_costs(outcome.results));
    }
    if (json) {
        json->write(to_json(outcome.results));
        json->commit();
    }
    return outcome.status;
}

}  // namespace strand::sim
