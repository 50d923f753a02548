/// \file
/// A grading folder's own records, as JSON files with a format number.
#pragma once

#include <fmt/format.h>

#include "grader/apps/classroom/grading_folder.hpp"
#include "grader/core/report/keys.hpp"

namespace strand::classroom {

inline constexpr int record_format = 1;

/// Throws InputError for a newer format, and for a damaged file, with `remedy` in its message.
template <class Record>
Record read_record(const fs::path& file, std::string_view remedy) {
    try {
        const StoredJson json = StoredJson::parse(read_file(file));
        if (const int found = json.at("format"); found > record_format) {
            throw InputError(fmt::format(
                "{} has format {}, which is newer than this Strand's {}. Update Strand.",
                file.string(), found, record_format));
        }
        return json.get<Record>();
    } catch (const StoredJson::exception&) {
        throw InputError(fmt::format("{} is damaged. Restore it from a backup, or remove it: {}.",
                                     file.string(), remedy));
    }
}

template <class Record>
void write_record(const fs::path& file, Record record) {
    StoredJson json = {{"format", record_format}};
    keys_of(Keys{.to = &json}, record);
    update_file(file, json.dump(1, ' ', false, StoredJson::error_handler_t::replace) + "\n");
}

}  // namespace strand::classroom
