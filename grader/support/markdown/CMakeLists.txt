# A student's machine need not have cmark-gfm.
if(NOT STRAND_INSTRUCTOR)
    return()
endif()

# Static where they can be, since a cluster's nodes will not have them.
find_path(CMARK_INCLUDE_DIR cmark-gfm-core-extensions.h REQUIRED)
find_library(CMARK_EXTENSIONS NAMES libcmark-gfm-extensions.a cmark-gfm-extensions REQUIRED)
find_library(CMARK NAMES libcmark-gfm.a cmark-gfm REQUIRED)

strand_module(strand_markdown markdown.cpp)
target_include_directories(strand_markdown SYSTEM PUBLIC ${CMARK_INCLUDE_DIR})
target_link_libraries(strand_markdown PUBLIC strand_support ${CMARK_EXTENSIONS} ${CMARK})
