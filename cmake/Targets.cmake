# How Strand's libraries, programs and tests are declared.
#
# build/runtime holds all that submissions, drivers and judges are built with. It can be moved,
# and it is the only part of Strand that a sandbox sees.
set(STRAND_RUNTIME ${PROJECT_BINARY_DIR}/runtime)
file(MAKE_DIRECTORY ${STRAND_RUNTIME}/include)

# For a target that has no source of its own.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")

# -O1 keeps the first build short. A target with hot loops adds -O2 itself.
add_compile_options(-O1 -Wall -Wextra $<$<BOOL:${STRAND_WERROR}>:-Werror>)
include_directories(${PROJECT_SOURCE_DIR})

# strand_unify(TARGET): compiles its sources as one unit. Most of a file's compile time is its
# headers, so this halves the first build. Sources with options of their own stay apart.
function(strand_unify name)
    set_target_properties(${name} PROPERTIES UNITY_BUILD ${STRAND_UNITY} UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# strand_library(NAME SOURCE...): a static library in runtime/lib.
function(strand_library name)
    add_library(${name} STATIC ${ARGN})
    set_target_properties(${name} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${STRAND_RUNTIME}/lib)
    strand_unify(${name})
endfunction()

# strand_module(NAME SOURCE...): a part of the `strand` program. It mostly waits for other
# programs, so it is not optimised, which shortens the build. It is built only if something
# links it.
function(strand_module name)
    add_library(${name} STATIC EXCLUDE_FROM_ALL ${ARGN})
    target_compile_options(${name} PRIVATE -O0)
    strand_unify(${name})
endfunction()

# strand_join(HOST MODULE...): compiles HOST and the modules as one unit, with HOST's options, and
# leaves them empty. The templates that they all use are then instantiated once. The unit is a target
# of its own that depends on nothing, so that the longest compile starts first.
function(strand_join host)
    set(unit ${host}_unit)
    add_library(${unit} OBJECT)
    get_target_property(options ${host} COMPILE_OPTIONS)
    target_compile_options(${unit} PRIVATE ${options})
    strand_unify(${unit})
    foreach(module IN ITEMS ${host} ${ARGN})
        get_target_property(folder ${module} SOURCE_DIR)
        get_target_property(sources ${module} SOURCES)
        list(TRANSFORM sources REPLACE "^([^/].*)" "${folder}/\\1")
        target_sources(${unit} PRIVATE ${sources})
        foreach(property COMPILE_DEFINITIONS INCLUDE_DIRECTORIES)
            set_property(TARGET ${unit} APPEND PROPERTY ${property}
                $<TARGET_PROPERTY:${module},${property}>)
        endforeach()
        # Whatever links one of them gets the whole unit, and so needs the libraries of all.
        if(NOT module STREQUAL host)
            target_link_libraries(${host} INTERFACE ${module})
            target_link_libraries(${module} INTERFACE ${host})
        endif()
        set_target_properties(${module} PROPERTIES SOURCES ${PROJECT_BINARY_DIR}/empty.cpp)
    endforeach()
    target_sources(${host} PRIVATE $<TARGET_OBJECTS:${unit}>)
endfunction()

# strand_absorb(HOST LIBRARY): compiles the library's sources in the unit of HOST, with its options,
# and leaves the library empty. Whatever links that must link HOST too.
function(strand_absorb host library)
    get_target_property(folder ${library} SOURCE_DIR)
    get_target_property(sources ${library} SOURCES)
    list(TRANSFORM sources PREPEND ${folder}/)
    target_sources(${host} PRIVATE ${sources})
    set_target_properties(${library} PROPERTIES SOURCES ${PROJECT_BINARY_DIR}/empty.cpp)
endfunction()

# strand_helper(NAME SOURCE...): a program in runtime/bin.
function(strand_helper name)
    add_executable(${name} ${ARGN})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${STRAND_RUNTIME}/bin)
    strand_unify(${name})
    install(TARGETS ${name} DESTINATION lib/strand/runtime/bin COMPONENT program)
endfunction()

# strand_stage_headers(TARGET FILE...): copies files into runtime/include, each under its path
# from the root of the repository, whenever TARGET is built.
function(strand_stage_headers target)
    foreach(header IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH header)
        cmake_path(RELATIVE_PATH header BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE name)
        add_custom_command(OUTPUT ${STRAND_RUNTIME}/include/${name} DEPENDS ${header}
            COMMAND ${CMAKE_COMMAND} -E copy ${header} ${STRAND_RUNTIME}/include/${name}
            COMMENT "Staging ${name}" VERBATIM)
        list(APPEND copies ${STRAND_RUNTIME}/include/${name})
    endforeach()
    add_custom_target(${target}_headers ALL DEPENDS ${copies})
    add_dependencies(${target} ${target}_headers)
endfunction()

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

if(STRAND_TESTS)
    enable_testing()
    find_package(GTest REQUIRED)
    find_package(rapidcheck REQUIRED)
    add_custom_target(tests)

    # What every test reads takes the compiler seconds, so it is compiled once.
    add_library(test_headers OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/empty.cpp)
    target_compile_options(test_headers PRIVATE -O0)
    target_link_libraries(test_headers PRIVATE fmt::fmt GTest::gmock Threads::Threads)
    target_precompile_headers(test_headers PRIVATE
        <fmt/format.h> <gmock/gmock.h> <algorithm> <chrono> <filesystem>)
endif()

# strand_test(NAME SOURCES file... [LIBRARIES target...]): adds tests to the GoogleTest program
# build/tests/NAME, which the target `tests` builds. Several folders may name one program: each
# costs the compiler and the linter seconds for its headers, however few tests it has.
function(strand_test name)
    if(NOT STRAND_TESTS)
        return()
    endif()
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
    if(NOT TARGET ${name})
        strand_test_program(${name})
    endif()
    target_sources(${name} PRIVATE ${test_SOURCES})
    target_link_libraries(${name} PRIVATE
        ${test_LIBRARIES} strand_support GTest::gmock GTest::gtest_main rapidcheck)
endfunction()

# RapidCheck gets a fixed seed, so that a failure can be repeated.
function(strand_test_program name)
    add_executable(${name} EXCLUDE_FROM_ALL)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    target_compile_options(${name} PRIVATE -O0)
    target_compile_definitions(${name} PRIVATE
        STRAND_SOURCE_DIR="${PROJECT_SOURCE_DIR}" STRAND_BINARY_DIR="${PROJECT_BINARY_DIR}")
    target_precompile_headers(${name} REUSE_FROM test_headers)
    strand_unify(${name})
    add_dependencies(tests ${name})
    add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
    # No test depends on speed, so none need wait for another's timing.
    set_tests_properties(${name} PROPERTIES
        ENVIRONMENT "RC_PARAMS=seed=1;STRAND_LOCKS=${name}" TIMEOUT 1500)
endfunction()
