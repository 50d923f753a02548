#include "grader/core/toolchain/machine.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "grader/core/toolchain/configured.hpp"
#include "grader/support/files.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/process.hpp"

namespace strand {
namespace {

/// NVIDIA's driver, loaded by name so that Strand builds and runs without it. It stays loaded,
/// since its threads cannot be ended.
class CudaDriver {
public:
    /// Whether the driver has the function and the call succeeded.
    template <class... Arguments>
    bool call(const char* name, Arguments... arguments) const {
        void* const function = find(name);
        return function != nullptr &&
               reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
    }

    [[nodiscard]] fs::path folder() const {
        Dl_info library = {};
        return ::dladdr(find("cuInit"), &library) != 0 ? fs::path(library.dli_fname).parent_path()
                                                       : "";
    }

private:
    [[nodiscard]] void* find(const char* name) const {
        return library_ != nullptr ? ::dlsym(library_, name) : nullptr;
    }

    void* library_ = ::dlopen("libcuda.so.1", RTLD_LAZY);
};

std::optional<Gpu> ask_driver() {
    constexpr int attribute_major = 75;  // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
    constexpr int attribute_minor = 76;
    const CudaDriver driver;
    int device = 0;
    int major = 0;
    int minor = 0;
    std::array<char, 256> name{};
    std::array<unsigned char, 16> id{};
    if (driver.call("cuInit", 0U) && driver.call("cuDeviceGet", &device, 0) &&
        driver.call("cuDeviceGetName", name.data(), int{name.size()}, device) &&
        driver.call("cuDeviceGetUuid", id.data(), device) &&
        driver.call("cuDeviceGetAttribute", &major, attribute_major, device) &&
        driver.call("cuDeviceGetAttribute", &minor, attribute_minor, device)) {
        return Gpu{name.data(), fmt::format("{:02x}", fmt::join(id, "")), 10 * major + minor,
                   driver.folder()};
    }
    return std::nullopt;
}

std::string cpu_property(std::string_view name) {
    static const std::string properties = read_file("/proc/cpuinfo");
    for (const std::string_view line : split(properties, '\n')) {
        if (line.starts_with(name)) {
            return std::string(trim(line.substr(line.find(':') + 1)));
        }
    }
    return "";
}

fs::path prefix_of(const fs::path& program) {
    return fs::weakly_canonical(program).parent_path().parent_path();
}

}  // namespace

const std::optional<Gpu>& find_gpu() {
    static const std::optional<Gpu> gpu = ask_driver();
    return gpu;
}

std::optional<fs::path> find_nvcc() {
    if (auto in_path = find_program("nvcc")) {
        return in_path;
    }
    const fs::path home = environment_variable("CUDA_HOME").value_or("/usr/local/cuda");
    const fs::path nvcc = home / "bin" / "nvcc";
    return ::access(nvcc.c_str(), X_OK) == 0 ? std::optional(nvcc) : std::nullopt;
}

const std::string& compiler_version() {
    static const std::string version =
        fmt::format("g++ {}", trim(run({{host_compiler(), "-dumpfullversion"}}).output));
    return version;
}

const std::string& nvcc_version() {
    static const std::string version = [] {
        const std::string text = run({{find_nvcc().value_or("nvcc"), "--version"}}).output;
        const std::string_view label = "release ";  // As in "tools, release 13.0, V13.0.88".
        const std::size_t start = text.find(label);
        return start == std::string::npos
                   ? "unknown"
                   : std::string(split(text.substr(start + label.size()), ',').at(0));
    }();
    return version;
}

std::string cpu_name() {
    const std::string name = cpu_property("model name");
    return name.empty() ? "unnamed CPU" : name;
}

std::string cpu_features() {
    return cpu_name() + cpu_property("flags") + cpu_property("Features");
}

std::vector<fs::path> tool_folders(bool with_cuda) {
    std::vector<fs::path> folders = {prefix_of(host_compiler()),
                                     prefix_of(configured::mpi_launcher)};
    if (const auto environment = environment_variable("CONDA_PREFIX")) {
        folders.emplace_back(*environment);
    }
    if (const auto nvcc = find_nvcc(); with_cuda && nvcc) {
        folders.push_back(prefix_of(*nvcc));
        if (const auto& gpu = find_gpu()) {
            folders.push_back(gpu->driver_folder);
        }
    }
    return folders;
}

}  // namespace strand
