# The catalogue: a folder each, in the order in which they shape a plan. One that brings a compiler
# comes first, then those that add builds, then those that add to every build.
set(technologies cuda threads openmp mpi)

foreach(technology IN LISTS technologies)
    string(APPEND declarations "namespace ${technology} { const Technology& technology(); }\n")
    string(APPEND entries "&${technology}::technology(), ")
endforeach()
configure_file(catalogue.cpp.in catalogue.cpp)

strand_module(strand_technologies ${CMAKE_CURRENT_BINARY_DIR}/catalogue.cpp)
target_link_libraries(strand_technologies PUBLIC strand_check)
foreach(technology IN LISTS technologies)
    add_subdirectory(${technology})
    # What solutions, drivers and judges include of it.
    file(GLOB headers CONFIGURE_DEPENDS ${technology}/counters.hpp ${technology}/driver/*.hpp
        ${technology}/driver/*.cuh ${technology}/driver/*.cu)
    list(APPEND staged ${headers})
endforeach()
strand_stage_headers(strand_technologies ${staged})
