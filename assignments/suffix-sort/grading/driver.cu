// Puts a case's input on the device, calls one function of the solution, and sends back its output.
#include "grader/harness/driver.hpp"

#include "api.hpp"
#include "grader/harness/timed_copies.cuh"
#include "messages.hpp"

namespace strand::suffix_sort {
namespace {

/// With the text and the suffix array, this keeps a solution within 32 bytes a letter.
constexpr std::size_t reserve_bytes_per_letter = 26;
/// Unless it is timed, a shorter text gets no reserve. Each temporary array is then an allocation
/// of its own, whose bounds and initialisation the simulator can check.
constexpr std::size_t shortest_text_with_reserve = 40'000;

template <class T>
DeviceBuffer<T> poisoned(std::size_t size) {
    DeviceBuffer<T> buffer(size);
    poison(buffer.span());
    return buffer;
}

template <class T>
DeviceBuffer<T> upload(const std::vector<T>& host, Context& context) {
    DeviceBuffer<T> device(host.size());
    upload_apart(context, {{device, host}});
    return device;
}

template <class T>
std::vector<T> download(const DeviceBuffer<T>& device, Context& context) {
    std::vector<T> host(device.size());
    download_apart(context, {{host, device}});
    return host;
}

Output run_pairs(const Input& input, Context& context) {
    const auto text = upload(input.text, context);
    auto answers = poisoned<std::uint8_t>(text.size() * text.size());
    context.measure([&] { compare_all_pairs(text.span(), answers.span()); });
    return {.answers = download(answers, context)};
}

Output run_keys(const Input& input, Context& context) {
    const auto ranks = upload(input.ranks, context);
    auto keys = poisoned<Key>(ranks.size());
    context.measure([&] { make_pair_keys(ranks.span(), input.prefix_length, keys.span()); });
    return {.keys = download(keys, context)};
}

Output run_ranks(const Input& input, Scratch& scratch, Context& context) {
    const auto keys = upload(input.keys, context);
    const auto suffixes = upload(input.suffixes, context);
    auto ranks = poisoned<Rank>(keys.size());
    Rank distinct = 0;
    context.measure(
        [&] { distinct = assign_ranks(keys.span(), suffixes.span(), ranks.span(), scratch); });
    return {.ranks = download(ranks, context), .distinct_keys = distinct};
}

Output run_sort(decltype(build_suffix_array)& sort, const Input& input, Scratch& scratch,
                Context& context) {
    const auto text = upload(input.text, context);
    auto suffixes = poisoned<Position>(text.size());
    context.measure([&] { sort(text.span(), suffixes.span(), scratch); });
    return {.suffixes = download(suffixes, context)};
}

Output run_case(Input& input, Context& context) {
    const std::size_t size = input.text.size();
    const bool has_reserve = size >= shortest_text_with_reserve || context.timed();
    auto reserve = poisoned<char>(has_reserve ? size * reserve_bytes_per_letter : 0);
    Scratch scratch(reserve.span());
    switch (input.task) {
        case Task::pairs:
            return run_pairs(input, context);
        case Task::comparison:
            return run_sort(sort_by_comparison, input, scratch, context);
        case Task::keys:
            return run_keys(input, context);
        case Task::ranks:
            return run_ranks(input, scratch, context);
        case Task::doubling:
            return run_sort(sort_by_doubling, input, scratch, context);
        case Task::fastest:
            break;
    }
    return run_sort(build_suffix_array, input, scratch, context);
}

}  // namespace
}  // namespace strand::suffix_sort

int main() {
    return strand::serve(strand::suffix_sort::run_case);
}
