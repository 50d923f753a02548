// `strand card`: measures this machine's GPU, and writes the file that describes it to the model.
#include <fmt/format.h>

#include <algorithm>

#include "grader/apps/bench/rows.hpp"
#include "grader/apps/estimate/card.hpp"
#include "grader/apps/estimate/errands.hpp"
#include "grader/support/parallel.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand::estimate {
namespace {

/// "H100" from "NVIDIA H100 80GB HBM3".
std::string short_name_of(std::string_view device) {
    std::string name;
    for (const std::string_view word : split(device, ' ')) {
        if (word.ends_with("GB")) {
            break;
        }
        name += word == "NVIDIA" ? "" : (name.empty() ? "" : " ") + std::string(word);
    }
    return name;
}

double value_of(std::string_view key, const std::vector<Limit>& readings) {
    // What `strand bench` measures too has the name that it has there.
    static const std::map<std::string_view, std::string_view> other_names = {
        {"dram_bytes_per_second", "device copy"},
        {"upload_bytes_per_second", "upload, pageable"},
        {"download_bytes_per_second", "download, pageable"},
        {"pinned_bytes_per_second", "upload, pinned"},
        {"launch_and_wait_seconds", "launch and wait"}};
    const std::string_view name = other_names.contains(key) ? other_names.at(key) : key;
    const auto reading = std::ranges::find(readings, name, &Limit::name);
    if (reading == readings.end() || reading->seconds <= 0 || reading->amount <= 0) {
        throw MachineError(fmt::format("the gauge has not measured {}. Try again.", key));
    }
    return key.ends_with("seconds") ? reading->seconds / reading->amount
                                    : reading->amount / reading->seconds;
}

}  // namespace

int measure_card(const Words& words) {
    OutputFile file(words.one("out"));
    Assignment needs;
    needs.course_root = words.one("course", ".");
    needs.use({"cuda"}, technologies());
    // With `backend`, it can be tried in the simulator.
    const Workshop workshop(needs, words.one("backend", "gpu"));
    const bool is_real = workshop.plan().backend == "gpu";
    const gauges::Order order = {std::uint64_t{1} << (is_real ? 28 : 16)};
    // They compile side by side, and take turns on the device.
    auto common =
        start_in_job([&] { return read_gauge(workshop, {"device.cu", {"cuda"}}, order); });
    std::vector<Limit> readings = read_gauge(workshop, {"card.cu", {"cuda"}}, order);
    std::ranges::copy(common.get(), std::back_inserter(readings));

    const std::string device = is_real ? workshop.plan().hardware.back() : "simulator";
    std::string text =
        fmt::format("# {}, as `strand card` measured it with {}.\nformat = 1\nname = {:?}\n\n",
                    device, workshop.plan().tools.back(), short_name_of(device));
    for (const Figure& figure : figures()) {
        // Sizes are exact, and decide how many blocks fit.
        const int digits = std::string_view(figure.key).ends_with("_bytes") ? 12 : 4;
        text += fmt::format("{} = {:.{}g}\n", figure.key, value_of(figure.key, readings), digits);
    }
    file.write(text);
    file.commit();
    return 0;
}

}  // namespace strand::estimate
