/// \file
/// A copy of part of the course, which tests may change and hand out.
#pragma once

#include <gmock/gmock.h>

#include <string>

#include "grader/support/files.hpp"
#include "grader/support/process.hpp"
#include "grader/support/testing.hpp"

namespace strand::testing {

/// Its `course/` folder has pthread-kmers, and a secret seed.
class CourseCopy : public ::testing::Test {
protected:
    static constexpr const char* seed = "a-seed-that-no-student-sees";

    CourseCopy() {
        for (const char* part :
             {"assignments/minimizers", "assignments/pthread-kmers", "datasets/samples",
              "reference/common", "reference/pthread-kmers", "skeletons/pthread-kmers"}) {
            fs::create_directories(at("course") / part);
            fs::copy(source_directory() / part, at("course") / part, fs::copy_options::recursive);
        }
        write("course/course.toml", std::string("format = 1\nseed = \"") + seed + "\"\n");
    }

    [[nodiscard]] fs::path at(const fs::path& name) const { return folder_.path() / name; }

    void write(const fs::path& name, const std::string& text) const {
        fs::create_directories(at(name).parent_path());
        write_file(at(name), text);
    }

    /// Runs a shell line in `place`. `strand` is the built program, and $BUILD its folder.
    [[nodiscard]] Completed shell(const fs::path& place, const std::string& line) const {
        return run(
            {{"bash", "-c", "set -e; strand() { \"$BUILD/strand\" \"$@\"; }; " + line},
             at(place),
             {"BUILD=" + fs::path(strand_program()).parent_path().string(), "STRAND_SEED="}});
    }

    /// The same, for a line that must end with `status`. Returns what it printed.
    std::string expect(int status, const fs::path& place, const std::string& line) const {
        const Completed result = shell(place, line);
        EXPECT_EQ(result.status, status) << line << "\n" << result.output;
        return result.output;
    }

    [[nodiscard]] std::string baseline() const {
        return read_file(source_directory() / "reference/pthread-kmers/baseline.cpp");
    }

    /// The baseline, with `old_text` replaced.
    [[nodiscard]] std::string edited(const std::string& old_text,
                                     const std::string& new_text) const {
        std::string text = baseline();
        return text.replace(text.find(old_text), old_text.size(), new_text);
    }

private:
    TemporaryDirectory folder_;
};

}  // namespace strand::testing
