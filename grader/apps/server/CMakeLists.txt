if(NOT STRAND_INSTRUCTOR)
    return()
endif()

# The data folder and the jobs, which `strand` itself needs. SQLite is static where it can be, since
# a cluster's nodes may not have it.
find_path(SQLITE_INCLUDE_DIR sqlite3.h REQUIRED)
find_library(SQLITE NAMES libsqlite3.a sqlite3 REQUIRED)
strand_module(strand_store database.cpp order.cpp queue.cpp store.cpp)
strand_embed(strand_store schema.sql)
target_include_directories(strand_store SYSTEM PRIVATE ${SQLITE_INCLUDE_DIR})
target_link_libraries(strand_store PUBLIC strand_bench PRIVATE ${SQLITE})

find_path(MICROHTTPD_INCLUDE_DIR microhttpd.h REQUIRED)
find_library(MICROHTTPD microhttpd REQUIRED)
strand_helper(strand-server
    api.cpp cores.cpp http.cpp main.cpp routes.cpp scheduler.cpp syllabus.cpp
    pages/parts.cpp pages/staff_pages.cpp pages/student_pages.cpp pages/version_page.cpp)
strand_embed(strand-server pages/login.html pages/server.css)
target_compile_options(strand-server PRIVATE -O0)
target_include_directories(strand-server SYSTEM PRIVATE ${MICROHTTPD_INCLUDE_DIR})
target_link_libraries(strand-server PRIVATE
    strand_classroom strand_store nlohmann_json::nlohmann_json ${MICROHTTPD})

# A bundle has neither these nor the tests.
if(is_whole_course)
    install(DIRECTORY deployment/ DESTINATION share/doc/strand/server COMPONENT program)
endif()

strand_test(server_test SOURCES queue_test.cpp routes_test.cpp server_test.cpp
    LIBRARIES strand_store nlohmann_json::nlohmann_json)
if(STRAND_TESTS)
    add_dependencies(server_test strand)
endif()
