strand_library(strand_support
    csv.cpp encoding.cpp files.cpp interrupt.cpp locations.cpp process.cpp process_tree.cpp
    progress.cpp resources.cpp sha256.cpp shell_words.cpp symbolizer.cpp text.cpp)
target_link_libraries(strand_support PUBLIC fmt::fmt Threads::Threads PRIVATE OpenSSL::Crypto)
set_source_files_properties(locations.cpp PROPERTIES
    COMPILE_DEFINITIONS STRAND_HOST_COMPILER="${CMAKE_CXX_COMPILER}")
# Judges link this library too, and need no OpenSSL.
set_source_files_properties(sha256.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
strand_stage_headers(strand_support
    csv.hpp descriptor.hpp errors.hpp files.hpp resources.hpp stopwatch.hpp text.hpp)

strand_test(support_test SOURCES job_test.cpp resources_test.cpp support_test.cpp)
