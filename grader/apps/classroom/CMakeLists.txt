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
    strand_test(classroom_test SOURCES grade_test.cpp readers_test.cpp test_class.cpp
        LIBRARIES strand_classroom LibArchive::LibArchive)
    strand_test(faults_test SOURCES faults_test.cpp programs/overseer.cpp LIBRARIES strand_classroom)
    strand_test(marks_test SOURCES marks_test.cpp whole_term_test.cpp test_class.cpp
        LIBRARIES strand_classroom LibArchive::LibArchive)
    strand_test(bookkeeping_test SOURCES points_test.cpp test_class.cpp totals_test.cpp
        LIBRARIES strand_classroom LibArchive::LibArchive)
    add_dependencies(bookkeeping_test strand)
    add_dependencies(marks_test strand)
    target_sources(marks_test PRIVATE resemblances_test.cpp)
    add_dependencies(classroom_test strand)
    add_dependencies(faults_test strand)
    strand_test(downloads_test SOURCES downloads_test.cpp test_class.cpp
        LIBRARIES strand_classroom LibArchive::LibArchive)
    add_dependencies(downloads_test strand)
endif()
