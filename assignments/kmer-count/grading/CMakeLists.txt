if(STRAND_TESTS)
    add_test(NAME kmer_count_run_test COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run_test.sh $<TARGET_FILE:strand>)
    set_tests_properties(kmer_count_run_test PROPERTIES
        ENVIRONMENT "STRAND_COURSE=${PROJECT_SOURCE_DIR};STRAND_LOCKS=kmer_count_run_test")
endif()
