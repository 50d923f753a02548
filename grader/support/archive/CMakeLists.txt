find_package(LibArchive REQUIRED)

# Archives come from students, so a helper with limits of its own opens them.
strand_helper(strand-archive archiver.cpp)
target_compile_options(strand-archive PRIVATE -O0)
target_include_directories(strand-archive SYSTEM PRIVATE ${LibArchive_INCLUDE_DIRS})

# Cluster nodes seldom have libarchive, so its static form is taken where there is one. That needs
# some of the libraries that the shared form names, which are common.
cmake_path(REPLACE_EXTENSION LibArchive_LIBRARIES .a OUTPUT_VARIABLE static_archive)
if(EXISTS ${static_archive})
    execute_process(COMMAND ldd ${LibArchive_LIBRARIES} OUTPUT_VARIABLE listing
        COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL "/[^ ]+" needed "${listing}")
    # The compiler links a C library of its own, which under conda is not the system's.
    list(FILTER needed EXCLUDE REGEX "/(ld-linux[^/]*|lib(c|m|dl|rt|pthread))\\.so")
    target_link_libraries(strand-archive PRIVATE ${static_archive} -Wl,--as-needed ${needed})
else()
    target_link_libraries(strand-archive PRIVATE LibArchive::LibArchive)
endif()
target_link_libraries(strand-archive PRIVATE strand_support)

strand_module(strand_archive archive.cpp)
target_link_libraries(strand_archive PUBLIC strand_support)
add_dependencies(strand_archive strand-archive)
