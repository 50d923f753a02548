include_directories(..)
strand_test(itemset_judge_test
    SOURCES handout_test.cpp judge_test.cpp
        apriori.cpp explain.cpp inputs.cpp packing.cpp serial.cpp shortcuts.cpp
    LIBRARIES strand_datasets strand_judge)
strand_test(itemset_run_test SOURCES run_test.cpp LIBRARIES strand_datasets)
