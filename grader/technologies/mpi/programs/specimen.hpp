// Small MPI programs with a known result, for the error classes that MPI-CorrBench and the MPI Bugs
// Initiative list. All files here make one solution, whose input chooses the specimen to run, so
// that it is compiled only once. Each runs on three ranks.
//
// specimens_test.cpp reads the head of each:
//
//     FAULTY(name, verdict, words of the message)
//     NOTED(name, words of the note)      it passes, with that note
//     RIGHT(name)                         it passes, with no note
//
// The message or the note must name every line of the specimen that ends in the comment HERE.
#pragma once

#include <mpi.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "grader/harness/fault.hpp"

inline std::vector<void (*)()> specimens;
inline MPI_Comm world = MPI_COMM_WORLD;
inline int rank = 0;
inline constexpr int ranks = 3;

#define RIGHT(name)                                                         \
    void name();                                                            \
    inline const bool name##_is_listed = (specimens.push_back(name), true); \
    void name()
#define NOTED(name, words) RIGHT(name)
#define FAULTY(name, verdict, words) RIGHT(name)

inline void require(bool holds) {
    if (!holds) {
        strand::fail(strand::Fault::wrong_answer, "The data is wrong.");
    }
}

inline MPI_Datatype committed(MPI_Datatype type) {
    MPI_Type_commit(&type);
    return type;
}

struct Sample {
    int id;
    float weight;
};

/// Two parts of four bytes each, as in a Sample.
inline MPI_Datatype pair_of(MPI_Datatype first, MPI_Datatype second) {
    const int lengths[] = {1, 1};
    const MPI_Aint starts[] = {offsetof(Sample, id), offsetof(Sample, weight)};
    const MPI_Datatype types[] = {first, second};
    MPI_Datatype type;
    MPI_Type_create_struct(2, lengths, starts, types, &type);
    return committed(type);
}

/// Rank 0's `count` numbers, open to all. The others show nothing.
inline MPI_Win window_on(int* numbers, int count) {
    MPI_Win window;
    MPI_Win_create(numbers, rank == 0 ? count * sizeof(int) : 0, sizeof(int), MPI_INFO_NULL, world,
                   &window);
    return window;
}
