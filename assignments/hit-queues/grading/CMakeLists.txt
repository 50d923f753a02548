include_directories(..)
if(STRAND_TESTS)
    add_library(hit_queues_judge STATIC EXCLUDE_FROM_ALL
        explain.cpp explain_drills.cpp files.cpp fresh_reads.cpp generate.cpp seeds.cpp serial.cpp
        shrink.cpp timed_answers.cpp)
    strand_unify(hit_queues_judge)
    target_link_libraries(hit_queues_judge PUBLIC strand_datasets strand_judge)
    strand_test(hit_queues_test
        SOURCES handout_test.cpp serial_test.cpp judge_test.cpp run_test.cpp
        LIBRARIES hit_queues_judge)
endif()
