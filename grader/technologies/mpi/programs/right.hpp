// Right designs, each close to one of the faults.

RIGHT(column_received_as_a_row) {
    int matrix[3][3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
    int row[5] = {0, 0, 0, -1, -1};
    MPI_Datatype column;
    MPI_Type_vector(3, 1, 3, MPI_INT, &column);
    MPI_Type_commit(&column);
    MPI_Request both[2];
    MPI_Irecv(row, 5, MPI_INT, (rank + 2) % ranks, 0, world, &both[0]);
    MPI_Isend(&matrix[0][1], 1, column, (rank + 1) % ranks, 0, world, &both[1]);
    MPI_Type_free(&column);
    matrix[1][0] = matrix[1][1];  // It lies in a gap, and a send buffer may be read.
    MPI_Waitall(2, both, MPI_STATUSES_IGNORE);
    require(row[2] == 8 && row[3] == -1);
}

RIGHT(columns_gathered_between_each_other) {
    const int own[2] = {rank, rank + 10};
    int matrix[2][ranks] = {};
    MPI_Datatype column;
    MPI_Datatype narrow;
    MPI_Type_vector(2, 1, ranks, MPI_INT, &column);
    MPI_Type_create_resized(column, 0, sizeof(int), &narrow);
    MPI_Request request;
    MPI_Iallgather(own, 2, MPI_INT, matrix, 1, committed(narrow), world, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Type_free(&narrow);
    MPI_Type_free(&column);
    require(matrix[0][2] == 2 && matrix[1][1] == 11);
}

RIGHT(struct_type_made_once_and_kept) {
    static MPI_Datatype type = pair_of(MPI_INT, MPI_FLOAT);
    Sample both[2] = {{rank, 1}, {rank, 2}};
    ::MPI_Bcast(&both[0].id, 2, type, 2, world);
    require(both[1].id == 2);
}

RIGHT(members_sent_by_their_addresses) {
    std::vector<double> far(1, rank);
    int near = rank;
    MPI_Aint starts[2];
    MPI_Get_address(&near, &starts[0]);
    MPI_Get_address(far.data(), &starts[1]);
    const int lengths[] = {1, 1};
    const MPI_Datatype types[] = {MPI_INT, MPI_DOUBLE};
    MPI_Datatype type;
    MPI_Type_create_struct(2, lengths, starts, types, &type);
    MPI_Request request;
    MPI_Ibcast(MPI_BOTTOM, 1, committed(type), 1, world, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Type_free(&type);
    require(near == 1 && far[0] == 1);
}

RIGHT(packed_and_raw_bytes) {
    char packed[16];
    int position = 0;
    long got = 0;
    const long sent = 5;
    MPI_Pack(&sent, 1, MPI_LONG, packed, sizeof packed, &position, world);
    MPI_Sendrecv(packed, position, MPI_PACKED, (rank + 1) % ranks, 0, &got, 1, MPI_LONG,
                 (rank + 2) % ranks, 0, world, MPI_STATUS_IGNORE);
    require(got == 5);
    MPI_Bcast(&got, sizeof got, MPI_BYTE, 0, world);
    alignas(long) unsigned char room[sizeof(long)] = {};
    MPI_Bcast(room, 1, MPI_LONG, 0, world);
}

RIGHT(in_place_with_ignored_arguments) {
    int all[ranks] = {};
    const int counts[] = {1, 1, 1};
    const int starts[] = {0, 1, 2};
    MPI_Request request;
    if (rank == 0) {
        MPI_Igatherv(MPI_IN_PLACE, -1, MPI_DATATYPE_NULL, all, counts, starts, MPI_INT, 0, world,
                     &request);
        all[0] = 9;  // The root's own slice is not MPI's.
    } else {
        MPI_Igatherv(&rank, 1, MPI_INT, NULL, nullptr, nullptr, MPI_DATATYPE_NULL, 0, world,
                     &request);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    require(rank != 0 || (all[0] == 9 && all[2] == 2));
    all[rank] = rank;
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, all, 1, MPI_INT, world);
    MPI_Reduce(rank == 0 ? MPI_IN_PLACE : all, all, ranks, MPI_INT, MPI_SUM, 0, world);
    require(all[2] == (rank == 0 ? 6 : 2));
    MPI_Alltoall(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, all, 1, MPI_INT, world);
    require(all[0] == 3 * rank);
}

RIGHT(empty_shares_and_backward_displacements) {
    const int all[2] = {7, 8};
    const int counts[] = {1, 0, 1};
    const int starts[] = {1, 1, 0};
    std::vector<int> own(counts[rank]);
    MPI_Scatterv(all, counts, starts, MPI_INT, own.data(), counts[rank], MPI_INT, 0, world);
    require(own.empty() || own[0] == all[starts[rank]]);
}

RIGHT(scans_and_scattered_sums) {
    int before = -1;
    int through = 0;
    MPI_Request both[2];
    MPI_Iexscan(&rank, &before, 1, MPI_INT, MPI_SUM, world, &both[0]);
    MPI_Iscan(&rank, &through, 1, MPI_INT, MPI_SUM, world, &both[1]);
    const int all[4] = {1, 2, 3, 4};
    const int counts[] = {2, 1, 1};
    int own[2];
    MPI_Reduce_scatter(all, own, counts, MPI_INT, MPI_SUM, world);
    MPI_Waitall(2, both, MPI_STATUSES_IGNORE);
    require(rank != 2 || (before == 1 && through == 3 && own[0] == 12));
}

RIGHT(halo_with_no_neighbour_at_the_ends) {
    int cells[3] = {-1, rank, -1};
    const int left = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    const int right = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
    MPI_Request all[4];
    MPI_Irecv(&cells[0], 1, MPI_INT, left, 0, world, &all[0]);
    MPI_Irecv(&cells[2], 1, MPI_INT, right, 0, world, &all[1]);
    MPI_Isend(&cells[1], 1, MPI_INT, left, 0, world, &all[2]);
    MPI_Isend(&cells[1], 1, MPI_INT, right, 0, world, &all[3]);
    int sum = cells[1];
    for (int left_over = 4, done = 0, indices[4]; left_over > 0; left_over -= done) {
        MPI_Waitsome(4, all, &done, indices, MPI_STATUSES_IGNORE);
    }
    sum += cells[0] + cells[2];
    require(rank != 1 || sum == 3);
    MPI_Sendrecv_replace(&sum, 1, MPI_INT, right, 0, left, 0, world, MPI_STATUS_IGNORE);
    require(rank != 2 || sum == 3);
}

RIGHT(one_tag_for_two_types_completed_backwards) {
    int count = 4;
    float weight = 0.5;
    MPI_Request both[2];
    if (rank == 0) {
        MPI_Irecv(&count, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, world, &both[0]);
        MPI_Irecv(&weight, 1, MPI_FLOAT, 1, 0, world, &both[1]);
        MPI_Wait(&both[1], MPI_STATUS_IGNORE);
        MPI_Wait(&both[0], MPI_STATUS_IGNORE);
    } else if (rank == 1) {
        MPI_Send(&count, 1, MPI_INT, 0, 0, world);
        MPI_Send(&weight, 1, MPI_FLOAT, 0, 0, world);
    }
}

RIGHT(work_dealt_to_whoever_asks) {
    constexpr int tasks = 9;
    int task = 0;
    int sum = 0;
    for (int next = 1; rank == 0 && next < tasks + ranks; ++next) {
        MPI_Status status;
        MPI_Recv(&task, 1, MPI_INT, MPI_ANY_SOURCE, 0, world, &status);
        sum += task;
        MPI_Send(&next, 1, MPI_INT, status.MPI_SOURCE, 0, world);
    }
    while (rank != 0 && task <= tasks) {
        MPI_Send(&task, 1, MPI_INT, 0, 0, world);
        MPI_Recv(&task, 1, MPI_INT, 0, 0, world, MPI_STATUS_IGNORE);
    }
    require(rank != 0 || sum == 45);
}

RIGHT(sizes_found_by_polling_probes) {
    for (int left = ranks - 1; rank == 0 && left > 0;) {
        int found = 0;
        MPI_Message message;
        MPI_Status status;
        MPI_Improbe(MPI_ANY_SOURCE, 0, world, &found, &message, &status);
        if (int count = 0; found != 0) {
            MPI_Get_count(&status, MPI_INT, &count);
            std::vector<int> got(count);
            MPI_Mrecv(got.data(), count, MPI_INT, &message, MPI_STATUS_IGNORE);
            require(got == std::vector<int>(status.MPI_SOURCE, 7));
            --left;
        }
    }
    if (rank != 0) {
        MPI_Send(std::vector<int>(rank, 7).data(), rank, MPI_INT, 0, 0, world);
    }
}

RIGHT(persistent_ring_with_buffers_reused) {
    int out = rank;
    int in = 0;
    MPI_Request both[2];
    MPI_Send_init(&out, 1, MPI_INT, (rank + 1) % ranks, 0, world, &both[0]);
    MPI_Recv_init(&in, 1, MPI_INT, (rank + 2) % ranks, 0, world, &both[1]);
    for (int step = 0; step < ranks; ++step) {
        MPI_Startall(2, both);
        for (int index = 0, done = 0; done == 0 || index != MPI_UNDEFINED;) {
            MPI_Testany(2, both, &index, &done, MPI_STATUS_IGNORE);
        }
        out = in;
    }
    MPI_Request_free(&both[0]);
    MPI_Request_free(&both[1]);
    require(out == rank);
}

RIGHT(receive_cancelled_and_send_let_go) {
    int got = -1;
    MPI_Request request;
    MPI_Irecv(&got, 1, MPI_INT, MPI_ANY_SOURCE, 5, world, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    require(got == -1);
    int sent = rank;
    MPI_Isend(&sent, 1, MPI_INT, (rank + 1) % ranks, 0, world, &request);
    MPI_Request_free(&request);
    MPI_Irecv(&got, 1, MPI_INT, (rank + 2) % ranks, 0, world, &request);
    for (int done = 0; done == 0;) {
        MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE);
    }
    require(got == (rank + 2) % ranks);
    got = 0;
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Barrier(world);
    sent = got;
    require(sent == 0);
}

RIGHT(halves_that_do_different_things) {
    MPI_Comm half;
    MPI_Comm_split(world, rank % 2, -rank, &half);
    int data = rank;
    if (rank % 2 == 0) {
        MPI_Bcast(&data, 1, MPI_INT, 0, half);
    } else {
        MPI_Barrier(half);
    }
    MPI_Comm_free(&half);
    require(data == (rank == 1 ? 1 : 2));
}

RIGHT(fences_between_put_and_get) {
    int shown[ranks] = {};
    int got[ranks] = {};
    MPI_Win window = window_on(shown, ranks);
    MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
    MPI_Put(&rank, 1, MPI_INT, 0, rank, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    MPI_Get(got, ranks, MPI_INT, 0, 0, ranks, MPI_INT, window);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    MPI_Win_free(&window);
    require(got[1] == 1 && got[2] == 2);
}

RIGHT(shared_counter_under_locks) {
    int* counter = nullptr;
    MPI_Win window;
    MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, world, &counter, &window);
    *counter = 0;
    MPI_Barrier(world);
    MPI_Win_lock_all(0, window);
    int sum = 0;
    for (int ticket = 0, one = 1; ticket < 10; sum += ticket < 10 ? ticket : 0) {
        MPI_Fetch_and_op(&one, &ticket, MPI_INT, 0, 0, MPI_SUM, window);
        MPI_Win_flush(0, window);
    }
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, world);
    require(sum == 45);
}

RIGHT(one_block_sent_to_all_by_alltoallv) {
    int got[ranks];
    const int counts[] = {1, 1, 1};
    const int same[] = {0, 0, 0};
    const int apart[] = {0, 1, 2};
    MPI_Alltoallv(&rank, counts, same, MPI_INT, got, counts, apart, MPI_INT, world);
    require(got[2] == 2);
}
