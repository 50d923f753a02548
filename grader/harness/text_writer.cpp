#include "grader/harness/text_writer.hpp"

#include <vector>

namespace strand {

const std::uint32_t* TextWriter::table_of_digits() {
    static const std::vector<std::uint32_t> table = [] {
        std::vector<std::uint32_t> all(10'000);
        for (std::uint32_t number = 1; number < all.size(); ++number) {
            all[number] = all[number / 10] >> 8 | (number % 10) << 24;
        }
        return all;
    }();
    return table.data();
}

}  // namespace strand
