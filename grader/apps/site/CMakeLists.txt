strand_module(strand_site contents.cpp doxygen_page.cpp site.cpp)
target_link_libraries(strand_site PUBLIC strand_release)

strand_test(apps_test SOURCES site_test.cpp LIBRARIES strand_release)
