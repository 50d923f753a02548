// Buffers that are too small, are missing, or overlap.

FAULTY(send_past_the_end, "memory-error", "larger than its send buffer") {
    std::vector<int> data(rank == 0 ? 3 : 4);
    if (rank == 0) {
        MPI_Send(data.data(), 4, MPI_INT, 1, 0, world);  // HERE
    } else if (rank == 1) {
        MPI_Recv(data.data(), 4, MPI_INT, 0, 0, world, MPI_STATUS_IGNORE);
    }
}

FAULTY(receive_offers_room_it_lacks, "memory-error", "larger than its receive buffer") {
    int data[2] = {};
    if (rank == 0) {
        MPI_Send(data, 2, MPI_INT, 1, 0, world);
    } else if (rank == 1) {
        MPI_Recv(data, sizeof data, MPI_INT, 0, 0, world, MPI_STATUS_IGNORE);  // HERE
    }
}

FAULTY(displacements_in_bytes, "memory-error", "larger than its send buffer") {
    const std::vector<int> all(ranks);
    int own = 0;
    const int counts[] = {1, 1, 1};
    const int starts[] = {0, 4, 8};
    MPI_Scatterv(all.data(), counts, starts, MPI_INT, &own, 1, MPI_INT, 0, world);  // HERE
}

FAULTY(gather_into_empty_vector, "memory-error", "null pointer as its receive buffer") {
    std::vector<int> all;
    MPI_Gather(&rank, 1, MPI_INT, all.data(), 1, MPI_INT, 0, world);  // HERE
}

FAULTY(too_few_counts, "memory-error", "for each of the 3 ranks") {
    int all[ranks];
    const std::vector<int> counts = {1, 1};
    const int starts[] = {0, 1, 2};
    MPI_Gatherv(&rank, 1, MPI_INT, all, counts.data(), starts, MPI_INT, 0, world);  // HERE
}

FAULTY(pointer_from_before_resize, "memory-error", "has been freed") {
    std::vector<int> data(8);
    int* const start = data.data();
    data.resize(100);
    MPI_Bcast(start, 8, MPI_INT, 0, world);  // HERE
}

FAULTY(negative_count, "crash", "negative count -1") {
    int data = 0;
    MPI_Bcast(&data, -1, MPI_INT, 0, world);  // HERE
}

FAULTY(gatherv_writes_twice, "memory-error", "write no element twice") {
    const int own[2] = {};
    int all[4];
    const int counts[] = {2, 2, 2};
    const int starts[] = {0, 1, 2};
    MPI_Gatherv(own, 2, MPI_INT, all, counts, starts, MPI_INT, 0, world);  // HERE
}

FAULTY(scatterv_reads_twice, "rule-broken", "read no element twice") {
    const int all[4] = {};
    int own[2];
    const int counts[] = {2, 2, 2};
    const int starts[] = {0, 1, 2};
    MPI_Scatterv(all, counts, starts, MPI_INT, own, 2, MPI_INT, 0, world);  // HERE
}

FAULTY(receive_type_overlaps_itself, "memory-error", "datatype whose parts overlap") {
    int data[4] = {};
    MPI_Datatype folded;
    MPI_Type_vector(2, 2, 1, MPI_INT, &folded);
    MPI_Bcast(data, 1, committed(folded), 0, world);  // HERE
}

FAULTY(allreduce_aliased, "memory-error", "MPI_IN_PLACE") {
    int sum = rank;
    MPI_Allreduce(&sum, &sum, 1, MPI_INT, MPI_SUM, world);  // HERE
}

FAULTY(gather_from_own_slice, "memory-error", "aliasing") {
    int all[ranks] = {};
    MPI_Gather(&all[rank], 1, MPI_INT, all, 1, MPI_INT, 0, world);  // HERE
}

FAULTY(sendrecv_halves_overlap, "memory-error", "aliasing") {
    int a[3] = {};
    MPI_Status status;
    MPI_Sendrecv(a, 2, MPI_INT, rank, 0, a + 1, 2, MPI_INT, rank, 0, world, &status);  // HERE
}

FAULTY(get_past_the_window, "memory-error", "bytes 8 to 11 of rank 0's window, which has 8") {
    int shown[2] = {};
    int got = 0;
    MPI_Win window = window_on(shown, 2);
    MPI_Win_fence(0, window);
    MPI_Get(&got, 1, MPI_INT, 0, rank, 1, MPI_INT, window);  // HERE
    MPI_Win_fence(0, window);
}

FAULTY(window_larger_than_its_buffer, "memory-error", "its buffer has only 8") {
    std::vector<int> shown(2);
    MPI_Win window;
    MPI_Win_create(shown.data(), 16, 4, MPI_INFO_NULL, world, &window);  // HERE
    MPI_Win_free(&window);
}
