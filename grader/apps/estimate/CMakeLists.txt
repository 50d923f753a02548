strand_module(strand_estimate
    advice.cpp card.cpp errands.cpp growth.cpp model.cpp outlook.cpp sampler.cpp work.cpp)
target_link_libraries(strand_estimate PUBLIC strand_technologies)
strand_stage_headers(strand_estimate cards/fit.toml cards/h100.toml cards/h200.toml)

# In a student's bundle, `strand` has this built when it is first needed.
strand_helper(strand-estimate main.cpp)
target_compile_options(strand-estimate PRIVATE -O0)
target_compile_definitions(strand-estimate PRIVATE STRAND_INSTRUCTOR=$<BOOL:${STRAND_INSTRUCTOR}>)
target_link_libraries(strand-estimate PRIVATE strand_estimate)
add_dependencies(strand-estimate strand-simprof)
if(NOT STRAND_INSTRUCTOR)
    set_target_properties(strand-estimate PROPERTIES EXCLUDE_FROM_ALL ON)
    return()
endif()

target_sources(strand_estimate PRIVATE calibration/accuracy.cpp calibration/corpus.cpp
    calibration/fitting.cpp calibration/measuring.cpp calibration/timing.cpp)
target_link_libraries(strand_estimate PUBLIC strand_archive strand_bench strand_markdown)

strand_test(estimate_test SOURCES estimate_test.cpp LIBRARIES strand_estimate)
