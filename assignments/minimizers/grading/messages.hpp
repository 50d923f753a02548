/// \file
/// What the minimizer judges and drivers send each other. A solution needs none of it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "minimizers/kmers.hpp"

namespace strand::minimizers {

/// How a driver makes a large input. Its reads are as long as those of `Input::reads`, over and
/// over, but their bases are random: no read comes twice, so remembering one gains nothing.
struct Layout {
    std::vector<Range> blocks;
    std::vector<std::uint32_t> order;        ///< The input is these blocks, one after the other.
    std::optional<std::uint64_t> seed = {};  ///< Of the bases. Without it, they are copied.

    [[nodiscard]] bool empty() const { return order.empty(); }
    static auto fields(auto& self) { return std::tie(self.blocks, self.order, self.seed); }
};

/// One case.
struct Input {
    std::string task = "find";  ///< Which function of `api.hpp` to call; "find" is the whole job.
    Parameters parameters;
    int workers = 1;
    Reads reads;
    Layout layout;  ///< Empty if `reads` is the input as it stands.

    static auto fields(auto& self) {
        return std::tie(self.task, self.parameters, self.workers, self.reads, self.layout);
    }
};

/// The numbers that a stage returned under one name, such as the ends of its ranges.
using Column = std::vector<std::uint64_t>;

/// A solution's answer, in one of three forms.
struct Output {
    MinimizerLists lists;
    Column digests;                         ///< For a layout: one for each entry of its order.
    std::map<std::string, Column> columns;  ///< For a stage whose answer is not lists.

    /// The column called `name`; empty if there is none.
    [[nodiscard]] Column column(const std::string& name) const {
        return columns.contains(name) ? columns.at(name) : Column();
    }

    static auto fields(auto& self) { return std::tie(self.lists, self.digests, self.columns); }
};

}  // namespace strand::minimizers
