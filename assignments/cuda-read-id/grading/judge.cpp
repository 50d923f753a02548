// What cuda-read-id adds to the shared judge: three stages, and the rules about where work is done.
#include <fmt/format.h>

#include <algorithm>

#include "grader/support/text.hpp"
#include "grader/technologies/cuda/counters.hpp"
#include "minimizers/grading/inputs.hpp"
#include "minimizers/grading/judging.hpp"

namespace strand::minimizers {
namespace {

constexpr const char* host_to_host = "host-to-host";

/// What the driver fills an output with.
constexpr std::uint64_t unwritten = 0xA5A5A5A5;

std::string never_written(std::size_t base) {
    return fmt::format(
        "The entry of base {} was never written. Does the grid cover every base, "
        "and does every thread in range write?",
        base);
}

Finding check_upload(const Input& input, const Output& output) {
    const auto& [values, offsets] = input.reads;
    Finding fault =
        compare_columns("values", {values.begin(), values.end()}, output.column("values"));
    if (!fault) {
        fault =
            compare_columns("offsets", {offsets.begin(), offsets.end()}, output.column("offsets"));
    }
    return fault ? "On the device, " + *fault +
                       " A buffer's size counts elements; cudaMemcpy counts bytes."
                 : fault;
}

/// The column called `name`, with one entry for each base whatever the solution did.
Column per_base(const Input& input, const Output& output, const std::string& name) {
    Column column = output.column(name);
    column.resize(input.reads.values.size(), unwritten);
    return column;
}

Finding check_locations(const Input& input, const Output& output) {
    const Column reads = per_base(input, output, "read");
    const Column positions = per_base(input, output, "position");
    const Array<offset_t>& offsets = input.reads.offsets;
    for (std::size_t read = 0; read < input.reads.size(); ++read) {
        for (offset_t base = offsets[read]; base < offsets[read + 1]; ++base) {
            const offset_t position = base - offsets[read];
            if (reads[base] == unwritten) {
                return never_written(base);
            }
            if (reads[base] != read || positions[base] != position) {
                return fmt::format(
                    "Base {}: expected read {}, position {}, but got read {}, position {}.{}", base,
                    read, position, reads[base], positions[base],
                    position == 0 ? " It is a read's first base: the search must find the last "
                                    "offset that is at most the base's index, past any empty reads."
                                  : "");
            }
        }
    }
    return std::nullopt;
}

std::string explain_flag(const Input& input, std::size_t read, std::size_t position) {
    const auto [k, modulus] = input.parameters;
    const std::span<const base_t> rest = input.reads[read].subspan(position);
    if (rest.size() < k) {
        return fmt::format("No k-mer starts there: k is {}, and the read has {} left.", k,
                           counted(rest.size(), "base"));
    }
    const kmer_t kmer = kmer_at(rest.data(), k);
    return fmt::format("The k-mer is {} = {}, and {} % {} is {}.{}", spell(rest.first(k)), kmer,
                       kmer, modulus, kmer % modulus,
                       rest.size() == k ? " It is the read's last k-mer." : "");
}

Finding check_flags(const Input& input, const Output& output) {
    const Column flags = per_base(input, output, "flags");
    const auto [k, modulus] = input.parameters;
    for (std::size_t read = 0; read < input.reads.size(); ++read) {
        const std::span<const base_t> bases = input.reads[read];
        for (std::size_t position = 0; position < bases.size(); ++position) {
            const offset_t base = input.reads.offsets[read] + position;
            const bool wanted = position + k <= bases.size() &&
                                is_universal_minimizer(kmer_at(&bases[position], k), modulus);
            if (flags[base] == unwritten) {
                return never_written(base);
            }
            if (flags[base] != (wanted ? 1 : 0)) {
                return fmt::format(
                    "Read {}, position {} (base {}): expected the flag {:d}, but got {}. {}", read,
                    position, base, wanted, flags[base], explain_flag(input, read, position));
            }
        }
    }
    return std::nullopt;
}

Finding check_rules(const Input& input, const Counters& counters) {
    constexpr std::uint64_t least_bases = 10'000;
    constexpr std::uint64_t warp_size = 32;
    const std::uint64_t bases = total_bases(input);
    const bool is_about_copies =
        input.task == "upload" || input.task == "download" || input.task == host_to_host;
    if (is_about_copies || bases < least_bases || !counters.has(cuda_counter::launches)) {
        return std::nullopt;
    }
    const auto count = [&](Counter which) {
        return static_cast<std::uint64_t>(counters.sum(which));
    };
    if (8 * count(cuda_counter::bytes_to_host) > bases ||
        8 * count(cuda_counter::bytes_to_device) > bases) {
        return fmt::format(
            "Rule 1 is \"the work stays on the device\", but for {} the solution copied {} to the "
            "host and {} back. A few counts may travel; reads, flags and lists may not.",
            counted(bases, "base"), counted(count(cuda_counter::bytes_to_host), "byte"),
            with_commas(count(cuda_counter::bytes_to_device)));
    }
    if (count(cuda_counter::largest_launch) < warp_size) {
        return fmt::format(
            "Rule 2 is \"share the bases among at least a warp of threads\", but for {} the "
            "largest launch had {}.",
            counted(bases, "base"), counted(count(cuda_counter::largest_launch), "thread"));
    }
    return std::nullopt;
}

}  // namespace
}  // namespace strand::minimizers

int main() {
    using namespace strand::minimizers;
    return serve_judge(
        {.stages = {{"upload", check_upload}, {"locate", check_locations}, {"mark", check_flags}},
         .check_rules = check_rules,
         .optional_task = host_to_host});
}
