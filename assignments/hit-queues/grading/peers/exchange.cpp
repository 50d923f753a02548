#include "exchange.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "../serial.hpp"
#include "datasets/sequences.hpp"
#include "grader/support/text.hpp"

namespace strand::aligner {
namespace {

/// One core takes a tenth of a second for these, and would take a minute for a GPU's share.
std::span<const Hit> exported_hits(const Input& input) {
    constexpr std::size_t most = 8192;
    return std::span(input.hits.items).first(std::min(most, input.hits.items.size()));
}

Interval band_window(const Input& input, const Hit& hit) {
    const Interval record = serial::record_at(input.genome, hit.location);
    const auto cut = [&](std::int64_t position) {
        return static_cast<std::uint32_t>(
            std::clamp<std::int64_t>(position, record.begin, record.end));
    };
    const std::int64_t length = std::ssize(input.reads[hit.string_id / 2]);
    return {cut(hit.diagonal() - band_radius), cut(hit.diagonal() + length + band_radius)};
}

int score_in_window(const Input& input, const Hit& hit) {
    const Interval window = band_window(input, hit);
    return serial::best_two(serial::scores_by_sink(input.string(hit.string_id), input.genome.items,
                                                   window,
                                                   std::int64_t{window.begin} - max_read_length,
                                                   window.end, costs_of(input.options.scheme)))
        .best.score;
}

void append_record(std::string& fasta, std::size_t number, Bases bases) {
    const datasets::Letters letters = datasets::codes_to_characters(std::move(bases));
    fasta += fmt::format(">{}\n{}\n", number, std::string(letters.begin(), letters.end()));
}

}  // namespace

Export export_hits(const Input& input, const fs::path& folder) {
    std::string strings;
    std::string windows;
    double cells = 0;
    std::size_t number = 0;
    for (const Hit& hit : exported_hits(input)) {
        const auto [begin, end] = band_window(input, hit);
        const auto genome = input.genome.items.begin();
        append_record(strings, number, input.string(hit.string_id));
        append_record(windows, number++, {genome + begin, genome + end});
        cells += band_width * input.reads[hit.string_id / 2].size();
    }
    const std::vector<std::string> files = {folder / "strings.fa", folder / "windows.fa"};
    write_file(files[0], strings);
    write_file(files[1], windows);
    Settings settings;
    settings.values["scheme"] = input.options.scheme == Scheme::edit ? "edit" : "affine";
    return {files, settings, Workload{cells, "cells"}};
}

Complaint compare_peers_scores(const Input& input, const std::string& answer) {
    const std::span<const Hit> hits = exported_hits(input);
    const std::string text = read_file(answer);
    const std::vector<std::string_view> lines = split(trim(text), '\n');
    if (lines.size() != hits.size()) {
        return fmt::format("Expected {}, one a hit, but got {}.", counted(hits.size(), "line"),
                           with_commas(lines.size()));
    }
    for (std::size_t line = 0; line < lines.size(); ++line) {
        const std::optional<int> score = parse_number<int>(trim(lines[line]));
        const int banded = serial::score_hit(input, hits[line]).score;
        if (score != banded && score != score_in_window(input, hits[line])) {
            return fmt::format("Line {}: expected {} in the band or {} in the window, got '{}'.",
                               with_commas(line + 1), banded, score_in_window(input, hits[line]),
                               excerpt(lines[line], 30));
        }
    }
    return std::nullopt;
}

}  // namespace strand::aligner
