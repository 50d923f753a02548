// Deals the reads out, calls the function of api.hpp that a case names, and collects the counts.
// The driver's own messages use PMPI_ calls, which are not counted as the solution's.
#include "grader/harness/driver.hpp"
#include "api.hpp"
#include "grader/harness/memory_limit.hpp"
#include "messages.hpp"

namespace strand {
namespace {

constexpr int root = 0;

/// No receive of the solution's can match a message on this.
MPI_Comm own_communicator() {
    static const MPI_Comm only = [] {
        MPI_Comm copy = MPI_COMM_NULL;
        PMPI_Comm_dup(MPI_COMM_WORLD, &copy);
        return copy;
    }();
    return only;
}

/// MPI counts in `int`, so a long array goes in several messages.
constexpr std::size_t message_length = 1 << 26;

template <class T>
void send(std::span<const T> all, int to) {
    const std::uint64_t size = all.size();
    PMPI_Send(&size, 1, MPI_UINT64_T, to, 0, own_communicator());
    for (std::size_t done = 0; done < size; done += message_length) {
        PMPI_Send(&all[done], std::min(message_length, size - done) * sizeof(T), MPI_BYTE, to, 0,
                  own_communicator());
    }
}

template <class T>
void receive_at_end(std::vector<T>& all, int from) {
    std::uint64_t size = 0;
    PMPI_Recv(&size, 1, MPI_UINT64_T, from, 0, own_communicator(), MPI_STATUS_IGNORE);
    all.resize(all.size() + size);
    for (std::size_t done = all.size() - size; done < all.size(); done += message_length) {
        PMPI_Recv(&all[done], std::min(message_length, all.size() - done) * sizeof(T), MPI_BYTE,
                  from, 0, own_communicator(), MPI_STATUS_IGNORE);
    }
}

/// Empty if it is too short for a k-mer, so that cases can have empty shares and batches.
Reads trimmed(Reads reads, int k) {
    return std::ssize(reads) < k ? Reads() : reads;
}

/// This rank's end of a case: its share of the reads, and the counts that it has delivered.
class RankStream final : public Stream {
public:
    RankStream(Input& input, Context& context) : input_(input), context_(context), tally_(deal()) {}

    [[nodiscard]] Reads share() const { return trimmed(share_, input_.job.k); }
    [[nodiscard]] bool has_more() const { return round_ < rounds_ || !input_.job.is_last; }

    std::optional<Reads> next() override {
        if (!has_more()) {
            return std::nullopt;
        }
        if (round_ == rounds_) {
            if (context_.rank() == root) {
                context_.fetch_next_piece();
            }
            deal();
        }
        const int k = input_.job.k;
        const Reads batch = trimmed(part_of(share_, k, round_++, rounds_), k);
        if (rounds_ == 1) {
            return batch;
        }
        // The batch before is freed, so that a solution which still uses it is found out.
        return batch_ = std::vector(batch.begin(), batch.end());
    }

    void deliver(std::span<const KmerCount> counts) override { tally_.add(counts); }

    /// All ranks' counts, on the root.
    Output collect() {
        Output all = tally_.finish();
        if (context_.rank() != root) {
            send<KmerCount>(all.counts, root);
            send<Bar>(all.spectrum, root);
            send<Share>(all.shares, root);
            return {};
        }
        for (int rank = 1; rank < size_of(MPI_COMM_WORLD); ++rank) {
            const auto sorted = std::ssize(all.counts);
            receive_at_end(all.counts, rank);
            std::ranges::inplace_merge(all.counts, all.counts.begin() + sorted, {},
                                       &KmerCount::kmer);
            receive_at_end(all.spectrum, rank);
            receive_at_end(all.shares, rank);
        }
        Tally bars(input_.job);
        std::ranges::for_each(all.spectrum, [&](Bar bar) { bars.add_bar(bar); });
        all.spectrum = bars.finish().spectrum;
        return all;
    }

private:
    /// Gives each rank the job and its share of the reads in hand.
    const Job& deal() {
        Job& job = input_.job;
        const int ranks = size_of(MPI_COMM_WORLD);
        const std::size_t longest = input_.reads.size() / ranks + job.k;
        rounds_ = longest / (job.batch_bases - job.k) + 1;
        round_ = 0;
        PMPI_Bcast(&job, sizeof job, MPI_BYTE, root, own_communicator());
        PMPI_Bcast(&rounds_, 1, MPI_UINT64_T, root, own_communicator());
        if (context_.rank() == root) {
            for (int rank = 1; rank < ranks; ++rank) {
                send(part_of(input_.reads, job.k, rank, ranks), rank);
            }
            share_ = part_of(input_.reads, job.k, root, ranks);
        } else {
            input_.reads.clear();
            receive_at_end(input_.reads, root);
            share_ = input_.reads;
        }
        return job;
    }

    Input& input_;
    Context& context_;
    Reads share_;
    std::vector<base_t> batch_;
    std::uint64_t round_ = 0;
    std::uint64_t rounds_ = 0;
    Tally tally_;
};

Counts listed(const std::vector<count_t>& counts, int k) {
    if (const std::size_t size = std::size_t{1} << 2 * k; counts.size() != size) {
        fail(Fault::wrong_answer, "count_small returned " + std::to_string(counts.size()) +
                                      " counts, but 4^k is " + std::to_string(size) + ".");
    }
    Counts list;
    for (kmer_t kmer = 0; kmer < counts.size(); ++kmer) {
        if (counts[kmer] > 0) {
            list.push_back({kmer, counts[kmer]});
        }
    }
    return list;
}

void count_within_limit(RankStream& stream, const Job& job) {
    const MemoryLimit limit(
        job.memory_bytes,
        job.is_users
            ? "The table of this input's distinct k-mers does not fit, unless the solution "
              "keeps more than that. The limit is for each rank: raise it with --set "
              "memory=MIB, or use more machines or fewer reads."
            : "That is rule 5: keep the table and a few batches' messages, and no more.");
    count_in_rounds(stream, job.k, MPI_COMM_WORLD);
    if (stream.has_more()) {
        fail(Fault::wrong_answer,
             "count_in_rounds returned before it had taken all batches. Go on until next() gives "
             "nothing: an empty batch is not the end.");
    }
}

Output run_case(Input& input, Context& context) {
    RankStream stream(input, context);
    const Job job = input.job;
    if (job.threads > 0) {
        omp_set_num_threads(job.threads);
    }
    if (context.timed()) {
        keep_freed_memory();
    }
    std::vector<count_t> small;
    Counts counts;
    Estimate estimate;
    context.measure([&] {
        if (job.task == Task::small) {
            small = count_small(input.reads, job.k);
        } else if (job.task == Task::shared) {
            counts = count_shared(input.reads, job.k, job.most_distinct);
        } else if (job.task == Task::estimate) {
            estimate = estimate_genome(input.spectrum);
        } else if (job.task == Task::ranks) {
            counts = count_across_ranks(stream.share(), job.k, MPI_COMM_WORLD);
        } else {
            count_within_limit(stream, job);
        }
    });
    stream.deliver(job.task == Task::small ? listed(small, job.k) : std::move(counts));
    Output output = stream.collect();
    const bool estimates_now = job.is_users && job.show == Show::estimate && context.rank() == root;
    output.estimate = estimates_now ? estimate_genome(output.spectrum) : estimate;
    return output;
}

}  // namespace
}  // namespace strand

int main() {
    return strand::serve(strand::run_case);
}
