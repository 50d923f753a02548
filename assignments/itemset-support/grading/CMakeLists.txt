include_directories(..)
strand_test(itemset_test
    SOURCES handout_test.cpp judge_test.cpp
        apriori.cpp explain.cpp inputs.cpp packing.cpp serial.cpp shortcuts.cpp
    LIBRARIES strand_datasets strand_judge)
strand_test(itemset_test SOURCES run_test.cpp LIBRARIES strand_datasets)

if(STRAND_TESTS)
    list(TRANSFORM MPI_CXX_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE mpi_includes)
    add_test(NAME itemset_projected_test
        COMMAND ${PROJECT_SOURCE_DIR}/reference/itemset-support/projected_test.sh
            $<TARGET_FILE:strand-simcc> ${mpi_includes})
endif()
