# All that `strand submit` and `update` need, and so all of this folder that a student has to build.
strand_module(strand_hand_in
    bundle_record.cpp hand_in.cpp incoming_bundle.cpp package.cpp student_copy.cpp update.cpp)
target_link_libraries(strand_hand_in PUBLIC strand_archive strand_course)

strand_module(strand_release
    allowlist.cpp bundle.cpp course_folder.cpp handout_marks.cpp leaks.cpp recording.cpp
    scaffold.cpp soundness.cpp)
target_link_libraries(strand_release PUBLIC strand_hand_in strand_markdown strand_technologies)

strand_test(apps_test SOURCES install_test.cpp release_test.cpp update_test.cpp
    LIBRARIES strand_release)
