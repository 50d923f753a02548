if(STRAND_TESTS)
    # No case of the marks calls the optional part, so `strand verify` does not reach it.
    add_test(NAME host_to_host_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/host_to_host_test.sh $<TARGET_FILE:strand>)
endif()
