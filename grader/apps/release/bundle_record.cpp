#include "grader/apps/release/bundle_record.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/support/files.hpp"
#include "grader/support/sha256.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

constexpr int newest_bundle_format = 1;

BundleRecord read_bundle_record(const fs::path& file) {
    const TomlTable top(file);
    top.require_format(newest_bundle_format);
    BundleRecord record = {top.integer("released", {}, 0, INT64_MAX),
                           printable(top.text("due", ""))};
    const TomlTable files = top.table("files");
    for (const fs::path path : files.keys()) {
        // An update removes files by these names.
        if (path.empty() || path.is_absolute() || path != path.lexically_normal() ||
            is_within(path, "..") || is_within(path, "skeletons")) {
            files.refuse(path, "is no file of the course. Get the bundle again");
        }
        record.digests[path] = files.text(path);
    }
    return record;
}

}  // namespace

fs::path record_path(const std::string& part) {
    return fs::path("targets") / part / "bundle.toml";
}

fs::path skeleton_kept_for(const fs::path& solution) {
    return "targets" / solution.parent_path().filename() /
           ("skeleton" + solution.extension().string());
}

fs::path solution_started_from(const fs::path& file) {
    fs::path solution =
        "skeletons" / file.parent_path().filename() / ("solution" + file.extension().string());
    return skeleton_kept_for(solution) == file ? solution : fs::path();
}

std::string digest_of(const fs::path& path, std::string_view contents) {
    if (path != "README.md") {
        return sha256(contents);
    }
    std::string prose;
    for (const std::string_view line : split(contents, '\n')) {
        prose.append(line.starts_with('|') ? "" : line);
    }
    return sha256(prose);
}

std::string to_toml(const BundleRecord& record) {
    std::string text = fmt::format(
        "# Written by `strand release`, for `strand update`.\nformat = {}\nreleased = {}\n",
        newest_bundle_format, record.released);
    text += record.due.empty() ? "" : fmt::format("due = {:?}\n", record.due);
    text += "\n[files]\n";
    for (const auto& [path, digest] : record.digests) {
        text += fmt::format("{:?} = \"{}\"\n", path.string(), digest);
    }
    return text;
}

BundleRecords read_records(const fs::path& root) {
    std::vector<std::string> parts = {""};
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(root / "targets", absent)) {
        parts.push_back(entry.path().filename());
    }
    BundleRecords records;
    for (const std::string& part : parts) {
        if (const fs::path file = root / record_path(part); fs::exists(file, absent)) {
            records[part] = read_bundle_record(file);
        }
    }
    return records;
}

std::map<std::string, std::string> deadlines_of(const Course& course) {
    std::map<std::string, std::string> deadlines;
    for (const auto& [name, record] : read_records(course.root())) {
        if (!record.due.empty()) {
            deadlines[name] = record.due;
        }
    }
    const CourseSettings settings = course.settings();
    for (const auto& [name, terms] : settings.terms) {
        if (terms.due) {
            deadlines[name] = format_moment(*terms.due, settings.time_zone);
        }
    }
    return deadlines;
}

}  // namespace strand
