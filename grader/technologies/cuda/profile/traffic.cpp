// The section about the simulator's counts, with the annotated source.
#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "grader/core/report/html.hpp"
#include "grader/support/text.hpp"
#include "grader/technologies/cuda/profile/profile.hpp"
#include "grader/technologies/cuda/profile/source.html.hpp"
#include "grader/technologies/cuda/profile/traffic.html.hpp"

namespace strand::cuda {
namespace {

constexpr std::size_t most_worst_lines = 5;
/// A line that wastes less than this share of all traffic is not worth mending first.
constexpr double least_notable_waste = 0.01;
constexpr int lines_of_context = 4;
constexpr int shortest_fold = 4;

double quotient(std::uint64_t part, std::uint64_t whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

/// A sentence for each kind of access that is wasteful; empty if none is.
std::string diagnosis_of(const sim::Costs& costs) {
    std::string text;
    const auto add = [&](const sim::Traffic& traffic, const char* accesses, const char* units) {
        if (traffic.is_wasteful()) {
            text += fmt::format("{} take {:.3g} {} a request where {:.3g} would do. ", accesses,
                                quotient(traffic.units, traffic.requests), units,
                                quotient(traffic.ideal_units, traffic.requests));
        }
    };
    add(costs.global_loads, "Not coalesced: loads", "sectors");
    add(costs.global_stores, "Not coalesced: stores", "sectors");
    add(costs.shared_loads, "Bank conflicts: loads", "wavefronts");
    add(costs.shared_stores, "Bank conflicts: stores", "wavefronts");
    return text;
}

std::string copies_of(const sim::Results& counts) {
    return counted(counts.bytes_to_device, "byte") + " to the device and " +
           with_commas(counts.bytes_to_host) + " to the host";
}

Table kernel_table(const Profile& profile) {
    Table table = {{"kernel", "launches", "load requests", "load sectors", "store requests",
                    "store sectors", "shared wavefronts", "bank conflicts"}};
    for (const sim::KernelCosts& kernel : profile.own.kernels) {
        table.push_back(sim::kernel_row(kernel.name, kernel));
    }
    if (profile.own.kernels.size() > 1) {
        table.push_back(sim::kernel_row("all kernels", sim::total_of(profile.own.kernels)));
    }
    return table;
}

/// The listings of one profile. Lines are ranked, and their bars scaled, across all files.
class AnnotatedSource {
public:
    explicit AnnotatedSource(const Profile& profile)
        : profile_(profile), total_(sim::total_of(profile.own.kernels).costs) {
        for (const Listing& listing : profile.listings) {
            for (const auto& [number, costs] : listing.lines) {
                listed_ += costs;
                most_sectors_ = std::max(most_sectors_, costs.sectors());
                if (!diagnosis_of(costs).empty() && waste_share(costs) >= least_notable_waste) {
                    worst_.push_back({&listing, number});
                }
            }
        }
        std::ranges::sort(worst_, std::greater(), [](const Place& place) {
            return std::pair(costs_at(place).waste(), -place.number);
        });
        worst_.resize(std::min(worst_.size(), most_worst_lines));
    }

    [[nodiscard]] Markup html() const {
        std::vector<Fields> worst(worst_.size());
        std::ranges::transform(worst_, worst.begin(),
                               [&](const Place& place) { return line(place, ""); });
        std::vector<Fields> listings(profile_.listings.size());
        std::ranges::transform(profile_.listings, listings.begin(), [&](const Listing& listing) {
            return Fields{{"file", listing.file}, {"stretches", stretches_of(listing)}};
        });
        const double unlisted = 1 - quotient(listed_.sectors(), total_.sectors());
        return render(
            embedded::source_html,
            {{"has_worst", !worst.empty()},
             {"worst", worst},
             {"unlisted", total_.sectors() == 0 || unlisted < 0.01 ? "" : percent(unlisted)},
             {"uses_shared", listed_.wavefronts() > 0},
             {"listings", listings}});
    }

private:
    struct Place {
        const Listing* listing;
        int number;
        bool operator==(const Place&) const = default;
    };

    static std::string percent(double share) { return fmt::format("{:.0f}", 100 * share); }

    static sim::Costs costs_at(const Place& place) {
        const auto counted = place.listing->lines.find(place.number);
        return counted == place.listing->lines.end() ? sim::Costs() : counted->second;
    }

    [[nodiscard]] double waste_share(const sim::Costs& costs) const {
        return quotient(costs.waste(), total_.sectors() + total_.wavefronts());
    }

    [[nodiscard]] Fields line(const Place& place, std::string_view text) const {
        const sim::Costs costs = costs_at(place);
        const std::uint64_t sectors = costs.sectors();
        const std::uint64_t ideal =
            costs.global_loads.ideal_units + costs.global_stores.ideal_units;
        const std::string diagnosis = diagnosis_of(costs);
        const bool is_worst = std::ranges::count(worst_, place) > 0;
        const std::string anchor = fmt::format(
            "{}-{}-{}", profile_.name, place.listing - profile_.listings.data(), place.number);
        const bool is_red = is_worst && !place.listing->is_given;
        return {{"file", place.listing->file},
                {"is_given", place.listing->is_given},
                {"waste", percent(waste_share(costs))},
                {"number", std::to_string(place.number)},
                {"text", std::string(text.substr(0, text.find_last_not_of(" \t\r") + 1))},
                {"is_comment", trim(text).starts_with("//")},
                {"sectors", sectors == 0 ? "" : with_commas(sectors)},
                {"share", percent(quotient(sectors, most_sectors_))},
                {"excess", sectors == 0 ? "" : fmt::format("{:.1f}×", quotient(sectors, ideal))},
                {"conflicts", costs.wavefronts() == 0 ? "" : with_commas(costs.bank_conflicts())},
                {"diagnosis", diagnosis},
                {"tone", is_red              ? "bad"
                         : diagnosis.empty() ? ""
                                             : "open"},
                {"anchor", is_worst ? anchor : ""}};
    }

    /// Stretches that are far from any counted line are folded.
    [[nodiscard]] std::vector<Fields> stretches_of(const Listing& listing) const {
        const auto is_near_a_count = [&](int number) {
            const auto next = listing.lines.lower_bound(number - lines_of_context);
            return next != listing.lines.end() && next->first <= number + lines_of_context;
        };
        const std::vector<std::string_view> texts = split(listing.text, '\n');
        std::vector<Fields> stretches;
        for (int number = 1; number <= std::ssize(texts);) {
            const int first = number;
            const bool is_near = is_near_a_count(first);
            std::vector<Fields> lines;
            for (; number <= std::ssize(texts) && is_near_a_count(number) == is_near; ++number) {
                lines.push_back(line({&listing, number}, texts[number - 1]));
            }
            const bool is_open = is_near || number - first < shortest_fold;
            stretches.push_back(
                {{"folded", is_open ? "" : fmt::format("lines {} to {}", first, number - 1)},
                 {"lines", std::move(lines)}});
        }
        return stretches;
    }

    const Profile& profile_;
    sim::Costs total_;
    sim::Costs listed_;
    std::uint64_t most_sectors_ = 0;
    std::vector<Place> worst_;
};

}  // namespace

Markup traffic_html(const Profile& profile) {
    return render(
        embedded::traffic_html,
        {{"case", profile.name},
         {"kernels", html_table(kernel_table(profile))},
         {"copies", copies_of(profile.own)},
         {"source", profile.listings.empty() ? Markup() : AnnotatedSource(profile).html()}});
}

}  // namespace strand::cuda
