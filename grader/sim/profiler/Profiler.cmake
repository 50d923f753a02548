# The profiler: what is linked into a profiled program, and the compiler that makes one. A student's
# bundle builds them when it first estimates.
add_library(strand_sim_profiler STATIC EXCLUDE_FROM_ALL
    profiler/lockstep.cpp profiler/recorder.cpp profiler/profiler.cpp)
# The hooks inline the recorder, so these are one unit whatever STRAND_UNITY says.
set_target_properties(strand_sim_profiler PROPERTIES UNITY_BUILD ON)
target_include_directories(strand_sim_profiler SYSTEM PRIVATE include ${Boost_INCLUDE_DIRS})
target_compile_options(strand_sim_profiler PRIVATE
    -O2 -g0 -fno-pie -fno-strict-aliasing -fno-gnu-unique -ftls-model=local-exec)

# Like the runtime, it keeps its copies of the standard library's templates to itself.
set(profiler_object ${STRAND_RUNTIME}/lib/strand_sim_profiler.o)
add_custom_command(OUTPUT ${profiler_object} DEPENDS strand_sim_profiler
    COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o ${profiler_object}
        --whole-archive $<TARGET_FILE:strand_sim_profiler>
    COMMAND ${CMAKE_OBJCOPY} --wildcard -L _ZSt* -L _ZNSt* -L _ZNKSt* -L _ZN9__gnu_cxx*
        ${profiler_object}
    COMMENT "Joining the simulator's profiler" VERBATIM)
add_custom_target(strand_sim_profiler_object DEPENDS ${profiler_object})

strand_helper(strand-simprof profiler/gimple.cpp profiler/weights.cpp profiler/main.cpp)
target_link_libraries(strand-simprof PRIVATE strand_support)
set_target_properties(strand-simprof PROPERTIES EXCLUDE_FROM_ALL ON)
add_dependencies(strand-simprof strand-simcc strand_sim_profiler_object)
if(STRAND_INSTRUCTOR)
    set_target_properties(strand-simprof PROPERTIES EXCLUDE_FROM_ALL OFF)
endif()
