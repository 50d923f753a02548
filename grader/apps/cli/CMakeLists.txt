find_package(CLI11 REQUIRED)

add_executable(strand
    bench_command.cpp check_command.cpp course_commands.cpp doctor_command.cpp estimating.cpp
    hint_command.cpp main.cpp options.cpp remote_commands.cpp run_command.cpp sim_command.cpp
    submit_command.cpp update_command.cpp watch_command.cpp)
target_link_libraries(strand PRIVATE strand_bench strand_hand_in CLI11::CLI11)
if(STRAND_INSTRUCTOR)
    target_sources(strand PRIVATE authoring_commands.cpp grade_command.cpp handing_out_commands.cpp
        server_commands.cpp totals_command.cpp)
    add_dependencies(strand strand-estimate strand-remote strand-server)
    target_link_libraries(strand PRIVATE strand_classroom strand_platforms strand_site strand_verify)
endif()
target_compile_definitions(strand PRIVATE STRAND_INSTRUCTOR=$<BOOL:${STRAND_INSTRUCTOR}>)
strand_unify(strand)
target_compile_options(strand PRIVATE -O0)
set_target_properties(strand PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

install(TARGETS strand DESTINATION lib/strand COMPONENT program)

strand_test(apps_test SOURCES cli_test.cpp formats_test.cpp student_test.cpp
    LIBRARIES strand_classroom strand_verify nlohmann_json::nlohmann_json)
