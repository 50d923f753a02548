strand_library(strand_judge
    judge.cpp ordered_text.cpp piece_run.cpp settings.cpp spot_check.cpp text_writer.cpp)
target_link_libraries(strand_judge PUBLIC strand_support)

strand_library(strand_driver driver.cpp fault.cpp)

# The grader compiles the last two itself, for whichever backend it uses.
file(GLOB headers CONFIGURE_DEPENDS *.hpp *.cuh)
strand_stage_headers(strand_driver ${headers} idle_driver.cpp memory_limit.cpp)

strand_test(support_test
    SOURCES harness_test.cpp piece_run_test.cpp simple_judge_test.cpp spot_check_test.cpp
    LIBRARIES strand_judge)

if(STRAND_TESTS)
    add_test(NAME courier_test
        COMMAND strand sim -I ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/courier_test.cu)
endif()
