target_sources(strand_technologies PRIVATE race_detector.cpp technology.cpp)

strand_library(strand_threads_probe driver/probe.cpp driver/watch.cpp)
add_dependencies(strand_technologies strand_threads_probe)

strand_test(technologies_test SOURCES race_detector_test.cpp LIBRARIES strand_technologies)
