#include "grader/support/symbolizer.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace strand {
namespace {

/// Keeps the command line short and addr2line's answer within what a Process retains.
constexpr std::size_t addresses_per_call = 512;

/// addr2line prints each address, then a function's name and "file:line" for each frame.
void append_frames(std::string_view output, std::vector<std::vector<SourceLine>>& frames) {
    const auto lines = split(output, '\n');
    const std::size_t earlier = frames.size();
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (lines[i].starts_with("0x")) {
            frames.emplace_back();
        } else if (frames.size() > earlier && i + 1 < lines.size() &&
                   !lines[i].starts_with("addr2line:")) {
            const std::string_view function = lines[i++];
            const std::string_view place = lines[i].substr(0, lines[i].find(" (discriminator"));
            const std::size_t colon = place.rfind(':');
            if (const int line = parse_number<int>(place.substr(colon + 1)).value_or(0); line > 0) {
                frames.back().push_back(
                    {std::string(function), std::string(place.substr(0, colon)), line});
            }
        }
    }
}

}  // namespace

std::vector<std::vector<SourceLine>> Symbolizer::locate(
    std::span<const std::uint64_t> addresses) const {
    std::vector<std::vector<SourceLine>> frames;
    while (frames.size() < addresses.size()) {
        const auto batch = addresses.subspan(
            frames.size(), std::min(addresses_per_call, addresses.size() - frames.size()));
        Command command{{"addr2line", "--addresses", "--functions", "--inlines", "--demangle",
                         "--exe", executable_.string()}};
        for (const std::uint64_t address : batch) {
            command.arguments.push_back(fmt::format("{:#x}", address));
        }
        const std::size_t expected = frames.size() + batch.size();
        append_frames(runner_(command).output, frames);
        frames.resize(expected);
    }
    return frames;
}

}  // namespace strand
