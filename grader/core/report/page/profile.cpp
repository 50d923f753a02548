// The section about the simulator's counts, with the annotated source.
#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "grader/core/report/page/elements.hpp"
#include "grader/core/report/page/sections.hpp"
#include "grader/core/report/plots.hpp"
#include "grader/sim/results.hpp"
#include "grader/support/text.hpp"

namespace strand {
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

std::string copies_of(const DeviceCounts& counts) {
    return counted(counts.bytes_to_device, "byte") + " to the device and " +
           with_commas(counts.bytes_to_host) + " to the host";
}

std::string kernels_html(const Report& report, const Profile& profile) {
    Table table = {{"kernel", "launches", "load requests", "load sectors", "store requests",
                    "store sectors", "shared wavefronts", "bank conflicts"}};
    for (const sim::KernelCosts& kernel : profile.own.kernels) {
        table.push_back(sim::kernel_row(kernel.name, kernel));
    }
    if (profile.own.kernels.size() > 1) {
        table.push_back(sim::kernel_row("all kernels", sim::total_of(profile.own.kernels)));
    }
    std::string copies = "Copied: " + copies_of(profile.own) + ".";
    if (profile.reference) {
        table.push_back(sim::kernel_row(report.target + " (target)",
                                        sim::total_of(profile.reference->kernels)));
        copies += " The target: " + copies_of(*profile.reference) + ".";
    }
    return html_table(table) + html_paragraph(copies, "aside");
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
                    worst_.push_back({&listing, number, &costs});
                }
            }
        }
        std::ranges::sort(worst_, std::greater(), [](const Place& place) {
            return std::pair(place.costs->waste(), -place.number);
        });
        worst_.resize(std::min(worst_.size(), most_worst_lines));
    }

    [[nodiscard]] std::string html() const {
        if (profile_.listings.empty()) {
            return "";
        }
        std::string html = "<h3>Line by line</h3>\n" +
                           html_paragraph(
                               "Beside each line stand the sectors that it moved, how many times "
                               "more that is than the same bytes would take side by side, and its "
                               "bank conflicts if shared memory is used. Red lines waste the most, "
                               "so start there. Yellow ones are wasteful too, but count for less.",
                               "aside") +
                           worst_lines() + unlisted_share();
        for (const Listing& listing : profile_.listings) {
            html += html_element("div", heading(listing) + body(listing), "listing") + "\n";
        }
        return html;
    }

private:
    struct Place {
        const Listing* listing;
        int number;
        const sim::Costs* costs;
    };

    [[nodiscard]] bool uses_shared_memory() const { return listed_.wavefronts() > 0; }

    [[nodiscard]] double waste_share(const sim::Costs& costs) const {
        return quotient(costs.waste(), total_.sectors() + total_.wavefronts());
    }

    [[nodiscard]] std::string anchor_of(const Place& place) const {
        return escape_html(fmt::format("{}-{}-{}", profile_.name,
                                       place.listing - profile_.listings.data(), place.number));
    }

    [[nodiscard]] std::string worst_lines() const {
        std::string items;
        for (const Place& place : worst_) {
            items += fmt::format(
                "<li><a href=\"#{}\">{}:{}</a> wastes {:.0f}&nbsp;% of all traffic.</li>\n",
                anchor_of(place), escape_html(place.listing->file), place.number,
                100 * waste_share(*place.costs));
        }
        return items.empty() ? html_paragraph("None of these lines stands out as wasteful.")
                             : html_element("ol", items);
    }

    [[nodiscard]] std::string unlisted_share() const {
        const double percent = 100 * (1 - quotient(listed_.sectors(), total_.sectors()));
        return total_.sectors() == 0 || percent < 1
                   ? ""
                   : html_paragraph(
                         fmt::format("{:.0f} % of the sectors have no line here: code "
                                     "outside these files moved them, such as a library's.",
                                     percent));
    }

    [[nodiscard]] std::string heading(const Listing& listing) const {
        return fmt::format(R"(<div class="line head"><span class="place">line</span>)"
                           R"(<span class="sectors">sectors</span><span>over the ideal</span>)"
                           "{}<code>{}</code></div>\n",
                           uses_shared_memory() ? "<span>bank conflicts</span>" : "",
                           escape_html(listing.file));
    }

    [[nodiscard]] std::string counts(const sim::Costs& costs) const {
        const std::uint64_t sectors = costs.sectors();
        const std::uint64_t ideal =
            costs.global_loads.ideal_units + costs.global_stores.ideal_units;
        std::string html =
            sectors == 0 ? R"(<span class="sectors"></span><span></span>)"
                         : fmt::format(R"(<span class="sectors" style="--share:{:.0f}%">{}</span>)"
                                       R"(<span class="excess">{:.1f}×</span>)",
                                       100 * quotient(sectors, most_sectors_), with_commas(sectors),
                                       quotient(sectors, ideal));
        if (uses_shared_memory()) {
            html += costs.wavefronts() == 0
                        ? "<span></span>"
                        : html_element("span", with_commas(costs.bank_conflicts()), "conflicts");
        }
        return html;
    }

    [[nodiscard]] std::string line(const Listing& listing, int number,
                                   std::string_view text) const {
        const auto counted = listing.lines.find(number);
        const sim::Costs costs = counted == listing.lines.end() ? sim::Costs() : counted->second;
        text = text.substr(0, text.find_last_not_of(" \t\r") + 1);
        const std::string cells =
            html_element("span", std::to_string(number), "place") + counts(costs) +
            html_element("code", escape_html(text), trim(text).starts_with("//") ? "comment" : "");
        const std::string diagnosis = diagnosis_of(costs);
        for (const Place& place : worst_) {
            if (place.listing == &listing && place.number == number) {
                return fmt::format("<div class=\"line bad\" id=\"{}\">{}</div>{}\n",
                                   anchor_of(place), cells,
                                   html_element("div", diagnosis, "remark bad"));
            }
        }
        return diagnosis.empty() ? html_element("div", cells, "line") + "\n"
                                 : fmt::format("<div class=\"line open\" title=\"{}\">{}</div>\n",
                                               diagnosis, cells);
    }

    /// Stretches that are far from any counted line are folded.
    [[nodiscard]] std::string body(const Listing& listing) const {
        const auto is_near_a_count = [&](int number) {
            const auto next = listing.lines.lower_bound(number - lines_of_context);
            return next != listing.lines.end() && next->first <= number + lines_of_context;
        };
        const std::vector<std::string_view> lines = split(listing.text, '\n');
        std::string html;
        for (int number = 1; number <= std::ssize(lines);) {
            const int first = number;
            const bool is_near = is_near_a_count(first);
            std::string stretch;
            for (; number <= std::ssize(lines) && is_near_a_count(number) == is_near; ++number) {
                stretch += line(listing, number, lines[number - 1]);
            }
            html += is_near || number - first < shortest_fold
                        ? stretch
                        : html_folded(fmt::format("lines {} to {}", first, number - 1), stretch);
        }
        return html;
    }

    const Profile& profile_;
    sim::Costs total_;
    sim::Costs listed_;
    std::uint64_t most_sectors_ = 0;
    std::vector<Place> worst_;
};

}  // namespace

std::string profile_html(const Report& report, const Profile& profile) {
    if (profile.own.kernels.empty()) {
        return "";
    }
    return html_charts(
               draw(plot_requests(report, profile)) + draw(plot_sectors(report, profile)) +
                   draw(plot_bank_conflicts(report, profile)),
               "Counts from the simulator, not times on a GPU. A request is one load or store by "
               "one warp, and moves global memory in sectors of 32 bytes. Caches are ignored, so a "
               "sector that is read twice counts twice. Atomics are not counted, nor are the "
               "sorts, scans and reductions that Thrust and CUB launch.") +
           kernels_html(report, profile) + AnnotatedSource(profile).html();
}

}  // namespace strand
