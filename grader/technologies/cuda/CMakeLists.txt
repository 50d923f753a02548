target_sources(strand_technologies PRIVATE
    card.cpp compute_sanitizer.cpp nvcc.cpp simulator.cpp technology.cpp
    profile/profile.cpp profile/traffic.cpp)
strand_embed(strand_technologies profile/source.html profile/traffic.html)
target_link_libraries(strand_technologies
    PUBLIC strand_sim PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

strand_test(technologies_test SOURCES cuda_test.cpp profile/profile_test.cpp
    LIBRARIES strand_technologies nlohmann_json::nlohmann_json)

if(STRAND_TESTS)
    add_library(recorded_driver SHARED EXCLUDE_FROM_ALL programs/driver.cpp)
    set_target_properties(recorded_driver PROPERTIES
        OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/recorded_driver)
    strand_test(technologies_test SOURCES gpu_backend_test.cpp
        LIBRARIES strand_technologies nlohmann_json::nlohmann_json)
    add_dependencies(technologies_test recorded_driver)
endif()
