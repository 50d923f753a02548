// Adds to streaks: each m-mer is hashed once, and a k-mer takes over the minimizer of the one
// before it. Only when that has slid out are all its m-mers looked at.
#include "common_stages.hpp"
#include "steps.hpp"

namespace strand {
namespace {

class SlidingMinimizers {
public:
    SlidingMinimizers(Reads batch, int k)
        : hashes_(batch.size()), width_(k - minimizer_length(k) + 1) {
        for_each_kmer(batch, minimizer_length(k),
                      [&](kmer_t mmer, std::size_t start) { hashes_[start] = mix(mmer); });
    }

    std::uint64_t operator()(kmer_t /*kmer*/, std::size_t start) {
        const std::uint64_t* const first = &hashes_[start];
        const std::uint64_t* const last = first + width_ - 1;
        if (least_ == nullptr || least_ < first) {
            least_ = std::min_element(first, last + 1);
        } else if (*last < *least_) {
            least_ = last;
        }
        return *least_;
    }

private:
    std::vector<std::uint64_t> hashes_;  // Of the m-mer that starts at each base.
    int width_;
    const std::uint64_t* least_ = nullptr;
};

}  // namespace

Counts count_shared(Reads reads, int k, std::size_t most_distinct) {
    return count_in_parts(reads, k, most_distinct, add_streaks);
}

void count_in_rounds(Stream& stream, int k, MPI_Comm comm) {
    count_runs<SlidingMinimizers>(stream, k, comm);
}

}  // namespace strand
