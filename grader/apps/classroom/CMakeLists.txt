strand_module(strand_classroom
    class_list.cpp dispatch.cpp download.cpp feedback.cpp file_names.cpp grade.cpp
    grading_folder.cpp intake.cpp overview.cpp overview_page.cpp planning.cpp points.cpp
    publish.cpp roster.cpp sheet.cpp similarity.cpp student.cpp task.cpp)
# What keeps marks from one run to the next.
target_sources(strand_classroom PRIVATE
    carry_over.cpp conditions.cpp late_bank.cpp lateness.cpp ledger.cpp moves.cpp options.cpp
    released_folder.cpp results.cpp retiming.cpp summary.cpp)
# The staff's points, and a term's totals.
target_sources(strand_classroom PRIVATE
    graded.cpp marking_sheets.cpp staff_points.cpp term.cpp term_page.cpp totals.cpp)
strand_embed(strand_classroom term_page.html term_table.html)
target_link_libraries(strand_classroom PRIVATE nlohmann_json::nlohmann_json)
strand_embed(strand_classroom overview_page.html)
target_link_libraries(strand_classroom PUBLIC strand_archive strand_technologies strand_slurm)

# Who handed in what, and when.
target_sources(strand_classroom PRIVATE canvas.cpp gathering.cpp gradescope.cpp labels.cpp matching.cpp
    receipts.cpp)
if(STRAND_INSTRUCTOR)
    # Static where it can be, since a cluster's nodes will not have it.
    find_path(YAML_INCLUDE_DIR yaml.h REQUIRED)
    find_library(YAML NAMES libyaml.a yaml REQUIRED)
    target_include_directories(strand_classroom SYSTEM PRIVATE ${YAML_INCLUDE_DIR})
    target_link_libraries(strand_classroom PRIVATE ${YAML} PUBLIC strand_store)
endif()

# Copies.
target_sources(strand_classroom PRIVATE earlier_terms.cpp resemblances.cpp resemblances_page.cpp)
strand_embed(strand_classroom resemblances_page.html)
target_link_libraries(strand_classroom PUBLIC strand_similarity)

if(STRAND_TESTS)
    find_package(LibArchive REQUIRED)
    strand_test(classroom_test
        SOURCES downloads_test.cpp faults_test.cpp grade_test.cpp marks_test.cpp points_test.cpp
            programs/overseer.cpp readers_test.cpp resemblances_test.cpp test_class.cpp
            totals_test.cpp whole_term_test.cpp
        LIBRARIES strand_classroom LibArchive::LibArchive)
    add_dependencies(classroom_test strand)
endif()
