strand_module(strand_classroom
    class_list.cpp dispatch.cpp download.cpp feedback.cpp file_names.cpp grade.cpp
    grading_folder.cpp intake.cpp overview.cpp overview_page.cpp points.cpp publish.cpp roster.cpp
    sheet.cpp similarity.cpp student.cpp task.cpp)
strand_embed(strand_classroom overview_page.html)
target_link_libraries(strand_classroom PUBLIC strand_archive strand_technologies strand_slurm)

if(STRAND_TESTS)
    find_package(LibArchive REQUIRED)
    strand_test(classroom_test SOURCES grade_test.cpp readers_test.cpp test_class.cpp
        LIBRARIES strand_classroom LibArchive::LibArchive)
    strand_test(faults_test SOURCES faults_test.cpp programs/overseer.cpp LIBRARIES strand_classroom)
    add_dependencies(classroom_test strand)
    add_dependencies(faults_test strand)
endif()
