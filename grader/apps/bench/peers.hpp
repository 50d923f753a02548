/// \file
/// Other people's programs, measured on the same inputs. docs/students/benchmarking.md has their
/// contract.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "grader/core/check/workshop.hpp"

namespace strand {

struct Peer {
    std::string name;
    Arguments command;
    std::vector<std::string> workloads = {};  ///< If empty, all that the judge can export.
    bool is_packaged = false;

    [[nodiscard]] bool runs_on(const std::string& workload) const;
};

/// The peer of `--peer "NAME: COMMAND"` or `--peer COMMAND`. Throws InputError if there is no
/// command.
Peer outside_peer(std::string_view option);

/// Builds the adapter, or gives nothing if its library is not installed.
std::optional<Peer> packaged_peer(const Workshop& workshop, const PackagedPeer& declared);

/// An input as files that any program can read.
struct ExportedInput {
    PreparedInput original;
    CaseSpec spec;  ///< The files and settings.
    Workload workload;
};

/// Gives nothing if the judge has no file format for this input.
std::optional<ExportedInput> export_for_peers(Workshop& workshop, const PreparedInput& input);

/// Runs `peer` a few times, outside the sandbox, and has every answer checked. Gives its row, or
/// else why it failed. Neither has a name yet.
std::variant<Measurement, CaseResult> measure_peer(Workshop& workshop, const Peer& peer,
                                                   const ExportedInput& input);

}  // namespace strand
