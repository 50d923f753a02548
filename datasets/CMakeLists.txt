file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB headers CONFIGURE_DEPENDS *.hpp)
file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
list(REMOVE_ITEM sources ${tests})
list(FILTER headers EXCLUDE REGEX "/test_files\\.hpp$")

strand_library(strand_datasets ${sources})
target_link_libraries(strand_datasets PUBLIC strand_support ZLIB::ZLIB PRIVATE isal)
# These loops visit every base of gigabytes.
target_compile_options(strand_datasets PRIVATE -O2)
strand_stage_headers(strand_datasets ${headers})

strand_test(datasets_test SOURCES ${tests} LIBRARIES strand_datasets)
