#include "timed_answers.hpp"

#include <fmt/format.h>

#include <string_view>

#include "explain.hpp"
#include "fresh_reads.hpp"
#include "serial.hpp"

namespace strand::aligner {
namespace {

/// An output, fragment by fragment.
class Fragments {
public:
    Fragments(const Input& input, const Output& output) : input_(input), output_(output) {
        for (std::uint32_t read = 0; read < input.laid_out_reads(); ++read) {
            const bool is_by_hit = input.task == Task::score_hits;
            starts_.push_back(starts_.back() +
                              (is_by_hit ? input.hits[input.original_of(read)].size() : 1));
        }
    }

    [[nodiscard]] std::vector<std::uint64_t> fingerprints() const {
        std::vector<std::uint64_t> all(input_.layout.size());
        for (std::size_t fragment = 0; fragment < all.size(); ++fragment) {
            all[fragment] =
                hash(part(output_.alignments, fragment)) ^ hash(part(output_.results, fragment));
        }
        return all;
    }

    /// The output that a case of only these fragments would have got.
    [[nodiscard]] Output only(std::span<const std::size_t> fragments) const {
        Output some;
        for (const std::size_t fragment : fragments) {
            std::ranges::copy(part(output_.alignments, fragment), back_inserter(some.alignments));
            std::ranges::copy(part(output_.results, fragment), back_inserter(some.results));
        }
        some.count = serial::count_aligned(input_, some.results);
        return some;
    }

private:
    template <class T>
    [[nodiscard]] std::span<const T> part(const std::vector<T>& all, std::size_t fragment) const {
        const std::uint32_t first = starts_[fragment * input_.reads_per_fragment()];
        const std::uint32_t end = starts_[(fragment + 1) * input_.reads_per_fragment()];
        return all.empty() ? std::span<const T>() : std::span(all).subspan(first, end - first);
    }

    template <class T>
    static std::uint64_t hash(std::span<const T> values) {
        return std::hash<std::string_view>()(
            {reinterpret_cast<const char*>(values.data()), values.size_bytes()});
    }

    const Input& input_;
    const Output& output_;
    std::vector<std::uint32_t> starts_ = {0};
};

}  // namespace

std::optional<std::string> compare_fresh_reads(const Input& input, const Output& output,
                                               SpotCheck& spot_check) {
    const Fragments fragments(input, output);
    const auto solve = [&](std::span<const std::size_t> chosen) {
        Input part = input;
        part.suffix_array.clear();  // The serial solution needs no rows.
        lay_out(part, chosen);
        return explain_difference(part, serial::solve_originals(part), fragments.only(chosen));
    };
    const std::uint64_t key =
        input.variation.seed ^ std::hash<std::string>()(describe_input(input));
    if (const auto fault =
            spot_check.check(key, fragments.fingerprints(), sample_size(input), solve)) {
        return fmt::format(
            "Of the {} reads, a few were solved and numbered anew. {} If small cases pass, look "
            "for a number that overflows, a race, or something kept from an earlier call.",
            input.laid_out_reads(), *fault);
    }
    if (const std::uint32_t count = serial::count_aligned(input, output.results);
        count != output.count) {
        return fmt::format("The count is {}, but {} of the results reach the threshold.",
                           output.count, count);
    }
    return std::nullopt;
}

}  // namespace strand::aligner
