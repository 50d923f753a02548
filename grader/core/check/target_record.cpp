#include "grader/core/check/target_record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "grader/core/course/toml_table.hpp"

namespace strand {
namespace {

constexpr int record_format = 1;

std::string counts_to_toml(const sim::Results& results) {
    const sim::KernelCosts all = sim::total_of(results.kernels);
    std::string text = fmt::format("launches = {}\nbytes_to_device = {}\nbytes_to_host = {}\n",
                                   all.launches, results.bytes_to_device, results.bytes_to_host);
    for (const auto& [key, kind] : sim::kinds_of_traffic) {
        const sim::Traffic& total = all.costs.*kind;
        text += fmt::format("{} = {{ requests = {}, units = {}, ideal_units = {} }}\n", key,
                            total.requests, total.units, total.ideal_units);
    }
    return text;
}

std::uint64_t read_count(const TomlTable& table, const std::string& key) {
    return table.integer(key, {}, 0, INT64_MAX);
}

sim::Results read_counts(const TomlTable& table) {
    sim::KernelCosts total;
    total.launches = read_count(table, "launches");
    for (const auto& [key, kind] : sim::kinds_of_traffic) {
        const TomlTable traffic = table.table(key);
        total.costs.*kind = {read_count(traffic, "requests"), read_count(traffic, "units"),
                             read_count(traffic, "ideal_units")};
    }
    sim::Results results;
    results.kernels = {total};
    results.bytes_to_device = read_count(table, "bytes_to_device");
    results.bytes_to_host = read_count(table, "bytes_to_host");
    return results;
}

}  // namespace

fs::path target_record_path(const Assignment& assignment) {
    return fs::path("targets") / assignment.name / "target.toml";
}

fs::path target_program_path(const Assignment& assignment) {
    return target_record_path(assignment).replace_filename("program");
}

std::string to_toml(const TargetRecord& record) {
    std::string text = fmt::format(
        "# What `strand release` measured of the rung that speed is marked against.\n"
        "format = {}\nmachine = {:?}\n",
        record_format, record.machine);
    for (const auto& [name, speedups] : record.speedups) {
        for (const auto& [workers, speedup] : speedups) {
            text +=
                fmt::format("\n[[speedup]]\ncase = {:?}\nworkers = {}\ntimes_serial = {:#.6g}\n",
                            name, workers, speedup);
        }
    }
    for (const auto& [name, results] : record.counts) {
        text += fmt::format("\n[[counts]]\ncase = {:?}\n{}", name, counts_to_toml(results));
    }
    return text;
}

TargetRecord load_target_record(const Assignment& assignment) {
    TargetRecord record;
    const fs::path path = assignment.course_root / target_record_path(assignment);
    if (!fs::exists(path)) {
        return record;
    }
    const TomlTable file(path);
    file.require_format(record_format);
    record.machine = file.text("machine");
    for (const TomlTable& table : file.tables("speedup")) {
        if (table.number("times_serial") == 0) {
            table.refuse("times_serial", "must be greater than 0");
        }
        const auto workers = static_cast<int>(table.integer("workers", {}, 1, INT32_MAX));
        record.speedups[table.text("case")][workers] = table.number("times_serial");
    }
    for (const TomlTable& table : file.tables("counts")) {
        record.counts[table.text("case")] = read_counts(table);
    }
    return record;
}

double speedup_with(const Speedups& measured, int workers) {
    auto upper = measured.lower_bound(workers);
    const bool is_beyond = upper == measured.end();
    if (is_beyond) {
        --upper;
    }
    if (upper == measured.begin()) {
        return upper->second;
    }
    // By Amdahl's law, the time is a straight line in 1 / workers.
    const auto [few, with_few] = *std::prev(upper);
    const auto [many, with_many] = *upper;
    const double way = (1.0 / workers - 1.0 / few) / (1.0 / many - 1.0 / few);
    const double time = (1 - way) / with_few + way / with_many;
    return 1 / (is_beyond ? std::clamp(time, many / with_many / workers, 1 / with_many) : time);
}

}  // namespace strand
