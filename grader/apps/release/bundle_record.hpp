/// \file
/// What a bundle says of itself, in `targets/`. docs/instructors/updating.md has the format.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "grader/core/course/course.hpp"

namespace strand {

/// Of one part of a bundle: an assignment, or the frame, which is all the rest. Each part has its
/// own, so that the records of a copy stay true when a bundle is unpacked over it.
struct BundleRecord {
    std::int64_t released = 0;  ///< Seconds since 1970.
    std::string due = {};       ///< The assignment's deadline, as it is shown.
    std::map<fs::path, std::string> digests = {};
};

/// By the assignment's name. The frame's is empty.
using BundleRecords = std::map<std::string, BundleRecord>;

/// Holds the address of the course's server, if it has one.
inline constexpr const char* server_record = "targets/server.toml";

/// From the top of the course.
fs::path record_path(const std::string& part);

/// Where a bundle keeps the skeleton that `solution`, in `skeletons/NAME`, starts from. Both paths
/// are from the top of the course.
fs::path skeleton_kept_for(const fs::path& solution);
/// The other way round. Empty if `file` is no kept skeleton.
fs::path solution_started_from(const fs::path& file);

/// What a record holds of a file. The tables of the top README do not count, since each copy
/// writes its own.
std::string digest_of(const fs::path& path, std::string_view contents);

std::string to_toml(const BundleRecord& record);

/// Those below `root`; the first bundles had none. Throws InputError, naming the line at fault.
BundleRecords read_records(const fs::path& root);

/// Each assignment's deadline as it is shown: from `course.toml`, or else from its record.
std::map<std::string, std::string> deadlines_of(const Course& course);

}  // namespace strand
