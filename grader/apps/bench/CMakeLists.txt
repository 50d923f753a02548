strand_module(strand_bench bench.cpp limits.cpp peers.cpp tracks.cpp workloads.cpp)
target_link_libraries(strand_bench PUBLIC strand_technologies)

# The grader compiles the gauges itself, when it first needs them.
file(GLOB gauges CONFIGURE_DEPENDS gauges/*)
strand_stage_headers(strand_bench ${gauges})

# Only `make bench-pages` and the tests need these.
strand_module(strand_pages pages/figures.cpp pages/pages.cpp)
target_link_libraries(strand_pages PUBLIC strand_markdown strand_report)
add_executable(strand-bench-pages pages/main.cpp)
target_link_libraries(strand-bench-pages PRIVATE strand_pages)
set_target_properties(strand_pages strand-bench-pages PROPERTIES
    EXCLUDE_FROM_ALL ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

strand_test(apps_test
    SOURCES bench_test.cpp pages/pages_test.cpp LIBRARIES strand_bench strand_pages)
