// Builds the suffix array with libdivsufsort: induced sorting, on the processor.
#include <divsufsort.h>

#include "datasets/sequences.hpp"
#include "grader/harness/peer.hpp"

namespace strand {
namespace {

void sort_with_divsufsort() {
    const datasets::Letters text =
        datasets::read_sequences(
            peer::variable("STRAND_INPUT"),
            {.alphabet = datasets::Alphabet::letters, .max_letters = INT32_MAX})
            .sequences.letters;
    std::vector<saidx_t> suffixes(text.size());
    peer::measure([&] {
        if (!text.empty() &&
            divsufsort(text.data(), suffixes.data(), static_cast<saidx_t>(text.size())) != 0) {
            throw MachineError("divsufsort() failed");
        }
    });
    peer::answer_with_lines(suffixes);
}

}  // namespace
}  // namespace strand

int main() {
    return strand::peer::serve(strand::sort_with_divsufsort);
}
