include_directories(..)
strand_test(suffix_sort_test
    SOURCES handout_test.cpp judge_test.cpp explain.cpp serial.cpp texts.cpp
    LIBRARIES strand_datasets strand_judge)
strand_test(suffix_sort_test SOURCES run_test.cpp LIBRARIES strand_datasets)
