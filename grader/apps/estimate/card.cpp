#include "grader/apps/estimate/card.hpp"

#include <array>
#include <map>

#include "grader/core/course/check_settings.hpp"
#include "grader/support/files.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/text.hpp"

namespace strand::estimate {
namespace {

constexpr int card_format = 1;
constexpr int fit_format = 1;

double cycles_of(const Card& card) {
    return card.processors * card.cycles_per_second;
}

#define STRAND_NEEDED(member)                                               \
    Figure {                                                                \
        #member, [](Card& card) -> double& { return card.member; }, nullptr \
    }
#define STRAND_GUESSED(member, rule)                                 \
    Figure {                                                         \
        #member, [](Card& card) -> double& { return card.member; },  \
            []([[maybe_unused]] const Card& card) { return (rule); } \
    }

constexpr std::array all_figures = {
    STRAND_NEEDED(processors),
    STRAND_NEEDED(cycles_per_second),
    STRAND_NEEDED(warps_per_processor),
    STRAND_NEEDED(blocks_per_processor),
    STRAND_NEEDED(shared_bytes),
    STRAND_NEEDED(l2_bytes),
    STRAND_NEEDED(dram_bytes_per_second),
    STRAND_NEEDED(upload_bytes_per_second),
    STRAND_NEEDED(download_bytes_per_second),
    STRAND_NEEDED(pinned_bytes_per_second),
    STRAND_NEEDED(launch_and_wait_seconds),
    STRAND_GUESSED(instructions_per_second, 2 * cycles_of(card)),
    STRAND_GUESSED(lines_per_second, cycles_of(card)),
    STRAND_GUESSED(l2_bytes_per_second, 22 * cycles_of(card)),
    STRAND_GUESSED(scattered_stores_per_second, cycles_of(card) / 4),
    STRAND_GUESSED(scattered_loads_per_second, card.dram_bytes_per_second / 96),
    STRAND_GUESSED(atomics_per_second, cycles_of(card) / 4),
    STRAND_GUESSED(contended_atomics_per_second, card.cycles_per_second / 2),
    STRAND_GUESSED(blocks_per_second, card.cycles_per_second),
    STRAND_GUESSED(instruction_seconds, 4 / card.cycles_per_second),
    STRAND_GUESSED(l1_seconds, 40 / card.cycles_per_second),
    STRAND_GUESSED(l2_seconds, 260 / card.cycles_per_second),
    STRAND_GUESSED(dram_seconds, 600 / card.cycles_per_second),
    STRAND_GUESSED(launch_seconds, card.launch_and_wait_seconds / 3),
    STRAND_GUESSED(small_allocation_seconds, 5 * card.launch_and_wait_seconds),
    STRAND_GUESSED(allocation_seconds, 30 * card.launch_and_wait_seconds),
    STRAND_GUESSED(allocation_bytes_per_second, card.dram_bytes_per_second / 4),
    STRAND_GUESSED(radix_sort.seconds, 4 * card.launch_seconds),
    STRAND_GUESSED(radix_sort.bytes_per_second, 0.6 * card.dram_bytes_per_second),
    STRAND_GUESSED(merge_sort.seconds, 3 * card.launch_seconds),
    STRAND_GUESSED(merge_sort.bytes_per_second, 0.6 * card.dram_bytes_per_second),
    STRAND_GUESSED(scan.seconds, 2 * card.launch_seconds),
    STRAND_GUESSED(scan.bytes_per_second, 0.7 * card.dram_bytes_per_second),
    STRAND_GUESSED(select.seconds, 4 * card.launch_seconds),
    STRAND_GUESSED(select.bytes_per_second, 0.6 * card.dram_bytes_per_second),
    STRAND_GUESSED(reduce.seconds, 3 * card.launch_seconds),
    STRAND_GUESSED(reduce.bytes_per_second, 0.9 * card.dram_bytes_per_second)};

#undef STRAND_GUESSED
#undef STRAND_NEEDED

}  // namespace

std::string Card::with_article() const {
    // Such names are spoken letter by letter.
    return (name.find_first_of("AEFHILMNORSX") == 0 ? "an " : "a ") + name;
}

std::span<const Figure> figures() {
    return all_figures;
}

Card load_card(const fs::path& file) {
    const TomlTable top(file);
    top.require_format(card_format);
    Card card;
    card.name = printable(top.text("name"));
    // A key with a dot is one of an inner table.
    std::map<std::string, std::vector<std::string>> known = {{"", {"format", "name"}}};
    for (const Figure& figure : all_figures) {
        const std::vector<std::string_view> path = split(figure.key, '.');
        const std::string key(path.back());
        const std::string group(path.size() > 1 ? path[0] : "");
        const TomlTable table = group.empty() ? top : top.table(group);
        figure.in(card) =
            table.has(key) || figure.guess == nullptr ? table.positive(key) : figure.guess(card);
        known[group].push_back(key);
        if (!group.empty() && known[group].size() == 1) {
            known[""].push_back(group);
        }
    }
    for (const auto& [group, keys] : known) {
        (group.empty() ? top : top.table(group)).allow_only(keys);
    }
    return card;
}

fs::path shipped_file(const std::string& name) {
    return runtime_directory() / "include/grader/apps/estimate/cards" / name;
}

Card card_of_course(const fs::path& course_root) {
    const TomlTable settings = read_check_settings(course_root).file.table("cuda");
    const std::string name = settings.text("card", "h100");
    const fs::path file =
        name.ends_with(".toml") ? course_root / name : shipped_file(name + ".toml");
    const bool leaves_course = name.starts_with('/') || mentions(name, "..");
    if (leaves_course || name == "fit" || !fs::is_regular_file(file)) {
        settings.refuse("card",
                        "must be \"h100\", \"h200\" or a .toml file of the course that `strand "
                        "card` has written");
    }
    return load_card(file);
}

Fit load_fit(const fs::path& file) {
    const TomlTable table(file);
    table.require_format(fit_format);
    Fit fit = {.spread = table.positive("spread")};
    for (const auto& [key, factor] : fitted_factors) {
        fit.*factor = table.positive(key);
    }
    return fit;
}

}  // namespace strand::estimate
