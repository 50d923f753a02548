# In a student's bundle, `strand` has this built when it is first needed.
strand_helper(strand-remote account.cpp connection.cpp main.cpp)
target_compile_options(strand-remote PRIVATE -O0)
target_link_libraries(strand-remote PRIVATE strand_technologies nlohmann_json::nlohmann_json)
if(NOT STRAND_INSTRUCTOR)
    set_target_properties(strand-remote PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
