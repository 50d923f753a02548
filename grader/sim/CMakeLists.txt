# The CUDA simulator: a compiler driver, the runtime that it links, and the reader of its logs.
find_package(Boost REQUIRED CONFIG COMPONENTS context)

# What a CUDA program includes. A folder of its own keeps these from hiding the toolkit's.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/include include/*)
list(FILTER headers EXCLUDE REGEX "\\.clang-")
foreach(header IN LISTS headers)
    set(copy ${STRAND_RUNTIME}/include/cuda_sim/${header})
    add_custom_command(OUTPUT ${copy} DEPENDS include/${header}
        COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/include/${header} ${copy}
        COMMENT "Staging ${header}" VERBATIM)
    list(APPEND copies ${copy})
endforeach()

# The runtime is two units: the engine, in which a simulation spends its time, and all the rest.
set(engine_sources access atomics barriers blocks costs hooks idioms loops ordering races scheduler
    sort_order switch warps)
list(TRANSFORM engine_sources REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/runtime/\\0.cpp")
file(GLOB runtime_sources CONFIGURE_DEPENDS runtime/*.cpp)
list(REMOVE_ITEM runtime_sources ${engine_sources})
foreach(part engine runtime)
    add_library(strand_sim_${part} STATIC ${${part}_sources})
    strand_unify(strand_sim_${part})
    target_include_directories(strand_sim_${part} SYSTEM PRIVATE include ${Boost_INCLUDE_DIRS})
    # Without debugging information, the runtime's own frames never show in a finding.
    # objcopy, below, cannot make a GNU "unique" symbol local.
    target_compile_options(strand_sim_${part} PRIVATE
        -g0 -fno-pie -fno-strict-aliasing -fno-gnu-unique -ftls-model=local-exec)
endforeach()
target_compile_options(strand_sim_engine PRIVATE -O2 -ftree-vectorize -falign-functions=64)

# The runtime as one object that keeps its copies of the standard library's templates to itself.
# The linker could otherwise give it a program's instrumented copies, and it would check itself.
set(runtime_object ${STRAND_RUNTIME}/lib/strand_sim_runtime.o)
cmake_path(GET Boost_INCLUDE_DIRS PARENT_PATH boost_prefix)
find_library(STRAND_BOOST_CONTEXT NAMES libboost_context.a boost_context HINTS ${boost_prefix}/lib REQUIRED)
if(STRAND_BOOST_CONTEXT MATCHES "\\.a$")
    set(static_context ${STRAND_BOOST_CONTEXT})
else()
    set(shared_context ${STRAND_BOOST_CONTEXT})
endif()
add_custom_command(OUTPUT ${runtime_object} DEPENDS strand_sim_engine strand_sim_runtime
    COMMAND ${CMAKE_COMMAND} -E make_directory ${STRAND_RUNTIME}/lib
    COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o ${runtime_object}
        --whole-archive $<TARGET_FILE:strand_sim_engine> $<TARGET_FILE:strand_sim_runtime>
        --no-whole-archive ${static_context}
    COMMAND ${CMAKE_OBJCOPY} --wildcard -L _ZSt* -L _ZNSt* -L _ZNKSt* -L _ZN9__gnu_cxx*
        ${runtime_object}
    COMMENT "Joining the simulator's runtime" VERBATIM)
add_custom_target(strand_sim_files ALL DEPENDS ${copies} ${runtime_object})

file(GLOB compiler_sources CONFIGURE_DEPENDS compiler/*.cpp)
list(FILTER compiler_sources EXCLUDE REGEX "(main|_test)\\.cpp$")
add_library(strand_sim_compiler STATIC ${compiler_sources})
strand_unify(strand_sim_compiler)
target_link_libraries(strand_sim_compiler PUBLIC strand_support)
set_source_files_properties(compiler/toolchain.cpp PROPERTIES
    COMPILE_DEFINITIONS STRAND_SHARED_CONTEXT="${shared_context}")
strand_helper(strand-simcc compiler/main.cpp)
target_link_libraries(strand-simcc PRIVATE strand_sim_compiler)
add_dependencies(strand-simcc strand_sim_files)

strand_module(strand_sim command.cpp render.cpp results.cpp)
# These only wait for other programs, so they are built for a short compile.
set_source_files_properties(compiler/diagnostics.cpp compiler/main.cpp compiler/toolchain.cpp
    PROPERTIES COMPILE_OPTIONS -O0)
target_link_libraries(strand_sim PUBLIC strand_support PRIVATE nlohmann_json::nlohmann_json)
# A student's first check need not wait for the simulator unless it runs there.
if(STRAND_INSTRUCTOR)
    add_dependencies(strand_sim strand-simcc)
endif()

strand_test(sim_test
    SOURCES command_test.cpp compiler/compiler_test.cpp compiler/differential_test.cpp
        library/library_test.cpp results_test.cpp simulator_test.cpp
    LIBRARIES strand_sim strand_sim_compiler)
if(STRAND_TESTS)
    target_compile_definitions(sim_test PRIVATE STRAND_CMAKE="${CMAKE_COMMAND}")
endif()

include(library/Headers.cmake)
include(profiler/Profiler.cmake)

# With these clang parses a CUDA file through the simulator's headers, for clang-tidy and editors.
# They put -isystem for runtime/include/cuda_sim first, so that the runtime can be moved.
# With C++20's modules on, an older clangd takes the host's `new` for the device's.
set(lint_flags -xcuda --cuda-host-only -nocudainc -nocudalib -Wno-unknown-cuda-version
    -Xclang -fcuda-allow-variadic-functions -Xclang -fno-cxx-modules
    -DSTRAND_SIMULATOR=1 --include=strand_sim/lint.hpp)
file(STRINGS ${STRAND_RUNTIME}/lib/sim_flags.txt library_flags)
# Under conda g++ finds Thrust unasked, and clang does not.
list(APPEND lint_flags ${library_flags} -idirafter${STRAND_THRUST_DIR})
list(JOIN lint_flags "\n" lines)
file(CONFIGURE OUTPUT ${STRAND_RUNTIME}/lib/sim_lint_flags.txt CONTENT "${lines}\n" @ONLY)
