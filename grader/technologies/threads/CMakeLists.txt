strand_library(strand_threads_probe probe.cpp)
