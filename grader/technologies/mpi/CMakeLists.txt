foreach(library IN LISTS MPI_CXX_LIBRARIES)
    cmake_path(GET library PARENT_PATH folder)
    list(APPEND library_folders ${folder})
endforeach()
list(REMOVE_DUPLICATES library_folders)
configure_file(configured.hpp.in ${PROJECT_BINARY_DIR}/generated/grader/technologies/mpi/configured.hpp)

target_sources(strand_technologies PRIVATE board_monitor.cpp cluster.cpp technology.cpp)

strand_library(strand_mpi_probe
    driver/buffer.cpp driver/call.cpp driver/collective.cpp driver/collective_calls.cpp
    driver/communicators.cpp driver/datatypes.cpp driver/handles.cpp driver/loans.cpp
    driver/messages.cpp driver/one_sided.cpp driver/page.cpp driver/point_to_point.cpp
    driver/requests.cpp driver/schedule.cpp driver/shadow.cpp driver/signature.cpp
    driver/team.cpp driver/traffic.cpp)
strand_stage_headers(strand_mpi_probe include/mpi.h)
target_link_libraries(strand_mpi_probe PUBLIC MPI::MPI_CXX)
add_dependencies(strand_technologies strand_mpi_probe)

strand_test(technologies_test SOURCES specimens_test.cpp LIBRARIES strand_technologies)

if(STRAND_TESTS)
    add_test(NAME cluster_test COMMAND
        ${CMAKE_CURRENT_SOURCE_DIR}/cluster_test.sh $<TARGET_FILE:strand> ${MPIEXEC_EXECUTABLE})
    set_tests_properties(cluster_test PROPERTIES ENVIRONMENT STRAND_COURSE=${PROJECT_SOURCE_DIR})
endif()
