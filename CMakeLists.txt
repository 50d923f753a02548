cmake_minimum_required(VERSION 3.22)
project(Strand VERSION 0.2.0 LANGUAGES CXX)

option(STRAND_TESTS "Define the tests, which need GoogleTest and RapidCheck" OFF)
option(STRAND_WERROR "Treat warnings as errors" $ENV{CI})
option(STRAND_UNITY "Compile each module as one unit" ON)
# That shortens the first build, and lengthens each one after an edit to the grader.
include(CMakeDependentOption)
cmake_dependent_option(STRAND_JOIN "Compile many modules as one unit" OFF STRAND_TESTS ON)

# A student's bundle has records of the target rungs in place of the references.
set(is_whole_course ON)
if(EXISTS ${PROJECT_SOURCE_DIR}/targets AND NOT EXISTS ${PROJECT_SOURCE_DIR}/reference)
    set(is_whole_course OFF)
endif()
option(STRAND_INSTRUCTOR "Build the commands that write, hand out and grade" ${is_whole_course})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(absl REQUIRED)
find_package(fmt REQUIRED)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

include(cmake/Libraries.cmake)
include(cmake/Targets.cmake)
include(cmake/Install.cmake)
include(cmake/Package.cmake)

# Every folder of code that has a CMakeLists.txt is built, so a new one needs no edit here.
file(GLOB parts CONFIGURE_DEPENDS
    datasets/CMakeLists.txt grader/*/CMakeLists.txt grader/support/*/CMakeLists.txt
    grader/core/*/CMakeLists.txt grader/apps/*/CMakeLists.txt
    assignments/*/CMakeLists.txt assignments/*/grading/CMakeLists.txt tools/CMakeLists.txt)
foreach(part IN LISTS parts)
    cmake_path(GET part PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()

# Before the joining, which links across layers.
if(is_whole_course)
    include(cmake/Layers.cmake)
endif()

# Few large units, of which the largest keeps one of two cores busy while the other does the rest.
if(STRAND_UNITY AND STRAND_JOIN)
    strand_join(strand_check strand_archive strand_bench strand_course strand_hand_in strand_run
        strand_sandbox strand_technologies strand_toolchain)
    strand_join(strand_report strand_sim)
    strand_join(strand)  # It would otherwise start last, and end alone.
    strand_absorb(strand_support strand_judge)
    # This one takes 1.7 GB, which is too much to ask of every machine.
    if(STRAND_TESTS)
        strand_join(strand_classroom strand_platforms strand_release strand_site strand_slurm
            strand_store strand_verify)
    endif()
endif()

if(STRAND_TESTS)
    add_test(NAME layers_test COMMAND ${PROJECT_SOURCE_DIR}/cmake/layers_test.sh)
endif()

# For tools/lint.sh, which also reads the sources that the grader compiles itself.
list(TRANSFORM MPI_CXX_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE lint_flags)
list(JOIN lint_flags "\n" lint_flags)
file(WRITE ${PROJECT_BINARY_DIR}/lint_flags.txt "${lint_flags}\n-DOMPI_SKIP_MPICXX\n")
