include_directories(../..)
set(tiles_test ${PROJECT_SOURCE_DIR}/reference/common/minimizer_tiles_test.cpp)
strand_test(minimizers_test
    SOURCES handout_test.cpp judge_test.cpp run_test.cpp ${tiles_test}
        answers.cpp inputs.cpp judging.cpp serial.cpp
    LIBRARIES strand_datasets strand_judge)
if(STRAND_TESTS)
    # A precompiled fmt leaves __OPTIMIZE__ defined, which the vector intrinsics take at its word.
    set_target_properties(minimizers_test PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endif()
