# A student's machine need not have cmark-gfm.
if(NOT STRAND_INSTRUCTOR)
    return()
endif()

strand_module(strand_markdown markdown.cpp)
target_link_libraries(strand_markdown PUBLIC strand_support cmark)
