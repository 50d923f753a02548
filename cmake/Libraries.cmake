find_path(ISAL_INCLUDE_DIR isa-l/igzip_lib.h REQUIRED)
find_library(ISAL_LIBRARY isal REQUIRED)
add_library(isal INTERFACE)
target_include_directories(isal SYSTEM INTERFACE ${ISAL_INCLUDE_DIR})
target_link_libraries(isal INTERFACE ${ISAL_LIBRARY})

# Two libraries that conda-forge does not have for every processor. Where they are not installed,
# their sources are downloaded from Debian.
include(ExternalProject)
include(FetchContent)
if(POLICY CMP0135)
    cmake_policy(SET CMP0135 NEW)
endif()

# strand_debian_source(VARIABLE PACKAGE PATH SHA256): the arguments that download a file of Debian's
# pool. Its archive takes over the file when the pool drops it.
function(strand_debian_source variable package path hash)
    message(NOTICE "${package} is not installed, so its source will be downloaded. Without a "
        "network, install it, or name its prefix in CMAKE_PREFIX_PATH.")
    set(${variable} URL_HASH SHA256=${hash} URL http://deb.debian.org/debian/pool/main/${path}
        http://archive.debian.org/debian/pool/main/${path} PARENT_SCOPE)
endfunction()

find_path(MUSTACHE_INCLUDE_DIR mustache.hpp PATH_SUFFIXES kainjow)
if(NOT MUSTACHE_INCLUDE_DIR)
    strand_debian_source(download libkainjow-mustache-dev
        libk/libkainjow-mustache/libkainjow-mustache_4.1+ds.orig.tar.xz
        da0ed0c7d9842cf9f68f9f7e3f58e456efc5a7d6c05cb8786f98ed3979e56685)
    # Its own CMakeLists.txt would build its tests, so SOURCE_SUBDIR names a folder that has none.
    FetchContent_Declare(mustache SOURCE_SUBDIR none ${download})
    FetchContent_MakeAvailable(mustache)
    set(MUSTACHE_INCLUDE_DIR ${mustache_SOURCE_DIR} CACHE PATH "The folder of mustache.hpp" FORCE)
endif()
add_library(mustache INTERFACE)
target_include_directories(mustache SYSTEM INTERFACE ${MUSTACHE_INCLUDE_DIR})

# Only the instructor's commands need cmark-gfm.
if(NOT STRAND_INSTRUCTOR)
    return()
endif()
add_library(cmark INTERFACE)
# Static where they can be, since a cluster's nodes will not have them.
find_path(CMARK_INCLUDE_DIR cmark-gfm-core-extensions.h)
find_library(CMARK_EXTENSIONS NAMES libcmark-gfm-extensions.a cmark-gfm-extensions)
find_library(CMARK NAMES libcmark-gfm.a cmark-gfm)
if(NOT (CMARK_INCLUDE_DIR AND CMARK_EXTENSIONS AND CMARK))
    strand_debian_source(download libcmark-gfm-extensions-dev
        c/cmark-gfm/cmark-gfm_0.29.0.gfm.13.orig.tar.gz
        5abc61798ebd9de5660bc076443c07abad2b8d15dbc11094a3a79644b8ad243a)
    set(prefix ${PROJECT_BINARY_DIR}/_deps/cmark)
    set(CMARK_INCLUDE_DIR ${prefix}/include)
    set(CMARK_EXTENSIONS ${prefix}/lib/libcmark-gfm-extensions.a)
    set(CMARK ${prefix}/lib/libcmark-gfm.a)
    ExternalProject_Add(cmark_source ${download} PREFIX ${prefix} EXCLUDE_FROM_ALL ON
        CMAKE_ARGS -DCMAKE_INSTALL_PREFIX=${prefix} -DCMAKE_INSTALL_LIBDIR=lib
            -DCMAKE_BUILD_TYPE=None -DCMAKE_POSITION_INDEPENDENT_CODE=ON
            -DCMAKE_POLICY_VERSION_MINIMUM=3.5 -DCMARK_SHARED=OFF -DCMARK_TESTS=OFF
        # A DESTDIR meant for Strand's own installation must not move this one.
        INSTALL_COMMAND ${CMAKE_COMMAND} -E env --unset=DESTDIR ${CMAKE_COMMAND} --install .
        BUILD_BYPRODUCTS ${CMARK_EXTENSIONS} ${CMARK}
        LOG_CONFIGURE ON LOG_BUILD ON LOG_INSTALL ON LOG_OUTPUT_ON_FAILURE ON)
    add_dependencies(cmark cmark_source)
endif()
target_include_directories(cmark SYSTEM INTERFACE ${CMARK_INCLUDE_DIR})
target_link_libraries(cmark INTERFACE ${CMARK_EXTENSIONS} ${CMARK})
