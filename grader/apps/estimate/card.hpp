/// \file
/// What the model knows of a GPU. docs/instructors/cards.md describes the file.
#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace strand::estimate {

/// What a call of Thrust or CUB takes on the card: however few its items, and for each byte moved.
struct Price {
    double seconds = 0;
    double bytes_per_second = 0;
};

/// Rates are those of the whole card.
struct Card {
    std::string name;

    double processors = 0;
    double cycles_per_second = 0;
    double warps_per_processor = 0;
    double blocks_per_processor = 0;
    double shared_bytes = 0;  ///< Of one multiprocessor. What blocks leave of it is its L1 cache.
    double l2_bytes = 0;
    double dram_bytes_per_second = 0;
    double upload_bytes_per_second = 0;
    double download_bytes_per_second = 0;
    double pinned_bytes_per_second = 0;
    double launch_and_wait_seconds = 0;

    double instructions_per_second = 0;  ///< Integer operations of whole warps.
    double lines_per_second = 0;         ///< That scattered loads find in L1.
    double l2_bytes_per_second = 0;
    double scattered_stores_per_second = 0;  ///< Into L2, each to a sector of its own.
    double scattered_loads_per_second = 0;   ///< From DRAM, likewise.
    double atomics_per_second = 0;
    double contended_atomics_per_second = 0;  ///< On one address.
    double blocks_per_second = 0;
    double instruction_seconds = 0;  ///< Latencies.
    double l1_seconds = 0;
    double l2_seconds = 0;
    double dram_seconds = 0;
    double launch_seconds = 0;  ///< Of one among many.
    double small_allocation_seconds = 0;
    double allocation_seconds = 0;  ///< With its cudaFree().
    double allocation_bytes_per_second = 0;

    Price radix_sort;  ///< The sorts' are those of one pass.
    Price merge_sort;
    Price scan;
    Price select;
    Price reduce;

    /// "an H100".
    [[nodiscard]] std::string with_article() const;
};

/// A number of the file.
struct Figure {
    const char* key;
    double& (*in)(Card& card);
    /// A rule of thumb for a file that lacks it, from the figures before it. Null if it is needed.
    double (*guess)(const Card& card);
};

std::span<const Figure> figures();

Card load_card(const std::filesystem::path& file);

/// The card that `course.toml` names, or else the H100.
Card card_of_course(const std::filesystem::path& course_root);

/// What is fitted to timed solutions: a factor on each kind of time, which is 1 if the counts and
/// the card's figures are just right.
struct Fit {
    double instructions = 1;
    double branches = 1;
    double turns = 1;
    double local = 1;
    double stores = 1;
    double scattered = 1;
    double instruction_latency = 1;
    double branch_latency = 1;
    double load_latency = 1;
    double library = 1;
    double spread = 2;  ///< A range reaches from the ratio over this to the ratio times this.
};

inline constexpr std::pair<const char*, double Fit::*> fitted_factors[] = {
    {"instructions", &Fit::instructions},
    {"branches", &Fit::branches},
    {"turns", &Fit::turns},
    {"local", &Fit::local},
    {"stores", &Fit::stores},
    {"scattered", &Fit::scattered},
    {"instruction_latency", &Fit::instruction_latency},
    {"load_latency", &Fit::load_latency},
    {"branch_latency", &Fit::branch_latency},
    {"library", &Fit::library}};

/// Where the runtime has a file of the folder `cards`.
std::filesystem::path shipped_file(const std::string& name);

Fit load_fit(const std::filesystem::path& file = shipped_file("fit.toml"));

}  // namespace strand::estimate
