// Datatypes and counts that do not match each other, or the buffer.

FAULTY(int_received_as_float, "memory-error", "datatypes do not match") {
    int sent = 1;
    float got = 0;
    if (rank == 0) {
        MPI_Send(&sent, 1, MPI_INT, 1, 0, world);  // HERE
    } else if (rank == 1) {
        MPI_Recv(&got, 1, MPI_FLOAT, 0, 0, world, MPI_STATUS_IGNORE);  // HERE
    }
}

FAULTY(two_ints_received_as_one_long, "memory-error", "sends 2 MPI_INT") {
    int sent[2] = {};
    long got = 0;
    MPI_Request request;
    if (rank == 0) {
        MPI_Isend(sent, 2, MPI_INT, 1, 7, world, &request);  // HERE
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else if (rank == 1) {
        MPI_Irecv(&got, 1, MPI_LONG, 0, MPI_ANY_TAG, world, &request);  // HERE
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

FAULTY(message_truncated, "memory-error", "would be truncated") {
    int data[4] = {};
    if (rank == 0) {
        MPI_Send(data, 4, MPI_INT, 1, 0, world);  // HERE
    } else if (rank == 1) {
        MPI_Recv(data, 3, MPI_INT, 0, 0, world, MPI_STATUS_IGNORE);  // HERE
    }
}

FAULTY(struct_members_swapped, "memory-error", "1 of {1 MPI_FLOAT, 1 MPI_INT}") {
    Sample one = {};
    MPI_Datatype type = rank == 0 ? pair_of(MPI_INT, MPI_FLOAT) : pair_of(MPI_FLOAT, MPI_INT);
    if (rank == 0) {
        MPI_Send(&one, 1, type, 1, 0, world);  // HERE
    } else if (rank == 1) {
        MPI_Recv(&one, 1, type, 0, 0, world, MPI_STATUS_IGNORE);  // HERE
    }
}

FAULTY(vector_of_other_type_on_copied_communicator, "memory-error", "sends 4 MPI_FLOAT") {
    float matrix[4][4] = {};
    int row[4];
    MPI_Comm copy;
    MPI_Comm_dup(world, &copy);
    MPI_Datatype column;
    MPI_Type_vector(4, 1, 4, MPI_FLOAT, &column);
    if (rank == 0) {
        MPI_Send(matrix, 1, committed(column), 1, 0, copy);  // HERE
    } else if (rank == 1) {
        MPI_Recv(row, 4, MPI_INT, 0, 0, copy, MPI_STATUS_IGNORE);  // HERE
    }
}

FAULTY(persistent_types_differ, "memory-error", "datatypes do not match") {
    double sent = 1;
    long got = 0;
    MPI_Request both[2];
    MPI_Send_init(&sent, 1, MPI_DOUBLE, (rank + 1) % ranks, 0, world, &both[0]);  // HERE
    MPI_Recv_init(&got, 1, MPI_LONG, (rank + 2) % ranks, 0, world, &both[1]);     // HERE
    MPI_Startall(2, both);
    MPI_Waitall(2, both, MPI_STATUSES_IGNORE);
}

FAULTY(probed_message_of_other_type, "memory-error", "datatypes do not match") {
    int sent = 1;
    float got = 0;
    if (rank == 0) {
        MPI_Send(&sent, 1, MPI_INT, 1, 0, world);  // HERE
    } else if (rank == 1) {
        MPI_Message message;
        MPI_Mprobe(0, 0, world, &message, MPI_STATUS_IGNORE);
        MPI_Mrecv(&got, 1, MPI_FLOAT, &message, MPI_STATUS_IGNORE);  // HERE
    }
}

FAULTY(broadcast_types_differ, "memory-error", "datatypes do not match") {
    Sample one = {};
    MPI_Bcast(&one, 2, rank == 0 ? MPI_INT : MPI_FLOAT, 0, world);  // HERE
}

FAULTY(nonblocking_broadcast_counts_differ, "deadlock", "counts must be equal") {
    int data[3] = {};
    MPI_Request request;
    MPI_Ibcast(data, rank == 2 ? 3 : 2, MPI_INT, 0, world, &request);  // HERE
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

FAULTY(gatherv_expects_more, "deadlock", "rank 2 sends 1 MPI_INT") {
    int all[4];
    const int counts[] = {1, 1, 2};
    const int starts[] = {0, 1, 2};
    MPI_Gatherv(&rank, 1, MPI_INT, all, counts, starts, MPI_INT, 0, world);  // HERE
}

FAULTY(allgather_count_for_all_ranks, "deadlock", "the count for one rank") {
    int all[ranks];
    MPI_Allgather(&rank, 1, MPI_INT, all, ranks, MPI_INT, world);  // HERE
}

FAULTY(alltoallv_counts_not_exchanged, "deadlock", "counts must be equal") {
    int out[6] = {};
    int in[6];
    const int counts[] = {1, 2, 3};
    const int starts[] = {0, 1, 3};
    MPI_Alltoallv(out, counts, starts, MPI_INT, in, counts, starts, MPI_INT, world);  // HERE
}

FAULTY(int_for_offsets, "memory-error", "holds 64-bit unsigned integers. Use MPI_UINT64_T") {
    std::vector<std::uint64_t> offsets(4);
    MPI_Bcast(offsets.data(), 4, MPI_INT, 0, world);  // HERE
}

FAULTY(doubles_summed_as_longs, "memory-error", "Use MPI_DOUBLE") {
    double sum = 1;
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_LONG, MPI_SUM, world);  // HERE
}

FAULTY(derived_type_of_wrong_width, "memory-error", "Use MPI_UINT64_T") {
    std::uint64_t range[2] = {};
    MPI_Datatype two;
    MPI_Type_contiguous(2, MPI_UINT32_T, &two);
    MPI_Bcast(range, 1, committed(two), 0, world);  // HERE
}

FAULTY(address_of_the_vector, "memory-error", "pass its data()") {
    std::vector<int> numbers(2);
    MPI_Bcast(&numbers, 2, MPI_INT, 0, world);  // HERE
}

FAULTY(put_of_other_type, "memory-error", "origin and the target do not match") {
    int shown[2] = {};
    const float weight = 1;
    MPI_Win window = window_on(shown, 2);
    MPI_Win_fence(0, window);
    MPI_Put(&weight, 1, MPI_FLOAT, 0, 0, 1, MPI_INT, window);  // HERE
    MPI_Win_fence(0, window);
}

NOTED(signed_sent_unsigned_received, "sends MPI_INT, but") {
    int sent = 1;
    unsigned got = 0;
    if (rank == 0) {
        MPI_Send(&sent, 1, MPI_INT, 1, 0, world);  // HERE
    } else if (rank == 1) {
        MPI_Recv(&got, 1, MPI_UNSIGNED, 0, 0, world, MPI_STATUS_IGNORE);  // HERE
    }
}

NOTED(signed_type_for_unsigned_buffer, "signedness") {
    std::uint32_t modulus = 7;
    MPI_Bcast(&modulus, 1, MPI_INT, 0, world);  // HERE
}

NOTED(characters_for_bytes, "MPI_BYTE if the count is in bytes") {
    long size = 7;
    MPI_Bcast(&size, sizeof size, MPI_CHAR, 0, world);  // HERE
}
