// Stands in for NVIDIA's libcuda.so.1, with the answers that an H100 gave. STRAND_TEST_CARD changes
// the architecture.
#include <cstdlib>
#include <cstring>
#include <string>

// NOLINTBEGIN(readability-identifier-naming): NVIDIA's names.
extern "C" {

int cuInit(unsigned /*flags*/) {
    return 0;
}

int cuDeviceGet(int* device, int /*ordinal*/) {
    *device = 0;
    return 0;
}

int cuDeviceGetName(char* name, int size, int /*device*/) {
    std::strncpy(name, "NVIDIA H100 80GB HBM3", size);
    return 0;
}

int cuDeviceGetUuid(unsigned char* id, int /*device*/) {
    std::memset(id, 7, 16);
    return 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int /*device*/) {
    const char* const other = std::getenv("STRAND_TEST_CARD");
    const int architecture = other != nullptr ? std::stoi(other) : 90;
    *value = attribute == 75 ? architecture / 10 : architecture % 10;
    return 0;
}
}
// NOLINTEND(readability-identifier-naming)
