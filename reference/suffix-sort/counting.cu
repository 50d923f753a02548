// Doubling that sorts small groups by counting.
//
// After a first sort by 24 bases, the ties left in a genome are the few copies of each
// repeat. A global radix sort would carry them through memory eight times a round, only to move
// each a few rows. Here every suffix of a small group counts the smaller keys beside it instead,
// which gives its row, its new group and its new rank at once. What remains of a round is one
// random read for each tied suffix. Only large groups still go through a radix sort.
#include "first_sort.cuh"
#include "split_groups.cuh"
#include "untimed_stages.cuh"

namespace strand::suffix_sort {

void build_suffix_array(Text text, DeviceSpan<Position> suffixes, Scratch& scratch) {
    Groups groups(scratch, text.size);
    const Position length = sort_by_first_letters(text, suffixes, groups, scratch);
    if (groups.worst_ties() != no_ties) {
        const ScratchArray<Rank> ranks(scratch, text.size);
        split_all_groups(suffixes, ranks.span(), groups, length, scratch);
    }
}

}  // namespace strand::suffix_sort
