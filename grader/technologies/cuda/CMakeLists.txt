target_sources(strand_technologies PRIVATE
    card.cpp compute_sanitizer.cpp nvcc.cpp simulator.cpp technology.cpp
    profile/json.cpp profile/profile.cpp profile/traffic.cpp)
strand_embed(strand_technologies profile/source.html profile/traffic.html)
target_link_libraries(strand_technologies
    PUBLIC strand_sim PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

strand_test(cuda_test SOURCES cuda_test.cpp profile/profile_test.cpp
    LIBRARIES strand_technologies nlohmann_json::nlohmann_json)
