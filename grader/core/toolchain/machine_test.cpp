#include "grader/core/toolchain/machine.hpp"

#include <gmock/gmock.h>

#include "grader/core/toolchain/trusted.hpp"
#include "grader/core/toolchain/workspace.hpp"
#include "grader/support/locations.hpp"

namespace strand {
namespace {

TEST(Machine, KnowsTheVersionOfItsCompiler) {
    EXPECT_THAT(compiler_version(), ::testing::MatchesRegex("g\\+\\+ [0-9]+\\.[0-9]+\\.[0-9]+"));
}

TEST(Machine, LetsInTheLibrariesOfAModuleThoughAScriptIsAmongItsPrograms) {
    const TemporaryDirectory module;
    const fs::path library = module.path() / "hwloc" / "lib";
    const fs::path tool = module.path() / "bin" / "tool";
    write_files({{"hwloc/lib/part.cpp", "int part() { return 7; }"},
                 {"bin/tool.cpp", "int part(); int main() { return part(); }"},
                 {"bin/script", "#!/bin/sh\n"}},
                module.path());
    run_trusted(
        {host_compiler(), "-shared", "-fPIC", library / "part.cpp", "-o", library / "libpart.so"},
        "a library");
    run_trusted({host_compiler(), tool.string() + ".cpp", "-L", library, "-lpart",
                 "-Wl,-rpath," + library.string(), "-o", tool},
                "a tool");
    make_readable(module.path());
    const auto status_with = [&](std::vector<fs::path> paths) {
        paths.push_back(tool);
        const Workspace workspace({paths}, {});
        const auto folder = workspace.shareable_folder();
        return workspace.sandbox()
            .run({{tool}}, {{}, make_scratch(folder->path() / "scratch")}, {})
            .status;
    };
    EXPECT_THAT(library_folders({tool}), ::testing::Contains(library));
    EXPECT_EQ(status_with(library_folders({module.path() / "bin" / "script", tool})), 7);
}

}  // namespace
}  // namespace strand
