#include "grader/core/check/target_record.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/core/course/toml_table.hpp"

namespace strand {
namespace {

constexpr int record_format = 1;

/// A name with a dot is a key of an inner table.
void read_totals(const TomlTable& table, const std::string& prefix, Totals& totals) {
    for (const std::string& key : table.keys()) {
        if (table.has_table(key)) {
            read_totals(table.table(key), prefix + key + ".", totals);
        } else if (key != "case") {
            totals[prefix + key] = table.integer(key, {}, 0, INT64_MAX);
        }
    }
}

}  // namespace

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
    for (const auto& [name, totals] : record.counts) {
        text += fmt::format("\n[[counts]]\ncase = {:?}\n", name);
        for (const auto& [key, count] : totals) {
            text += fmt::format("{} = {}\n", key, count);
        }
    }
    for (const auto& [name, work] : record.work) {
        text += fmt::format("\n[[work]]\ncase = {:?}\ntext = {:?}\n", name, work);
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
        const auto workers = static_cast<int>(table.integer("workers", {}, 1, INT32_MAX));
        record.speedups[table.text("case")][workers] = table.positive("times_serial");
    }
    for (const TomlTable& table : file.tables("counts")) {
        read_totals(table, "", record.counts[table.text("case")]);
    }
    for (const TomlTable& table : file.tables("work")) {
        record.work[table.text("case")] = table.text("text");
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
