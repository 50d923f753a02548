target_sources(strand_technologies PRIVATE technology.cpp)

strand_library(strand_openmp_probe driver/probe.cpp driver/race_detection.cpp)
add_dependencies(strand_technologies strand_openmp_probe)

strand_test(openmp_test SOURCES openmp_test.cpp LIBRARIES strand_technologies)
