// `__device__` and `__constant__` variables. Each has one address, and holds the values of the
// device that used it last.

#include <cstring>
#include <strand_sim/rewritten.hpp>

#include "grader/sim/runtime/access.hpp"
#include "grader/sim/runtime/api.hpp"

namespace strand::sim {
namespace {

Variable::Bytes value_of(const Region& region) {
    return {bytes_at(region.begin), bytes_at(region.begin + region.size)};
}

/// A `const` variable is in memory that cannot be written, but then it never differs.
void set_value(const Region& region, const Variable::Bytes& bytes) {
    if (std::memcmp(bytes_at(region.begin), bytes.data(), bytes.size()) != 0) {
        std::memcpy(bytes_at(region.begin), bytes.data(), bytes.size());
    }
    region.forget_accesses();
}

}  // namespace

void declare_variable(const volatile void* address, std::size_t bytes, Space space,
                      const char* name) noexcept {
    const RuntimeLock lock;
    Region& region = adopt_region(address_of(address), bytes, space, Owner::variable);
    if (std::exchange(region.name, name) == nullptr) {
        runtime.memory.around_host_regions.extend(region.begin, bytes);
        if (space != Space::managed) {
            runtime.devices.variables.push_back({&region, value_of(region)});
        }
    }
}

void select_variables() {
    int& device = runtime.devices.holder_of_variables;
    const int wanted = current_device_number;
    if (device == wanted) {
        return;
    }
    for (Variable& variable : runtime.devices.variables) {
        variable.saved[device] = value_of(*variable.region);
        set_value(*variable.region,
                  variable.saved.try_emplace(wanted, variable.first_value).first->second);
    }
    device = wanted;
}

void reset_variables() {
    select_variables();
    for (const Variable& variable : runtime.devices.variables) {
        set_value(*variable.region, variable.first_value);
    }
}

}  // namespace strand::sim
