find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)

strand_module(strand_course assignment.cpp check_settings.cpp course.cpp course_settings.cpp moment.cpp
    skeleton.cpp sources.cpp toml_table.cpp version.cpp)
# toml++ is used as headers alone, so that the program runs on nodes that lack its library.
target_include_directories(strand_course SYSTEM PRIVATE ${TOML_INCLUDE_DIR})
target_link_libraries(strand_course PUBLIC strand_judge strand_support)

# Nodes lack Abseil too, so its static form is taken where there is one; conda has none.
get_target_property(absl_time absl::time LOCATION)
cmake_path(GET absl_time PARENT_PATH absl_folder)
file(GLOB absl_archives ${absl_folder}/libabsl_*.a)
if(absl_archives)
    target_include_directories(strand_course SYSTEM PRIVATE
        $<TARGET_PROPERTY:absl::time,INTERFACE_INCLUDE_DIRECTORIES>)
    target_link_libraries(strand_course PRIVATE -Wl,--start-group ${absl_archives} -Wl,--end-group)
else()
    target_link_libraries(strand_course PRIVATE absl::time)
endif()

strand_test(core_test SOURCES assignment_test.cpp LIBRARIES strand_technologies)
