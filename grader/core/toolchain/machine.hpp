/// \file
/// What this machine has.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace strand {

struct Gpu {
    std::string name;
    std::string id;        ///< Unique, so that each card has a lock of its own.
    int architecture = 0;  ///< 90 for sm_90.
    std::filesystem::path driver_folder;
};

/// The first card that CUDA_VISIBLE_DEVICES leaves. Asking starts the driver, which takes a moment.
const std::optional<Gpu>& find_gpu();

/// In PATH, else in CUDA_HOME, else in the toolkit's usual folder.
std::optional<std::filesystem::path> find_nvcc();

/// Of the compiler that builds submissions now, which may not be the one that built Strand.
const std::string& compiler_version();

/// Such as "13.0". Throws MachineError if there is no nvcc.
const std::string& nvcc_version();

std::string cpu_name();

/// What decides the meaning of -march=native.
std::string cpu_features();

/// The folders outside the system's that hold the compiler, MPI and, if wanted, CUDA.
std::vector<std::filesystem::path> tool_folders(bool with_cuda);

}  // namespace strand
