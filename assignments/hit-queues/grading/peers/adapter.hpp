/// \file
/// What the adapters of aligners share: all but the call of the library.
#pragma once

#include <algorithm>
#include <string_view>

#include "alignment.hpp"
#include "datasets/sequences.hpp"
#include "grader/harness/peer.hpp"

namespace strand::aligner {

inline Scheme peers_scheme() {
    return peer::variable("STRAND_SET_SCHEME") == "edit" ? Scheme::edit : Scheme::affine;
}

/// Answers with `score(string, window)` for every hit. N matches nothing, not even another N, so in
/// the strings it is spelt X.
template <class Score>
void score_exported_hits(Score score) {
    const auto read = [](const char* variable) {
        return datasets::read_sequences(peer::variable(variable),
                                        {.alphabet = datasets::Alphabet::letters})
            .sequences;
    };
    const auto as_text = [](std::span<const std::uint8_t> letters) {
        return std::string_view(reinterpret_cast<const char*>(letters.data()), letters.size());
    };
    datasets::Sequences strings = read("STRAND_INPUT");
    const datasets::Sequences windows = read("STRAND_INPUT_2");
    std::ranges::replace(strings.letters, 'N', 'X');

    std::vector<int> scores(strings.size());
    peer::measure([&] {
        for (std::size_t hit = 0; hit < scores.size(); ++hit) {
            scores[hit] = score(as_text(strings[hit]), as_text(windows[hit]));
        }
    });
    peer::answer_with_lines(scores);
}

}  // namespace strand::aligner
