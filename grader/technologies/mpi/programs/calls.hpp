// Calls that have no partner, or bad arguments, and handles that are not ready or never freed.

FAULTY(all_receive_first, "deadlock", "waits in MPI_Recv") {
    int got = 0;
    MPI_Recv(&got, 1, MPI_INT, (rank + 2) % ranks, 0, world, MPI_STATUS_IGNORE);  // HERE
    MPI_Send(&rank, 1, MPI_INT, (rank + 1) % ranks, 0, world);
}

FAULTY(tags_differ, "deadlock", "The tags of ranks 0 and 1 differ") {
    int got = 0;
    if (rank == 0) {
        MPI_Send(&rank, 1, MPI_INT, 1, 1, world);  // HERE
    } else if (rank == 1) {
        MPI_Recv(&got, 1, MPI_INT, 0, 2, world, MPI_STATUS_IGNORE);  // HERE
    }
}

FAULTY(message_never_received, "rule-broken", "never received") {
    static char room[1024];
    MPI_Buffer_attach(room, sizeof room);
    if (rank == 1) {
        MPI_Bsend(&rank, 1, MPI_INT, 0, 0, world);  // HERE
    }
    if (rank == 0) {
        MPI_Probe(1, 0, world, MPI_STATUS_IGNORE);
    }
}

FAULTY(collectives_in_other_order, "deadlock", "in the same order") {
    int data = 0;
    if (rank == 2) {
        MPI_Barrier(world);  // HERE
    }
    MPI_Bcast(&data, 1, MPI_INT, 0, world);  // HERE
}

FAULTY(nonblocking_collective_skipped, "deadlock", "has returned from the solution") {
    if (rank == 0) {
        MPI_Request request;
        MPI_Ibarrier(world, &request);  // HERE
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

FAULTY(roots_differ, "deadlock", "the same root") {
    int data = 0;
    MPI_Bcast(&data, 1, MPI_INT, rank, world);  // HERE
}

FAULTY(operations_differ, "deadlock", "the same operation") {
    int sum = 0;
    MPI_Reduce(&rank, &sum, 1, MPI_INT, rank == 0 ? MPI_SUM : MPI_MAX, 0, world);  // HERE
}

FAULTY(rank_past_the_last, "crash", "Ranks count from 0") {
    MPI_Send(&rank, 1, MPI_INT, ranks, 0, world);  // HERE
}

FAULTY(type_not_committed, "crash", "not committed") {
    int data[2] = {};
    MPI_Datatype two;
    MPI_Type_contiguous(2, MPI_INT, &two);  // HERE
    MPI_Bcast(data, 1, two, 0, world);      // HERE
}

FAULTY(type_used_after_free, "memory-error", "datatype that was freed") {
    Sample one = {};
    MPI_Datatype type = pair_of(MPI_INT, MPI_FLOAT);
    MPI_Datatype copy = type;
    MPI_Type_free(&type);                // HERE
    MPI_Bcast(&one, 1, copy, 0, world);  // HERE
}

NOTED(communicator_leaked, "Call MPI_Comm_free") {
    MPI_Comm half;
    MPI_Comm_split(world, rank % 2, rank, &half);  // HERE
}

NOTED(type_leaked, "Call MPI_Type_free") {
    MPI_Datatype two;
    MPI_Type_contiguous(2, MPI_INT, &two);  // HERE
}

NOTED(group_leaked, "Call MPI_Group_free") {
    MPI_Group all;
    MPI_Comm_group(world, &all);  // HERE
}

NOTED(persistent_request_leaked, "Call MPI_Request_free") {
    MPI_Request request;
    MPI_Send_init(&rank, 1, MPI_INT, 0, 0, world, &request);  // HERE
}
