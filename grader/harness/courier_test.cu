// Runs in the simulator, which finds a half of a ferry that is used again too early.
#include "grader/harness/courier.cuh"

#include <cstdio>
#include <cstdlib>
#include <numeric>

void strand::fail(Fault /*fault*/, const std::string& message) {
    std::fprintf(stderr, "%s\n", message.c_str());
    std::exit(1);
}

namespace strand::harness {
namespace {

void expect_round_trip(Courier& courier, std::size_t count) {
    std::vector<int> numbers(count);
    std::iota(numbers.begin(), numbers.end(), static_cast<int>(count));
    const std::vector<char> letters = {'a', 'b', 'c'};
    std::vector<char> nothing;
    DeviceBuffer<int> device_numbers(count);
    DeviceBuffer<char> device_letters(letters.size());
    DeviceBuffer<char> device_nothing;
    courier.carry(
        {{{device_letters, letters}, {device_nothing, nothing}, {device_numbers, numbers}}},
        cudaMemcpyHostToDevice);

    std::vector<int> numbers_back(count);
    std::vector<char> letters_back(letters.size());
    courier.carry({{{numbers_back, device_numbers},
                    {nothing, device_nothing},
                    {letters_back, device_letters}}},
                  cudaMemcpyDeviceToHost);
    if (device_numbers.to_host() != numbers || numbers_back != numbers || letters_back != letters) {
        fail(Fault::wrong_answer, "A trip of " + std::to_string(count) + " numbers changed them.");
    }
}

}  // namespace
}  // namespace strand::harness

int main() {
    for (const std::size_t threads : {1, 4}) {
        strand::harness::Courier courier(threads, 64);
        for (const std::size_t count : {0, 1, 8, 32, 501}) {
            strand::harness::expect_round_trip(courier, count);
        }
    }
}
