// Other people's programs, measured on the same inputs.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "grader/apps/bench/rows.hpp"
#include "grader/core/check/statistics.hpp"
#include "grader/core/toolchain/commands.hpp"
#include "grader/core/toolchain/trusted.hpp"
#include "grader/support/sha256.hpp"

namespace strand {
namespace {

Arguments variables_for(const CaseSpec& spec, int workers, const fs::path& answer) {
    const std::vector<std::string>& files = spec.files;
    Arguments variables = {"STRAND_INPUT=" + files.at(0), "STRAND_OUTPUT=" + answer.string(),
                           fmt::format("STRAND_WORKERS={}", workers)};
    // A peer that calls Strand would otherwise wait for the turn that its own benchmark holds.
    variables.emplace_back("STRAND_LOCKS=peer");
    for (std::size_t index = 1; index < files.size(); ++index) {
        variables.push_back(fmt::format("STRAND_INPUT_{}={}", index + 1, files[index]));
    }
    for (const auto& [key, value] : spec.settings.values) {
        std::string name = key;
        std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::toupper(c); });
        variables.push_back(fmt::format("STRAND_SET_{}={}", name, value));
    }
    return variables;
}

/// What follows "seconds=" on the last line that starts so.
std::optional<std::string> reported_time(std::string_view printed) {
    constexpr std::string_view label = "seconds=";
    std::optional<std::string> time;
    for (const std::string_view line : split(printed, '\n')) {
        if (trim(line).starts_with(label)) {
            time = trim(trim(line).substr(label.size()));
        }
    }
    return time;
}

/// One run of a peer that kept to the contract.
struct PeerRun {
    std::string printed = {};
    double wall_seconds = 0;
    std::optional<double> inner_seconds = {};
    std::size_t peak_memory_bytes = 0;
};

[[noreturn]] void drop(const Peer& peer, const PeerRun& run, Verdict verdict,
                       const std::string& message) {
    // An adapter is part of the course, so its failure is no fault of the user's.
    const std::string printed =
        run.printed.empty() ? "" : "\nIt printed:\n" + indent(run.printed, "| ");
    throw Dropout({peer.is_packaged ? Verdict::grader_error : verdict, message + printed}, "");
}

PeerRun run_peer(const Peer& peer, const Arguments& variables, const Limits& limits,
                 const fs::path& answer) {
    fs::remove(answer);
    PeerRun result;
    const Stopwatch watch;
    Process process({peer.command, {}, variables}, limits);
    while (process.running()) {
        process.watch();
        result.peak_memory_bytes = std::max(result.peak_memory_bytes, process.usage().memory_bytes);
    }
    result.wall_seconds = watch.seconds();
    result.printed = excerpt(process.output());

    if (process.exceeded() != Exceeded::nothing) {
        drop(peer, result,
             process.exceeded() == Exceeded::time ? Verdict::timeout : Verdict::limit_exceeded,
             fmt::format("The peer was stopped. It may take {} and nine tenths of the memory, and "
                         "print {} MiB. Its answer belongs in the file $STRAND_OUTPUT.",
                         format_seconds(limits.seconds), limits.output_bytes >> 20));
    } else if (process.status() != 0) {
        drop(peer, result, Verdict::crash,
             fmt::format("The peer ended with status {}. Check its command.", process.status()));
    } else if (!fs::is_regular_file(answer)) {
        drop(peer, result, Verdict::wrong_answer,
             "The peer left no answer. It must write the file $STRAND_OUTPUT. Put the command in "
             "single quotes, so that your shell leaves that name alone.");
    } else if (const std::optional<std::string> time = reported_time(process.output())) {
        const double seconds = parse_number<double>(*time).value_or(0);
        const bool is_possible = seconds > 0 && seconds <= result.wall_seconds;
        if (!is_possible) {
            drop(peer, result, Verdict::rule_broken,
                 fmt::format("The peer printed seconds={}, and ran for {}. Print a part of that "
                             "time as a plain number, such as seconds=0.25.",
                             excerpt(*time, 20), format_seconds(result.wall_seconds)));
        }
        result.inner_seconds = seconds;
    }
    return result;
}

}  // namespace

Peer outside_peer(std::string_view option) {
    std::string_view command = trim(option);
    std::string_view name = command.substr(0, command.find_first_of(" \t\n"));
    if (name.ends_with(':')) {
        command = trim(command.substr(name.size()));
        name.remove_suffix(1);
    } else {
        name.remove_prefix(name.rfind('/') + 1);
    }
    if (command.empty() || name.empty()) {
        throw InputError(fmt::format("--peer '{}' is not complete. Write --peer 'NAME: COMMAND'.",
                                     printable(option)));
    }
    return {printable(name), {"sh", "-c", std::string(command)}};
}

std::optional<Peer> packaged_peer(const Workshop& workshop, const PackagedPeer& declared) {
    if (!declared.program.empty()) {
        return find_program(declared.program)
                   ? std::optional<Peer>(
                         {declared.name, {"sh", declared.source}, declared.workloads, true})
                   : std::nullopt;
    }
    if (!run({judge_compiler() + Arguments{"-M", "-x", "c++", "-include", declared.header, "-"}})
             .succeeded()) {
        return std::nullopt;
    }
    return Peer{declared.name,
                {trusted_program(workshop.assignment(), {declared.source}, declared.libraries,
                                 "the adapter of " + declared.name)},
                declared.workloads,
                true};
}

Measurement measure_peer(Workshop& workshop, const Peer& peer, const PreparedInput& input,
                         const harness::JudgeReply& exported) {
    const fs::path answer = input.folder->path() / "answer";
    const Arguments variables = variables_for(exported.spec, input.workers, answer);
    const Limits allowed = workshop.order_for(input, Patience::unmarked).limits;
    const Limits limits = {.seconds = allowed.seconds, .memory_bytes = allowed.memory_bytes};

    Measurement row;
    Sampling sampling;
    std::vector<double> seconds_outside;
    std::string accepted;  // The judge is slow, and need not see the same answer twice.
    while (sampling.wants_more()) {
        const Stopwatch watch;
        const PeerRun result = run_peer(peer, variables, limits, answer);
        const std::string digest = sha256(read_file(answer, SIZE_MAX));
        if (std::exchange(accepted, digest) != digest) {
            const harness::JudgeReply reply =
                workshop.judge().ask({.question = harness::Question::assess_text,
                                      .spec = exported.spec,
                                      .input = input.file,
                                      .output = answer});
            if (reply.outcome != harness::Outcome::fine) {
                drop(peer, result, Verdict::wrong_answer,
                     "The peer's answer is wrong. " + excerpt(reply.text));
            }
        }
        // The first check must not use up the time for runs.
        sampling.add(result.inner_seconds.value_or(result.wall_seconds),
                     sampling.times().empty() ? 0 : watch.seconds());
        if (result.inner_seconds) {
            seconds_outside.push_back(result.wall_seconds - *result.inner_seconds);
        }
        row.peak_memory_bytes = std::max(row.peak_memory_bytes, result.peak_memory_bytes);
    }
    row.seconds = median(sampling.times());
    if (!seconds_outside.empty()) {
        row.seconds_apart["start-up and files"] = median(seconds_outside);
    }
    row.amount = exported.workload.amount;
    row.unit = exported.workload.unit;
    row.workers = input.workers;
    row.solution = peer.name;
    row.runs = static_cast<int>(sampling.times().size());
    row.is_peer = true;
    return row;
}

}  // namespace strand
