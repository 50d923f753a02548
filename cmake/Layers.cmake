# Holds the code to its layers. A layer may include and link only itself and those listed for it,
# and no file in the core may name a technology. Tests may reach into any layer.
#
# Links are checked when CMake configures, and files by the target `layers`. To list the faults:
#     cmake -P cmake/Layers.cmake
cmake_policy(VERSION 3.22)

set(uses_of_support "")
set(uses_of_harness support)
set(uses_of_sim support)
set(uses_of_datasets support)
set(uses_of_assignments datasets harness support)
set(uses_of_core harness support)
set(uses_of_technologies core harness sim support)
set(uses_of_apps technologies core harness sim support)

# These count in any case, at the start of a word or of a part of a name.
set(technology_words cuda gpu mpi nvcc nvidia omp openmp pthread thrust)
# This file may name them: outside scripts read the keys of a report. -pthread is plain C++'s.
set(released_keys released_keys.hpp)

# The layer of a path from the root of the repository, or nothing.
function(strand_layer_of variable path)
    set(${variable} "" PARENT_SCOPE)
    if(path MATCHES "^(grader/)?([a-z]+)/")
        if(DEFINED uses_of_${CMAKE_MATCH_2})
            set(${variable} ${CMAKE_MATCH_2} PARENT_SCOPE)
        endif()
    endif()
endfunction()

# Fails, with `deed` as the cause, if what lies at the path `user` may not use what lies at `used`.
function(strand_check_use user used deed)
    strand_layer_of(upper "${user}")
    strand_layer_of(lower "${used}")
    set(allowed ${upper} ${uses_of_${upper}})
    # What a technology tells judges is part of what assignments are written against.
    if(upper STREQUAL "assignments" AND used MATCHES "^grader/technologies/[a-z]+/counters.hpp$")
        return()
    endif()
    if(upper AND lower AND NOT lower IN_LIST allowed)
        list(JOIN allowed ", " allowed)
        message(SEND_ERROR " ${deed}, which lies in ${lower}.\n"
            " Code in ${upper} may use only: ${allowed}. Move what both need into a lower layer.")
    endif()
endfunction()

function(strand_check_links folder)
    get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    list(FILTER targets EXCLUDE REGEX "_test$")
    file(RELATIVE_PATH user ${PROJECT_SOURCE_DIR} ${folder})
    foreach(target IN LISTS targets)
        get_property(own TARGET ${target} PROPERTY LINK_LIBRARIES)
        get_property(passed_on TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
        set(libraries ${own} ${passed_on})
        list(REMOVE_DUPLICATES libraries)
        foreach(library IN LISTS libraries)
            if(TARGET ${library})
                get_target_property(home ${library} SOURCE_DIR)
                get_target_property(is_imported ${library} IMPORTED)
                file(RELATIVE_PATH used ${PROJECT_SOURCE_DIR} ${home})
                if(NOT is_imported)
                    strand_check_use(${user}/ ${used}/ "${user}: ${target} links ${library}")
                endif()
            endif()
        endforeach()
    endforeach()
    get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
    foreach(below IN LISTS folders)
        strand_check_links(${below})
    endforeach()
endfunction()

function(strand_check_includes root)
    file(GLOB_RECURSE files RELATIVE ${root} ${patterns})
    list(FILTER files EXCLUDE REGEX "[/_]test(ing)?[._]")
    foreach(file IN LISTS files)
        cmake_path(GET file PARENT_PATH folder)
        file(STRINGS ${root}/${file} lines REGEX "^ *# *include")
        string(REGEX MATCHALL "[\"<][A-Za-z0-9_./-]+[\">]" headers "${lines}")
        list(TRANSFORM headers REPLACE "[\"<>]" "")
        foreach(header IN LISTS headers)
            if(EXISTS ${root}/${folder}/${header})
                cmake_path(SET header NORMALIZE ${folder}/${header})
            endif()
            if(header MATCHES "^(assignments|datasets|grader)/")
                strand_check_use("${file}" "${header}" "${file} includes ${header}")
            endif()
        endforeach()
    endforeach()
endfunction()

function(strand_check_words root)
    list(JOIN technology_words "|" words)
    set(word_start "((?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))")
    execute_process(WORKING_DIRECTORY ${root} OUTPUT_VARIABLE lines RESULT_VARIABLE status
        COMMAND grep -rnIP --exclude=${released_keys} --exclude=*_test.*
            "(?<!\"-)${word_start}(?i:${words})" grader/core)
    if(status EQUAL 0)
        message(NOTICE "${lines}")
        message(SEND_ERROR "These lines of the core name a technology. "
            "Move what they know into grader/technologies.")
    elseif(NOT status EQUAL 1)
        message(SEND_ERROR "grep could not search grader/core: ${status}")
    endif()
endfunction()

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)
set(patterns "")
foreach(folder assignments datasets grader)
    foreach(extension cpp cu cuh h hpp in inc)
        list(APPEND patterns ${root}/${folder}/*.${extension})
    endforeach()
endforeach()

if(CMAKE_SCRIPT_MODE_FILE)
    strand_check_includes(${root})
    strand_check_words(${root})
else()
    strand_check_links(${root})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
    add_custom_command(OUTPUT layers.checked DEPENDS ${sources} ${CMAKE_CURRENT_LIST_FILE}
        COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_LIST_FILE}
        COMMAND ${CMAKE_COMMAND} -E touch layers.checked
        COMMENT "Checking the layers" VERBATIM)
    add_custom_target(layers ALL DEPENDS layers.checked)
endif()
