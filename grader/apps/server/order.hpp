/// \file
/// One job, as the server gives it to a process of its own: here, or on a node of a cluster. The
/// order is a file, and the outcome comes back in another beside it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "grader/core/check/workshop.hpp"

namespace strand::server {

/// The hidden command of `strand` that takes an order's file.
inline constexpr const char* order_command = "serve-job";

/// What a student asks to have done with a solution.
struct Wish {
    bool is_bench = false;
    bool is_timed = true;
    std::string backend = "cpu";
    std::vector<std::string> cases = {};  ///< Or workloads. If there are none, all.
    std::vector<std::string> rungs = {};  ///< To stand beside it in a benchmark.

    [[nodiscard]] bool is_whole_check() const { return !is_bench && cases.empty(); }

    static auto fields(auto& self) {
        return std::tie(self.is_bench, self.is_timed, self.backend, self.cases, self.rungs);
    }
};

/// It has no place for the secret seed, so no job can run a hidden case.
struct Order {
    std::string course;
    std::string data_folder;
    Wish wish;
    std::string assignment = {};  ///< If it is empty, only the machine is examined.
    std::string rung = {};        ///< Stands in for the files.
    std::string main = {};
    std::map<std::string, std::string> files = {};
    bool ends_with_parent = false;

    static auto fields(auto& self) {
        return std::tie(self.course, self.data_folder, self.wish, self.assignment, self.rung,
                        self.main, self.files, self.ends_with_parent);
    }
};

struct Outcome {
    std::string report = {};      ///< As JSON, and fit for a student to see. May be empty.
    std::string saved_case = {};  ///< The smallest input that fails, for `--replay`.
    std::string refusal = {};     ///< What is wrong with the wish or the files.
    std::string trouble = {};  ///< For the staff: what went wrong that is not the student's fault.
    std::string fault = {};    ///< Why code that is known to be good fails on this machine.
    bool is_card_at_fault = false;
    std::string node = {};  ///< Slurm's name for the machine.
    DeviceUse device = {};

    static auto fields(auto& self) {
        return std::tie(self.report, self.saved_case, self.refusal, self.trouble, self.fault,
                        self.is_card_at_fault, self.node, self.device);
    }
};

/// Throws MachineError unless solutions are kept from the network, the references and the data.
void require_isolation(const Workshop& workshop);

/// An assignment with nothing in it, for trying the machine.
Assignment blank_assignment(const fs::path& course, bool uses_card);

void write_order(const Order& order, const fs::path& file);
void perform_order(const fs::path& file);
/// Nothing if the order in `file` has not been performed to its end.
std::optional<Outcome> read_outcome(const fs::path& file);

}  // namespace strand::server
