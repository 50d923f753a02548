# Templates: the library that fills them, and the way they get into a program.

find_path(MUSTACHE_INCLUDE_DIR mustache.hpp PATH_SUFFIXES kainjow)
if(NOT MUSTACHE_INCLUDE_DIR)
    # conda-forge has no package of it. Debian's archive takes over the file when the pool drops it.
    set(tarball pool/main/libk/libkainjow-mustache/libkainjow-mustache_4.1+ds.orig.tar.xz)
    message(STATUS "Downloading Mustache 4.1. Without a network, install libkainjow-mustache-dev, "
        "or put mustache.hpp in a folder of CMAKE_INCLUDE_PATH.")
    include(FetchContent)
    if(POLICY CMP0135)
        cmake_policy(SET CMP0135 NEW)
    endif()
    # Its own CMakeLists.txt would build its tests, so SOURCE_SUBDIR names a folder that has none.
    FetchContent_Declare(mustache SOURCE_SUBDIR none
        URL http://deb.debian.org/debian/${tarball} http://archive.debian.org/debian/${tarball}
        URL_HASH SHA256=da0ed0c7d9842cf9f68f9f7e3f58e456efc5a7d6c05cb8786f98ed3979e56685)
    FetchContent_MakeAvailable(mustache)
    set(MUSTACHE_INCLUDE_DIR ${mustache_SOURCE_DIR})
endif()
add_library(mustache INTERFACE)
target_include_directories(mustache SYSTEM INTERFACE ${MUSTACHE_INCLUDE_DIR})

# strand_embed(TARGET FILE...): for each FILE, such as page/frame.html, TARGET can include
# "PATH/page/frame.html.hpp", which defines its text as strand::embedded::frame_html. The headers
# are written while configuring, so that an editor and the linter find them before any build.
function(strand_embed target)
    foreach(file IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH file)
        cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE path)
        cmake_path(GET file FILENAME name)
        string(MAKE_C_IDENTIFIER ${name} name)
        file(READ ${file} text)
        file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/${path}.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace strand::embedded {
constexpr std::string_view @name@ = R"embedded(@text@)embedded";
}
]])
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    endforeach()
    target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/embedded)
endfunction()
