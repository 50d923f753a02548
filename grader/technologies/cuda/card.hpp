/// \file
/// This machine's GPU, as NVIDIA's driver sees it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace strand::cuda {

struct Card {
    std::string name;
    std::string id;        ///< Unique, so that each card has a lock of its own.
    int architecture = 0;  ///< 90 for sm_90.
    std::filesystem::path driver;
    double bytes_per_second = 0;  ///< The peak of its memory, or 0 if the driver does not tell.
};

/// The first card that CUDA_VISIBLE_DEVICES leaves. Asking starts the driver, which takes a moment.
const std::optional<Card>& find_card();

std::vector<std::filesystem::path> device_files();

}  // namespace strand::cuda
