#include "grader/core/toolchain/plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/core/toolchain/commands.hpp"
#include "grader/core/toolchain/machine.hpp"
#include "grader/core/toolchain/trusted.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/resources.hpp"

namespace strand {
namespace {

Build address_sanitizer() {
    // The two that are left out accuse code that is right on every machine.
    Build build = sanitized_build("AddressSanitizer", {"-fsanitize=address,undefined",
                                                       "-fno-sanitize=alignment,nonnull-attribute",
                                                       "-fno-sanitize-recover=all"});
    // Without it, the stack of an allocation ends inside the standard library.
    build.compiler.emplace_back("-fno-omit-frame-pointer");
    build.compiler.emplace_back("-fno-sanitize-undefined-trap-on-error");
    // A call for each check finds the same as one that is written out, and compiles sooner.
    build.compiler.emplace_back("--param=asan-instrumentation-with-call-threshold=0");
    build.purpose = "bad accesses and undefined behaviour";
    // Libraries keep memory until the end, so leaks are not reported.
    build.variables = {
        "ASAN_OPTIONS=detect_leaks=0:detect_stack_use_after_return=1:quarantine_size_mb=16",
        "UBSAN_OPTIONS=print_stacktrace=1"};
    return build;
}

/// For a driver that sets a MemoryLimit. A sanitizer has an allocator of its own.
void count_allocations_if_asked(const Assignment& assignment, Plan& plan) {
    const fs::path harness = runtime_directory() / "include/grader/harness";
    const auto is_the_header = [](const auto& file) {
        return file.first.string().ends_with("grader/harness/memory_limit.hpp");
    };
    if (std::ranges::none_of(assignment.driver_sources, [&](const fs::path& source) {
            return std::ranges::any_of(with_includes(source, include_path(assignment)),
                                       is_the_header);
        })) {
        return;
    }
    for (Build& build : plan.builds) {
        if (!build.is_sanitized) {
            build.probes.push_back(harness / "memory_limit.cpp");
            build.linker_options += each_of(
                "malloc;calloc;realloc;aligned_alloc;posix_memalign;free;mmap;munmap", "--wrap=");
        }
    }
    for (const char* prefix : {"__real_malloc", "__real_mmap", "__libc_malloc",
                               "strand::MemoryLimit", "strand::harness::probe_depth"}) {
        plan.off_limits.push_back({prefix, "goes around the limit on memory"});
    }
}

}  // namespace

std::vector<const Build*> Plan::with_role(Role role) const {
    std::vector<const Build*> found;
    for (const Build& build : builds) {
        if (build.role == role) {
            found.push_back(&build);
        }
    }
    return found;
}

const Build& Plan::tool() const {
    const std::vector<const Build*> found = with_role(Role::tool);
    return found.empty() ? main() : *found.front();
}

std::vector<const Build*> Plan::checks() const {
    std::vector<const Build*> found = with_role(Role::closer_look);
    found.insert(found.begin(), &main());
    return found;
}

Plan plain_plan(const Assignment& assignment) {
    const CheckSettings settings = read_check_settings(assignment.course_root);
    Plan plan;
    plan.builds = {host_build(Role::main), address_sanitizer(), host_build(Role::debug)};
    // The harness counts as a system header: warnings and findings then point at the solution.
    plan.flags = {"-isystem", runtime_directory() / "include"};
    plan.admitted = {compiler_folders(), settings.sandbox_variables};
    std::ranges::copy(settings.sandbox_paths, std::back_inserter(plan.admitted.paths));
    plan.usual_workers = usable_cores();
    if (usable_cores() == 1) {
        plan.obstacle_to_timing = "this machine has a single core";
    }
    plan.most_bytes_per_second = 150e9;  // More than a core gets from its second cache.
    plan.tools = {compiler_version()};
    plan.hardware = {cpu_name(), counted(usable_cores(), "core")};
    plan.accept_without = settings.accept_without;
    return plan;
}

Plan make_plan(const Assignment& assignment, const std::string& backend, bool runs_here) {
    const TomlTable settings = read_check_settings(assignment.course_root).file;
    Plan plan = plain_plan(assignment);
    for (const Technology* technology : assignment.technologies) {
        const std::string name = technology->names().front();
        technology->shape(plan, {assignment, backend, runs_here, settings.table(name)});
    }
    count_allocations_if_asked(assignment, plan);
    plan.flags += assignment.flags;
    for (Build& build : plan.builds) {
        // A flag may also say where libraries are, or choose a runtime.
        build.libraries += assignment.flags;
        for (const std::string& library : assignment.libraries) {
            build.libraries.push_back("-l" + library);
        }
    }
    return plan;
}

}  // namespace strand
