/// \file
/// The CUDA Toolkit, as far as it works on this machine.
#pragma once

#include <optional>
#include <string>

#include "grader/core/toolchain/plan.hpp"

namespace strand::cuda {

inline constexpr const char* known_good_kernel = "grader/technologies/cuda/driver/known_good.cuh";

/// In PATH, else in CUDA_HOME, else in the toolkit's usual folder.
std::optional<fs::path> find_nvcc();

/// Lets the toolkit and the card's driver into the sandbox.
void admit_toolkit(Admitted& admitted);

/// What all CUDA builds have in common.
Build device_build();

struct Toolkit {
    std::optional<Build> build;
    std::string description;  ///< Its version, or else why there is no build.
};

enum class Proof { compiles, runs };

/// Finds a host compiler with which nvcc builds a kernel for sm_`architecture`, and sees that it
/// does. A success is remembered. Throws MachineError if a passing trouble, such as a full disk,
/// keeps it from telling.
Toolkit find_toolkit(const Assignment& assignment, int architecture, Proof proof);

}  // namespace strand::cuda
