strand_module(strand_release
    allowlist.cpp bundle.cpp course_folder.cpp hand_in.cpp leaks.cpp package.cpp passages.cpp
    recording.cpp scaffold.cpp)
target_link_libraries(strand_release PUBLIC strand_archive strand_verify)

strand_test(release_test SOURCES install_test.cpp release_test.cpp LIBRARIES strand_release)
