// Findings and costs as text.

#include <fmt/format.h>

#include <algorithm>

#include "grader/sim/results.hpp"
#include "grader/support/text.hpp"

namespace strand::sim {
namespace {

using Row = std::vector<std::string>;

/// The function that the first lambda in a kernel's name stands in, or nothing.
std::string_view home_of_lambda(std::string_view name) {
    if (name.find("::<lambda(") == std::string_view::npos) {
        return {};
    }
    name = name.substr(0, name.find('('));
    name = name.substr(0, name.ends_with('>') ? name.rfind('<') : name.size());
    return name.substr(name.find_last_of("<: ") + 1);
}

std::string render_table(const Results& results) {
    std::vector<Row> rows = {{"", "", "load", "load", "store", "store", "shared", "bank"},
                             {"kernel", "launches", "requests", "sectors", "requests", "sectors",
                              "wavefronts", "conflicts"}};
    for (const KernelCosts& kernel : results.kernels) {
        rows.push_back(kernel_row(kernel.name, kernel));
    }
    std::vector<std::size_t> widths(rows[0].size());
    for (const Row& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], row[column].size());
        }
    }
    std::string table;
    for (const Row& row : rows) {
        table += fmt::format("  {:<{}}", row[0], widths[0]);
        for (std::size_t column = 1; column < row.size(); ++column) {
            table += fmt::format("  {:>{}}", row[column], widths[column]);
        }
        table += '\n';
    }
    return table;
}

std::string render_copies(const Results& results) {
    return counted(results.bytes_to_device, "byte") + " to the device, " +
           with_commas(results.bytes_to_host) + " to the host";
}

/// The simulator runs a library's sorts, scans and the like serially, and counts nothing in them.
bool is_uncounted(const KernelCosts& kernel) {
    return (kernel.name.starts_with("thrust::") || kernel.name.starts_with("cub::")) &&
           kernel.costs.global_loads.requests + kernel.costs.global_stores.requests == 0;
}

/// What a line does worst; empty if that is not worth a student's time.
std::string render_waste(const LineCosts& line) {
    const Costs& costs = line.costs;
    const Traffic* worst = std::ranges::max(
        {&costs.global_loads, &costs.global_stores, &costs.shared_loads, &costs.shared_stores}, {},
        &Traffic::waste);
    if (!worst->is_wasteful()) {
        return "";
    }
    const auto each = [&](std::uint64_t units) {
        return fmt::format("{:.3g}",
                           static_cast<double>(units) / static_cast<double>(worst->requests));
    };
    const bool is_shared = worst == &costs.shared_loads || worst == &costs.shared_stores;
    const bool is_store = worst == &costs.global_stores || worst == &costs.shared_stores;
    return fmt::format(
        "  {}:{} {} {} {} a request where {} would do ({}, {} in `{}`)\n",
        std::filesystem::path(line.file).filename().string(), line.line,
        is_shared ? "takes" : "touches", each(worst->units), is_shared ? "wavefronts" : "sectors",
        each(worst->ideal_units), is_shared ? "bank conflicts" : "not coalesced",
        counted(worst->requests, is_store ? "store" : "load"), short_name(line.kernel));
}

}  // namespace

std::string render_finding(const Finding& finding) {
    const std::string place =
        finding.file.empty() ? "" : fmt::format("{}:{}: ", finding.file, finding.line);
    const std::size_t end = std::min(finding.message.find('\n'), finding.message.size());
    const std::string_view cure = trim(std::string_view(finding.message).substr(end));
    return fmt::format("{}{}: {}\n{}", place, finding.is_note ? "note" : finding.kind,
                       finding.message.substr(0, end), cure.empty() ? "" : indent(cure, "    "));
}

std::string render_findings(const std::vector<Finding>& findings) {
    std::string text;
    for (const Finding& finding : findings) {
        text += render_finding(finding);
    }
    return text;
}

std::string short_name(std::string kernel) {
    const std::size_t open = kernel.find('<');
    if (const std::string_view home = home_of_lambda(kernel); !home.empty()) {
        return fmt::format("{} in {}", kernel.substr(0, open), home);
    }
    for (std::size_t at = 0; (at = kernel.find("::", open)) != std::string::npos;) {
        const std::size_t start = kernel.find_last_of("<( ", at) + 1;
        kernel.erase(start, at + 2 - start);
    }
    return kernel;
}

std::vector<std::string> kernel_row(const std::string& name, const KernelCosts& kernel) {
    const Costs& costs = kernel.costs;
    return {short_name(name),
            with_commas(kernel.launches),
            with_commas(costs.global_loads.requests),
            with_commas(costs.global_loads.units),
            with_commas(costs.global_stores.requests),
            with_commas(costs.global_stores.units),
            with_commas(costs.wavefronts()),
            with_commas(costs.bank_conflicts())};
}

std::string render_costs(const Results& results, std::size_t most_lines) {
    if (results.kernels.empty()) {
        return "";
    }
    std::string text = "Memory traffic in the simulator (counts, not times):\n" +
                       render_table(results) + "  Copied: " + render_copies(results) + '\n';
    if (std::ranges::any_of(results.kernels, is_uncounted)) {
        text += "  Library calls that show 0 are not counted. On a GPU they may cost the most.\n";
    }
    for (const LineCosts& line : results.lines) {
        if (const std::string waste = render_waste(line); !waste.empty() && most_lines > 0) {
            text += waste;
            --most_lines;
        }
    }
    return text;
}

}  // namespace strand::sim
