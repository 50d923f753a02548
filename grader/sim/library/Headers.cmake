# Finds Thrust, and writes the small headers that join it to the simulator.
#
# Thrust 1.17 or later will do, with or without libcu++ beside it. The system's own package comes
# before a CUDA Toolkit's, so that machines with and without a GPU simulate alike.
cmake_policy(VERSION 3.22)

find_path(STRAND_THRUST_DIR thrust/device_vector.h
    PATHS /usr/local/cuda/include ENV CUDA_HOME ENV CONDA_PREFIX
    PATH_SUFFIXES cccl include/cccl include
    DOC "The folder that holds thrust/, for the CUDA simulator")
if(NOT STRAND_THRUST_DIR)
    message(FATAL_ERROR "The CUDA simulator needs Thrust's headers. Install libthrust-dev or "
        "conda-forge's cccl, or pass -DSTRAND_THRUST_DIR=FOLDER.")
endif()

set(stand_ins ${CMAKE_CURRENT_LIST_DIR}/../include)
set(generated ${STRAND_RUNTIME}/include/cuda_sim)
set(written "")

# Writes the header NAME, unless it has a stand-in or an earlier rule here has written it.
macro(write_header name content)
    if(NOT EXISTS ${stand_ins}/${name} AND NOT "${name}" IN_LIST written)
        file(CONFIGURE OUTPUT ${generated}/${name} @ONLY
            CONTENT "// ${name}, written by the build.\n${content}\n")
        list(APPEND written ${name})
    endif()
endmacro()

# Programs include these out of habit. All that the simulator has of them is in the runtime's header.
foreach(name builtin_types channel_descriptor common_functions cuda_device_runtime_api
        cuda_profiler_api device_atomic_functions device_double_functions device_functions
        device_launch_parameters device_types driver_functions driver_types host_config
        host_defines library_types math_functions sm_20_atomic_functions sm_20_intrinsics
        sm_30_intrinsics sm_32_atomic_functions sm_32_intrinsics sm_35_atomic_functions
        sm_35_intrinsics sm_60_atomic_functions sm_61_intrinsics vector_functions)
    write_header(${name}.h "#include <cuda_runtime.h>")
endforeach()
write_header(cuda.h "#include <cuda_runtime.h>\n#define CUDA_VERSION CUDART_VERSION")
write_header(cuda_pipeline_primitives.h "#include <cuda_pipeline.h>")
write_header(cuda/std/atomic "#include <cuda/atomic>")

# The stand-ins for CUB lie in cub/detail, kin with kin. As under nvcc, a program sees only the
# names of the headers that it includes: each of those takes the further arguments from `part`.
set(all_of_cub "#include <cub/util_allocator.cuh>\n#include <cub/util_debug.cuh>\n")
macro(write_cub header part)
    set(names ${ARGN})
    list(JOIN names ", detail::" names)
    write_header(cub/${header}.cuh
        "#include <cub/detail/${part}.cuh>\nnamespace cub { using detail::${names}; }")
    string(APPEND all_of_cub "#include <cub/${header}.cuh>\n")
endmacro()
write_cub(warp/warp_exchange exchange WarpExchange)
write_cub(warp/warp_load exchange WarpLoad)
write_cub(warp/warp_merge_sort team_sort WarpMergeSort)
write_cub(warp/warp_reduce team_reduce WarpReduce)
write_cub(warp/warp_scan team_scan WarpScan)
write_cub(warp/warp_store exchange WarpStore)
write_cub(block/block_adjacent_difference neighbors BlockAdjacentDifference)
write_cub(block/block_discontinuity neighbors BlockDiscontinuity)
write_cub(block/block_exchange exchange BlockExchange)
write_cub(block/block_histogram team_reduce BlockHistogram)
write_cub(block/block_load exchange BlockLoad BlockExchange
    LoadDirectBlocked LoadDirectBlockedVectorized LoadDirectStriped LoadDirectWarpStriped)
write_cub(block/block_merge_sort team_sort BlockMergeSort)
write_cub(block/block_radix_sort team_sort BlockRadixSort BlockExchange BlockScan WarpScan)
write_cub(block/block_reduce team_reduce BlockReduce WarpReduce)
write_cub(block/block_scan team_scan BlockScan WarpScan)
write_cub(block/block_store exchange BlockStore BlockExchange
    StoreDirectBlocked StoreDirectBlockedVectorized StoreDirectStriped StoreDirectWarpStriped)
write_cub(device/device_adjacent_difference device_scan DeviceAdjacentDifference)
write_cub(device/device_for device_for DeviceFor)
write_cub(device/device_histogram device_reduce DeviceHistogram)
write_cub(device/device_merge_sort device_sort DeviceMergeSort)
write_cub(device/device_partition device_select DevicePartition)
write_cub(device/device_radix_sort device_sort DeviceRadixSort)
write_cub(device/device_reduce device_reduce DeviceReduce)
write_cub(device/device_run_length_encode device_select DeviceRunLengthEncode)
write_cub(device/device_scan device_scan DeviceScan)
write_cub(device/device_segmented_radix_sort device_sort DeviceSegmentedRadixSort)
write_cub(device/device_segmented_reduce device_reduce DeviceSegmentedReduce)
write_cub(device/device_segmented_sort device_sort DeviceSegmentedSort)
write_cub(device/device_select device_select DeviceSelect)
write_header(cub/detail/all.cuh "${all_of_cub}")

function(write_vector vector allocator allocator_header)
    configure_file(${CMAKE_CURRENT_LIST_DIR}/vector.h.in ${generated}/thrust/${vector}.h @ONLY)
    set(written ${written} thrust/${vector}.h PARENT_SCOPE)
endfunction()
write_vector(device_vector device_allocator thrust/device_allocator.h)
write_vector(host_vector std::allocator memory)

# The simulator's device system takes the place of each header of Thrust's CUDA back end.
set(back_end thrust/system/cuda/detail)
write_header(${back_end}/execution_policy.h "#include <strand_sim/thrust/policy.hpp>")
write_header(${back_end}/par.h "#include <thrust/system/cuda/execution_policy.h>")
foreach(part assign_value get_value iter_swap malloc_and_free per_device_resource temporary_buffer)
    write_header(${back_end}/${part}.h "#include <strand_sim/thrust/access.hpp>")
endforeach()
file(GLOB parts RELATIVE ${STRAND_THRUST_DIR} ${STRAND_THRUST_DIR}/${back_end}/*.h)
foreach(part IN LISTS parts)
    write_header(${part} "#include <strand_sim/thrust/algorithms.hpp>")
endforeach()

# What the simulator lacks is refused by name, and never taken from a toolkit that is installed.
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/unsupported_headers.txt refused REGEX "^[a-z]")
foreach(folder IN LISTS STRAND_THRUST_DIR CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
    file(GLOB parts RELATIVE ${folder} ${folder}/cub/*.cuh ${folder}/cub/*/*.cuh)
    list(FILTER parts EXCLUDE REGEX "^cub/(agent|detail)/")
    list(APPEND refused ${parts})
endforeach()
foreach(name IN LISTS refused)
    write_header(${name} "#error the simulator does not support <${name}>")
endforeach()

# The headers of Thrust and libcu++ must not see the macros that tell a program it is CUDA.
set(patterns thrust/*.h thrust/*/*.h thrust/system/cpp/*.h thrust/system/cpp/detail/*.h
    thrust/system/detail/*.h cuda/* cuda/std/* nv/target)
list(TRANSFORM patterns PREPEND ${STRAND_THRUST_DIR}/)
file(GLOB originals LIST_DIRECTORIES false RELATIVE ${STRAND_THRUST_DIR} ${patterns})
list(FILTER originals EXCLUDE REGEX "/_|^thrust/detail/.*(begin|end)\\.h")
foreach(name IN LISTS originals)
    string(MAKE_C_IDENTIFIER "STRAND_SIM_${name}" guard)
    set(additions "")
    if(name MATCHES "^thrust/(iterator/)?[^/]*$" AND NOT name MATCHES "version|system_error")
        set(additions "#include <strand_sim/thrust/additions.inc>")
    endif()
    set(own_part "")
    if(name STREQUAL "cuda/std/limits")
        set(own_part "#include <strand_sim/small_limits.hpp>\n")
    endif()
    write_header(${name} "#ifndef ${guard}
#define ${guard}
#include <strand_sim/thrust/enter.inc>
#include_next <${name}>
#include <strand_sim/thrust/leave.inc>
${own_part}#endif
${additions}")
endforeach()

# Where libcu++ or a part of it is missing, the standard library serves for cuda::std.
write_header(cuda/std/limits "#pragma once
#include <limits>
namespace cuda::std {
using namespace ::std;
template <class T> class numeric_limits : public ::std::numeric_limits<T> {};
}
#include <strand_sim/small_limits.hpp>")
foreach(name array bit bitset cassert cfloat chrono climits cmath complex concepts cstddef cstdint
        cstdlib cstring functional initializer_list iterator memory numbers numeric optional
        ratio span tuple type_traits utility variant version)
    write_header(cuda/std/${name}
        "#include <${name}>\nnamespace std {}\nnamespace cuda::std { using namespace ::std; }")
endforeach()

if(NOT EXISTS ${STRAND_THRUST_DIR}/cuda/__cccl_config)
    write_header(cuda/__cccl_config "#include <strand_sim/thrust_pch.hpp>")
endif()

# Parts of CUDA 13's Thrust that an older one does not have.
foreach(name offset_iterator tabulate_output_iterator)
    write_header(thrust/iterator/${name}.h
        "#error the simulator does not support thrust::${name} with this old a Thrust")
endforeach()

# Headers left from another Thrust would hide this one's.
foreach(name IN LISTS STRAND_SIM_WRITTEN_HEADERS)
    if(NOT name IN_LIST written AND NOT EXISTS ${stand_ins}/${name})
        file(REMOVE ${generated}/${name})
    endif()
endforeach()
set(STRAND_SIM_WRITTEN_HEADERS "${written}" CACHE INTERNAL "")

# Naming a folder that the compiler searches anyway would upset its order.
set(flags "")
if(NOT STRAND_THRUST_DIR IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
    set(flags "-isystem${STRAND_THRUST_DIR}\n")
endif()
file(CONFIGURE OUTPUT ${STRAND_RUNTIME}/lib/sim_flags.txt CONTENT "${flags}" @ONLY)
