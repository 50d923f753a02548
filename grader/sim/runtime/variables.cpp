// `__device__` and `__constant__` variables. Each has one address, and holds the values of the
// device that used it last.

#include <cstring>
#include <strand_sim/rewritten.hpp>

#include "grader/sim/runtime/access.hpp"
#include "grader/sim/runtime/api.hpp"

namespace strand::sim {
namespace {

using Bytes = std::vector<unsigned char>;

struct Variable {
    const Region* region;
    Bytes first_value;
    std::map<int, Bytes> saved = {};  ///< By device.

    [[nodiscard]] Bytes value() const {
        return {bytes_at(region->begin), bytes_at(region->begin + region->size)};
    }

    /// A `const` variable is in memory that cannot be written, but then it never differs.
    void set(const Bytes& bytes) const {
        if (std::memcmp(bytes_at(region->begin), bytes.data(), bytes.size()) != 0) {
            std::memcpy(bytes_at(region->begin), bytes.data(), bytes.size());
        }
        region->forget_accesses();
    }
};

struct Variables {
    std::vector<Variable> list;
    int device = 0;
};

}  // namespace

void declare_variable(const volatile void* address, std::size_t bytes, Space space,
                      const char* name) noexcept {
    const RuntimeLock lock;
    Region& region = adopt_region(address_of(address), bytes, space, Owner::variable);
    if (std::exchange(region.name, name) == nullptr) {
        host_regions.extend(region.begin, bytes);
        if (space != Space::managed) {
            Variable& variable = lasting<Variables>().list.emplace_back(Variable{&region, {}});
            variable.first_value = variable.value();
        }
    }
}

void select_variables() {
    auto& [list, device] = lasting<Variables>();
    const int wanted = current_device_number;
    if (device == wanted) {
        return;
    }
    for (Variable& variable : list) {
        variable.saved[device] = variable.value();
        variable.set(variable.saved.try_emplace(wanted, variable.first_value).first->second);
    }
    device = wanted;
}

void reset_variables() {
    select_variables();
    for (const Variable& variable : lasting<Variables>().list) {
        variable.set(variable.first_value);
    }
}

}  // namespace strand::sim
