// Results that depend on an order which MPI leaves to chance.

FAULTY(arrival_taken_for_rank_order, "race", "MPI_ANY_SOURCE") {
    for (int from = 1, got = 0; rank == 0 && from < ranks; ++from) {
        MPI_Recv(&got, 1, MPI_INT, MPI_ANY_SOURCE, 0, world, MPI_STATUS_IGNORE);  // HERE
        require(got == from);
    }
    if (rank != 0) {
        MPI_Send(&rank, 1, MPI_INT, 0, 0, world);
    }
}

FAULTY(wildcards_posted_before_the_sends, "race", "MPI_ANY_SOURCE") {
    int got[2] = {};
    MPI_Request both[2];
    for (int i = 0; rank == 0 && i < 2; ++i) {
        MPI_Irecv(&got[i], 1, MPI_INT, MPI_ANY_SOURCE, 0, world, &both[i]);  // HERE
    }
    MPI_Barrier(world);
    if (rank == 0) {
        MPI_Waitall(2, both, MPI_STATUSES_IGNORE);
        require(got[0] == 1);
    } else {
        MPI_Send(&rank, 1, MPI_INT, 0, 0, world);
    }
}

FAULTY(probe_taken_for_rank_order, "race", "MPI_ANY_SOURCE") {
    int data[ranks] = {};
    for (int from = 1, count = 0; rank == 0 && from < ranks; ++from) {
        MPI_Status status;
        MPI_Probe(MPI_ANY_SOURCE, 0, world, &status);  // HERE
        MPI_Get_count(&status, MPI_INT, &count);
        MPI_Recv(data, count, MPI_INT, from, 0, world, MPI_STATUS_IGNORE);
        require(count == from);
    }
    if (rank != 0) {
        MPI_Send(data, rank, MPI_INT, 0, 0, world);
    }
}

// Right for as long as every send waits for its receive.
FAULTY(head_and_body_from_any_rank, "race", "when sends are buffered") {
    for (int i = 1, body = 0; rank == 0 && i < ranks; ++i) {
        MPI_Status head;
        MPI_Recv(nullptr, 0, MPI_INT, MPI_ANY_SOURCE, 0, world, &head);
        MPI_Recv(&body, 1, MPI_INT, MPI_ANY_SOURCE, 1, world, MPI_STATUS_IGNORE);  // HERE
        require(body == head.MPI_SOURCE);
    }
    if (rank != 0) {
        MPI_Send(nullptr, 0, MPI_INT, 0, 0, world);
        MPI_Send(&rank, 1, MPI_INT, 0, 1, world);
    }
}

FAULTY(rounds_share_a_tag, "race", "MPI_ANY_SOURCE") {
    for (int round = 0; round < 2; ++round) {
        for (int i = 1, got = 0; rank == 0 && i < ranks; ++i) {
            MPI_Recv(&got, 1, MPI_INT, MPI_ANY_SOURCE, 0, world, MPI_STATUS_IGNORE);  // HERE
            require(got == round);
        }
        if (rank != 0) {
            MPI_Send(&round, 1, MPI_INT, 0, 0, world);
        }
    }
}

FAULTY(wildcard_takes_a_named_message, "race", "Every rank waits for another") {
    int got = 0;
    if (rank == 0) {
        MPI_Recv(&got, 1, MPI_INT, MPI_ANY_SOURCE, 0, world, MPI_STATUS_IGNORE);  // HERE
        MPI_Recv(&got, 1, MPI_INT, 2, 0, world, MPI_STATUS_IGNORE);               // HERE
    } else {
        MPI_Send(&rank, 1, MPI_INT, 0, 0, world);
    }
}

FAULTY(completion_taken_for_index_order, "race", "whichever request is ready") {
    if (rank == 0) {
        int got[2];
        MPI_Request both[2];
        MPI_Irecv(&got[0], 1, MPI_INT, 1, 0, world, &both[0]);
        MPI_Irecv(&got[1], 1, MPI_INT, 2, 0, world, &both[1]);
        for (int i = 0, index = 0; i < 2; ++i) {
            MPI_Waitany(2, both, &index, MPI_STATUS_IGNORE);  // HERE
            require(got[i] == i + 1);
        }
    } else {
        MPI_Send(&rank, 1, MPI_INT, 0, 0, world);
    }
}

FAULTY(window_read_before_the_fence, "race", "between two fences") {
    int shown[ranks] = {};
    MPI_Win window = window_on(shown, ranks);
    MPI_Win_fence(0, window);
    if (rank != 0) {
        MPI_Put(&rank, 1, MPI_INT, 0, rank, 1, MPI_INT, window);  // HERE
    }
    const int early = shown[2];
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    require(early == shown[2]);
}

FAULTY(two_puts_to_one_place, "race", "between two fences") {
    int shown = 0;
    MPI_Win window = window_on(&shown, 1);
    MPI_Win_fence(0, window);
    MPI_Put(&rank, 1, MPI_INT, 0, 0, 1, MPI_INT, window);  // HERE
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    require(rank != 0 || shown == 2);
}
