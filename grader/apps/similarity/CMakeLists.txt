# A student's machine need not have cmark-gfm.
if(NOT STRAND_INSTRUCTOR)
    return()
endif()

strand_module(strand_similarity
    cursor.cpp fingerprints.cpp flow.cpp matches.cpp side_by_side.cpp syntax.cpp tokens.cpp)
target_compile_options(strand_similarity PRIVATE -O2)
target_link_libraries(strand_similarity PUBLIC strand_course strand_markdown strand_report)

strand_test(apps_test SOURCES corpus_test.cpp similarity_test.cpp
    LIBRARIES strand_similarity strand_archive strand_technologies)
