find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)

strand_module(strand_course assignment.cpp course.cpp course_settings.cpp moment.cpp
    skeleton.cpp sources.cpp toml_table.cpp)
# toml++ is used as headers alone, so that the program runs on nodes that lack its library.
target_include_directories(strand_course SYSTEM PRIVATE ${TOML_INCLUDE_DIR})
target_link_libraries(strand_course PUBLIC strand_judge strand_support)

strand_test(assignment_test SOURCES assignment_test.cpp LIBRARIES strand_course)
