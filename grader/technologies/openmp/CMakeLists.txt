target_sources(strand_technologies PRIVATE technology.cpp)

strand_library(strand_openmp_probe
    driver/late_stores.cpp driver/probe.cpp driver/race_detection.cpp)
target_compile_options(strand_openmp_probe PRIVATE -foptimize-sibling-calls)
add_dependencies(strand_technologies strand_openmp_probe)

strand_test(technologies_test SOURCES openmp_test.cpp LIBRARIES strand_technologies)
