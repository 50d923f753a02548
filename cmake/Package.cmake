# The Debian package, for the release that it is built on.
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_NAME strand)
set(CPACK_PACKAGE_CONTACT "The Strand contributors" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "parallel-programming course and its grader")
set(CPACK_PACKAGE_DESCRIPTION
"Assignments in C++20 for threads, MPI, CUDA and Thrust, with a grader that
checks answers, finds races and marks speed. CUDA also runs in a simulator,
so no GPU is needed.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# Strand compiles solutions and judges as it runs, and links them with static libraries of its
# own. Those need a compiler at least as new, and the same major version of fmt.
string(REGEX MATCH "^[0-9]+" gcc_major ${CMAKE_CXX_COMPILER_VERSION})
set(compiler_package "g++ (>= 4:${gcc_major})")
if(CMAKE_CXX_COMPILER MATCHES "g\\+\\+-[0-9]+$")
    set(compiler_package ${CMAKE_MATCH_0})
endif()
string(REGEX MATCH "^[0-9]+" fmt_major ${fmt_VERSION})
math(EXPR next_fmt "${fmt_major} + 1")
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS ${compiler_package} binutils bubblewrap curl make
    "libfmt-dev (>= ${fmt_major})" "libfmt-dev (<< ${next_fmt})"
    libisal-dev libopenmpi-dev libthrust-dev openmpi-bin zlib1g-dev)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gdb, libomp-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "nvidia-cuda-toolkit | cuda-toolkit, nginx, slurm-client")

# Root's cache goes with the package.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/install/postrm CONTENT [[#!/bin/sh
set -e
if [ "$1" = purge ]; then
    rm -rf /var/cache/strand
fi
]] @ONLY)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/install/postrm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_STRAND_BUILD ${PROJECT_BINARY_DIR})
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/PackageEdition.cmake)
include(CPack)
