strand_module(strand_run
    cluster.cpp diagnosis.cpp driver_process.cpp judge_client.cpp launch.cpp sanitizer_report.cpp session.cpp)
target_link_libraries(strand_run PUBLIC strand_sim strand_toolchain)

if(STRAND_TESTS)
    add_test(NAME cluster_test COMMAND
        ${CMAKE_CURRENT_SOURCE_DIR}/cluster_test.sh $<TARGET_FILE:strand> ${MPIEXEC_EXECUTABLE})
    set_tests_properties(cluster_test PROPERTIES ENVIRONMENT STRAND_COURSE=${PROJECT_SOURCE_DIR})
endif()
