#include "grader/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace strand {

std::string_view trim(std::string_view text) {
    constexpr std::string_view space = " \t\r\n\v\f";
    text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
    return text.substr(0, text.find_last_not_of(space) + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    while (!text.empty()) {
        pieces.push_back(text.substr(0, text.find(separator)));
        text.remove_prefix(std::min(pieces.back().size() + 1, text.size()));
    }
    return pieces;
}

std::string indent(std::string_view text, std::string_view prefix) {
    std::string result;
    for (const std::string_view line : split(text, '\n')) {
        result.append(line.empty() ? "" : prefix).append(line).push_back('\n');
    }
    return result;
}

std::string printable(std::string_view bytes) {
    const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
    std::string result;
    for (auto next = bytes.begin(); next != bytes.end();) {
        if (is_ascii(*next)) {
            const char byte = *next++;
            const bool is_plain = (byte >= ' ' && byte <= '~') || byte == '\n' || byte == '\t';
            result += is_plain ? std::string(1, byte) : fmt::format("\\x{:02x}", int{byte});
        } else {
            // fmt knows which of these bytes are UTF-8, and which characters can be seen.
            const auto end = std::find_if(next, bytes.end(), is_ascii);
            const std::string quoted = fmt::format("{:?}", std::string_view(next, end));
            result.append(quoted, 1, quoted.size() - 2);
            next = end;
        }
    }
    return result;
}

std::string with_commas(std::uint64_t number) {
    return number < 1000 ? std::to_string(number)
                         : fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string counted(std::uint64_t number, std::string_view noun) {
    return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

std::string format_seconds(double seconds) {
    if (seconds < 0.9995e-3) {
        return fmt::format("{:.3g} us", seconds * 1e6);
    }
    if (seconds < 0.9995) {
        return fmt::format("{:.3g} ms", seconds * 1e3);
    }
    return seconds < 100 ? fmt::format("{:.3g} s", seconds) : fmt::format("{:.0f} s", seconds);
}

void HeadAndTail::append(std::string_view bytes) {
    total_ += bytes.size();
    const std::string_view for_head = bytes.substr(0, bytes_each_ - head_.size());
    head_ += for_head;
    tail_ += bytes.substr(for_head.size());
    if (tail_.size() > 2 * bytes_each_) {  // Trimming late keeps appends cheap.
        tail_.erase(0, tail_.size() - bytes_each_);
    }
}

std::string HeadAndTail::text() const {
    const std::size_t kept = std::min(tail_.size(), bytes_each_);
    const std::size_t left_out = total_ - head_.size() - kept;
    const std::string gap =
        left_out == 0 ? "" : fmt::format("\n[... {} left out ...]\n", counted(left_out, "byte"));
    return head_ + gap + tail_.substr(tail_.size() - kept);
}

std::string excerpt(std::string_view bytes, std::size_t bytes_each) {
    HeadAndTail kept(bytes_each);
    kept.append(bytes);
    return printable(kept.text());
}

}  // namespace strand
