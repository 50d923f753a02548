#include "grader/technologies/cuda/card.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "grader/support/files.hpp"

namespace strand::cuda {
namespace {

/// NVIDIA's driver, loaded by name so that Strand builds and runs without it. It stays loaded,
/// since its threads cannot be ended.
class CudaDriver {
public:
    /// Whether the driver has the function and the call succeeded.
    template <class... Values>
    bool call(const char* name, Values... arguments) const {
        void* const function = find(name);
        return function != nullptr &&
               reinterpret_cast<int (*)(Values...)>(function)(arguments...) == 0;
    }

    [[nodiscard]] fs::path file() const {
        Dl_info library = {};
        return ::dladdr(find("cuInit"), &library) != 0 ? fs::path(library.dli_fname) : "";
    }

private:
    [[nodiscard]] void* find(const char* name) const {
        return library_ != nullptr ? ::dlsym(library_, name) : nullptr;
    }

    void* library_ = ::dlopen("libcuda.so.1", RTLD_LAZY);
};

double peak_bytes_per_second(const CudaDriver& driver, int device) {
    constexpr int attribute_memory_kilohertz = 36;  // CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE
    constexpr int attribute_bus_bits = 37;
    constexpr double transfers_per_cycle = 2;
    int kilohertz = 0;
    int bits = 0;
    return driver.call("cuDeviceGetAttribute", &kilohertz, attribute_memory_kilohertz, device) &&
                   driver.call("cuDeviceGetAttribute", &bits, attribute_bus_bits, device)
               ? transfers_per_cycle * 1e3 * kilohertz * bits / 8
               : 0;
}

std::optional<Card> ask_driver() {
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
        return Card{name.data(), fmt::format("{:02x}", fmt::join(id, "")), 10 * major + minor,
                    driver.file(), peak_bytes_per_second(driver, device)};
    }
    return std::nullopt;
}

}  // namespace

const std::optional<Card>& find_card() {
    static const std::optional<Card> card = ask_driver();
    return card;
}

std::vector<fs::path> device_files() {
    std::vector<fs::path> devices;
    for (const fs::directory_entry& entry : fs::directory_iterator("/dev")) {
        const std::string name = entry.path().filename();
        if (name.starts_with("nvidia") || name == "dxg") {  // dxg is the GPU under WSL2.
            devices.push_back(entry.path());
        }
    }
    return devices;
}

}  // namespace strand::cuda
