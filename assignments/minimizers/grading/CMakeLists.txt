include_directories(../..)
set(tiles_test ${PROJECT_SOURCE_DIR}/reference/common/minimizer_tiles_test.cpp)
strand_test(minimizers_test
    SOURCES handout_test.cpp judge_test.cpp run_test.cpp ${tiles_test}
        answers.cpp inputs.cpp judging.cpp serial.cpp
    LIBRARIES strand_datasets strand_judge)
