# Judges use fmt, zlib and ISA-L, which the compiler finds by itself only among the system's
# libraries.
get_target_property(fmt_include fmt::fmt INTERFACE_INCLUDE_DIRECTORIES)
get_target_property(fmt_library fmt::fmt LOCATION)
cmake_path(GET fmt_library PARENT_PATH fmt_folder)
if(NOT fmt_include STREQUAL "/usr/include")
    set(judge_flags -isystem ${fmt_include})
endif()
cmake_path(GET ISAL_LIBRARY PARENT_PATH isal_folder)
set(judge_libraries -L${fmt_folder} -Wl,-rpath,${fmt_folder} -lfmt -lz
    -L${isal_folder} -Wl,-rpath,${isal_folder} -lisal)

# A cluster's nodes will not have ISA-L, and Debian has no static one. So the runtime carries a copy.
file(GLOB isal_files ${isal_folder}/libisal.so*)
file(COPY ${isal_files} DESTINATION ${STRAND_RUNTIME}/lib)

configure_file(configured.hpp.in ${PROJECT_BINARY_DIR}/generated/grader/core/toolchain/configured.hpp)

strand_module(strand_toolchain
    blame.cpp builder.cpp cache.cpp commands.cpp editor.cpp machine.cpp plan.cpp prelude.cpp trusted.cpp)
target_include_directories(strand_toolchain PUBLIC ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(strand_toolchain PUBLIC strand_course strand_sandbox)
add_dependencies(strand_toolchain strand_datasets strand_driver)

strand_test(core_test SOURCES machine_test.cpp prelude_test.cpp LIBRARIES strand_toolchain)
