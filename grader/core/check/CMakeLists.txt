strand_module(strand_check
    behaviour.cpp branches.cpp check.cpp correctness.cpp examination.cpp inspection.cpp marks.cpp
    plausibility.cpp shrink.cpp statistics.cpp target.cpp target_record.cpp timing.cpp trials.cpp
    workshop.cpp)
target_link_libraries(strand_check PUBLIC strand_report strand_run)

strand_test(core_test
    SOURCES inspection_test.cpp marking_test.cpp ../run/diagnosis_test.cpp
        ../run/sanitizer_report_test.cpp
    LIBRARIES strand_check)
strand_test(core_test
    SOURCES correctness_test.cpp shrink_test.cpp timing_test.cpp ../run/session_test.cpp
        ../run/turns_test.cpp ../toolchain/builder_test.cpp
    LIBRARIES strand_check)
