// Buffers that are touched while an operation owns them, and operations that are never completed.

FAULTY(send_buffer_changed, "memory-error", "was changed before MPI_Wait") {
    int data = 1;
    if (rank == 0) {
        MPI_Request request;
        MPI_Isend(&data, 1, MPI_INT, 1, 0, world, &request);  // HERE
        data = 2;
        MPI_Wait(&request, MPI_STATUS_IGNORE);  // HERE
    } else if (rank == 1) {
        MPI_Recv(&data, 1, MPI_INT, 0, 0, world, MPI_STATUS_IGNORE);
    }
}

FAULTY(send_buffer_out_of_scope, "memory-error", "went out of scope") {
    if (rank == 0) {
        MPI_Request request;
        {
            const std::vector<int> data(8);
            MPI_Isend(data.data(), 8, MPI_INT, 1, 0, world, &request);  // HERE
        }
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else if (rank == 1) {
        int data[8];
        MPI_Recv(data, 8, MPI_INT, 0, 0, world, MPI_STATUS_IGNORE);
    }
}

FAULTY(receive_buffer_read, "memory-error", "reads the buffer of MPI_Irecv") {
    int got = 0;
    MPI_Request request;
    MPI_Irecv(&got, 1, MPI_INT, (rank + 2) % ranks, 0, world, &request);  // HERE
    MPI_Send(&rank, 1, MPI_INT, (rank + 1) % ranks, 0, world);
    MPI_Barrier(world);
    const int early = got;  // HERE
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    require(early == got);
}

FAULTY(receive_buffer_written, "memory-error", "writes the buffer of MPI_Irecv") {
    std::vector<int> got(4);
    MPI_Request request;
    MPI_Irecv(got.data(), 4, MPI_INT, (rank + 2) % ranks, 0, world, &request);  // HERE
    got[3] = 1;                                                                 // HERE
    MPI_Send(&rank, 1, MPI_INT, (rank + 1) % ranks, 0, world);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

FAULTY(receives_share_a_buffer, "memory-error", "still owns") {
    int got[3];
    if (rank == 0) {
        MPI_Request both[2];
        MPI_Irecv(got, 2, MPI_INT, 1, 0, world, &both[0]);      // HERE
        MPI_Irecv(got + 1, 2, MPI_INT, 2, 0, world, &both[1]);  // HERE
        MPI_Waitall(2, both, MPI_STATUSES_IGNORE);
    } else {
        MPI_Send(&rank, 1, MPI_INT, 0, 0, world);
    }
}

FAULTY(unfinished_broadcast_passed_on, "memory-error", "reads a buffer that the unfinished") {
    int data = 1;
    int sum = 0;
    MPI_Request request;
    MPI_Ibcast(&data, 1, MPI_INT, 0, world, &request);       // HERE
    MPI_Reduce(&data, &sum, 1, MPI_INT, MPI_SUM, 0, world);  // HERE
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

FAULTY(reduction_read_early, "memory-error", "reads the buffer of MPI_Iallreduce") {
    int sum = 0;
    MPI_Request request;
    MPI_Iallreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, world, &request);  // HERE
    require(sum == 3);                                                  // HERE
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

FAULTY(counts_changed_during_scatter, "memory-error", "was changed before MPI_Wait") {
    const int all[ranks] = {};
    int own = 0;
    int counts[] = {1, 1, 1};
    const int starts[] = {0, 1, 2};
    MPI_Request request;
    MPI_Iscatterv(all, counts, starts, MPI_INT, &own, 1, MPI_INT, 0, world, &request);  // HERE
    counts[2] = 0;
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

FAULTY(persistent_buffer_changed, "memory-error", "was changed before MPI_Wait") {
    int data = 1;
    if (rank == 0) {
        MPI_Request request;
        MPI_Send_init(&data, 1, MPI_INT, 1, 0, world, &request);  // HERE
        MPI_Start(&request);
        data = 2;
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else if (rank == 1) {
        MPI_Recv(&data, 1, MPI_INT, 0, 0, world, MPI_STATUS_IGNORE);
    }
}

FAULTY(put_buffer_changed, "memory-error", "was changed before MPI_Win_fence") {
    int shown[ranks] = {};
    int data = 1;
    MPI_Win window = window_on(shown, ranks);
    MPI_Win_fence(0, window);
    MPI_Put(&data, 1, MPI_INT, 0, rank, 1, MPI_INT, window);  // HERE
    data = 2;
    MPI_Win_fence(0, window);
}

FAULTY(get_read_before_unlock, "memory-error", "reads the buffer of MPI_Get") {
    int shown = 5;
    int got = 0;
    MPI_Win window = window_on(&shown, 1);
    MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
    MPI_Get(&got, 1, MPI_INT, 0, 0, 1, MPI_INT, window);  // HERE
    require(got == 5);                                    // HERE
    MPI_Win_unlock(0, window);
    MPI_Win_free(&window);
}

FAULTY(put_outside_an_epoch, "crash", "outside an epoch") {
    int shown[ranks] = {};
    MPI_Win window = window_on(shown, ranks);
    MPI_Put(&rank, 1, MPI_INT, 0, rank, 1, MPI_INT, window);  // HERE
    MPI_Win_fence(0, window);
}

FAULTY(closing_fence_missing, "rule-broken", "is never completed") {
    int shown[ranks] = {};
    MPI_Win window = window_on(shown, ranks);
    MPI_Win_fence(0, window);
    MPI_Put(&rank, 1, MPI_INT, 0, rank, 1, MPI_INT, window);  // HERE
    MPI_Win_free(&window);
}

FAULTY(wait_missing, "rule-broken", "without finishing the request") {
    int got = 0;
    MPI_Request request;
    MPI_Isend(&rank, 1, MPI_INT, (rank + 1) % ranks, 0, world, &request);  // HERE
    MPI_Recv(&got, 1, MPI_INT, (rank + 2) % ranks, 0, world, MPI_STATUS_IGNORE);
}

FAULTY(receive_request_freed, "rule-broken", "nothing can tell when") {
    static int got = 0;
    MPI_Request request;
    MPI_Irecv(&got, 1, MPI_INT, (rank + 2) % ranks, 0, world, &request);  // HERE
    MPI_Request_free(&request);                                           // HERE
    MPI_Send(&rank, 1, MPI_INT, (rank + 1) % ranks, 0, world);
}

FAULTY(wait_without_a_request, "crash", "no call has started") {
    std::vector<MPI_Request> requests(2);
    MPI_Ibarrier(world, requests.data());
    MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);  // HERE
}
