#include "grader/harness/spot_check.hpp"

#include <algorithm>
#include <random>
#include <set>
#include <utility>

namespace strand {
namespace {

std::vector<std::size_t> draw_sample(std::size_t count, std::size_t size) {
    if (count == 0) {
        return {};
    }
    std::mt19937_64 random(std::random_device{}());
    std::uniform_int_distribution<std::size_t> any(0, count - 1);
    std::set<std::size_t> drawn = {0, count - 1};
    while (drawn.size() < std::min(size, count)) {
        drawn.insert(any(random));
    }
    return {drawn.begin(), drawn.end()};
}

}  // namespace

std::optional<std::string> SpotCheck::check(std::uint64_t input, std::vector<std::uint64_t> parts,
                                            std::size_t sample, const Solver& solve) {
    std::vector<std::size_t> doubtful;
    if (input_ != input || accepted_.size() != parts.size()) {
        doubtful = draw_sample(parts.size(), sample);
    } else {
        for (std::size_t part = 0; part < parts.size(); ++part) {
            if (parts[part] != accepted_[part]) {
                doubtful.push_back(part);
            }
        }
    }
    for (std::size_t first = 0; first < doubtful.size(); first += sample) {
        const std::size_t count = std::min(sample, doubtful.size() - first);
        if (std::optional<std::string> fault = solve(std::span(doubtful).subspan(first, count))) {
            return fault;
        }
    }
    input_ = input;
    accepted_ = std::move(parts);
    return std::nullopt;
}

}  // namespace strand
