strand_library(strand_mpi_probe
    probe/collectives.cpp probe/monitor.cpp probe/point_to_point.cpp probe/team.cpp)
target_link_libraries(strand_mpi_probe PUBLIC MPI::MPI_CXX)
