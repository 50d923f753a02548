#include "grader/apps/estimate/work.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "grader/sim/results.hpp"
#include "grader/support/text.hpp"

namespace strand::estimate {
namespace {

constexpr std::size_t most_parts = 400;

void read_field(std::string_view field, Part& part) {
    const std::string_view key = field.substr(0, field.find('='));
    const std::string_view value = field.substr(std::min(key.size() + 1, field.size()));
    if (key.starts_with('@')) {
        const auto* spot = std::ranges::find(sim::spot_names, key.substr(1));
        if (spot != sim::spot_names.end()) {
            part.places[spot - sim::spot_names.begin()] = printable(value);
        }
    } else if (const auto* count = std::ranges::find(sim::all_counts, key, &sim::Count::key);
               count != sim::all_counts.end()) {
        const double number = parse_number<double>(value).value_or(0);
        part.counts.*count->member = std::isfinite(number) && number > 0 ? number : 0;
    }
}

}  // namespace

const std::string& Part::place_of(Spot spot) const {
    const std::string& own = places[static_cast<std::size_t>(spot)];
    return own.empty() ? places[0] : own;
}

std::string Part::title() const {
    static const std::map<std::string, std::string> chores = {
        {"upload", "copies to the device"},
        {"download", "copies to the host"},
        {"pinned-copy", "copies of pinned memory"},
        {"device-copy", "copies on the device"},
        {"fill", "memsets"},
        {"allocation", "cudaMalloc and cudaFree"},
        {"wait", "waits for the device"},
        {"host", "code on the host"}};
    constexpr std::size_t longest_with_arguments = 32;
    const std::string text = chores.contains(kind) ? chores.at(kind) : sim::short_name(name);
    return text.size() > longest_with_arguments ? text.substr(0, text.find('<')) : text;
}

const Part* Work::find(const Part& same) const {
    const auto found = std::ranges::find_if(parts, [&](const Part& part) {
        return part.identity == same.identity && part.kind == same.kind && part.name == same.name;
    });
    return found == parts.end() ? nullptr : &*found;
}

Work read_work(std::string_view text) {
    Work work;
    for (const std::string_view line : split(text, '\n')) {
        const std::vector<std::string_view> fields = split(line, '\t');
        const std::string_view type = fields.empty() ? "" : fields[0];
        if (type == "part" && work.parts.size() == most_parts) {
            work.failure = fmt::format("it has over {} different kernels and calls", most_parts);
        } else if (type == "part" && fields.size() >= 4) {
            Part part = {printable(fields[1]), printable(fields[2]), printable(fields[3])};
            std::for_each(fields.begin() + 4, fields.end(),
                          [&](std::string_view field) { read_field(field, part); });
            work.parts.push_back(std::move(part));
        } else if (type == "interval" && fields.size() == 3) {
            work.events += parse_number<double>(fields[1]).value_or(0);
            if (fields[2] != "0" && work.doubts.empty()) {
                work.doubts.emplace_back("work in several streams counts as if none overlapped");
            }
        } else if (type == "overrun") {
            work.failure = "even a small sample is too much work for the simulator";
        } else if (type == "doubt" && fields.size() == 2) {
            work.doubts.push_back(printable(fields[1]));
        } else if (type == "failure" && fields.size() == 2) {
            work.failure = printable(fields[1]);
        }
    }
    return work;
}

std::string to_text(const Work& work) {
    std::string text = work.failure.empty() ? "" : "failure\t" + work.failure + "\n";
    for (const std::string& doubt : work.doubts) {
        text += "doubt\t" + doubt + "\n";
    }
    for (const Part& part : work.parts) {
        text += fmt::format("part\t{}\t{}\t0", part.kind, part.name);
        for (const sim::Count& count : sim::all_counts) {
            const double value = part.counts.*count.member;
            text += value > 0 ? fmt::format("\t{}={:.4g}", count.key, value) : "";
        }
        text += '\n';
    }
    return text;
}

void find_lines(const std::vector<Work*>& works, const Symbolizer& symbolizer) {
    std::vector<std::string*> places;
    std::vector<std::vector<std::uint64_t>> stacks;
    for (Work* work : works) {
        for (Part& part : work->parts) {
            for (std::string& place : part.places) {
                places.push_back(&place);
                stacks.emplace_back();
                for (const std::string_view frame : split(place, ' ')) {
                    stacks.back().push_back(parse_number<std::uint64_t>(frame).value_or(0));
                }
            }
        }
    }
    const std::vector<SourceLine> lines = sim::own_lines(stacks, symbolizer);
    for (std::size_t i = 0; i < places.size(); ++i) {
        const std::string file = std::filesystem::path(lines[i].file).filename();
        *places[i] = lines[i].line == 0 ? "" : fmt::format("{}:{}", file, lines[i].line);
    }
}

Work anonymous(Work work) {
    int kernels = 0;
    for (Part& part : work.parts) {
        part.places = {};
        if (part.kind == "kernel" && !part.name.starts_with("thrust::")) {
            part.name = fmt::format("kernel {}", ++kernels);
        }
    }
    return work;
}

}  // namespace strand::estimate
