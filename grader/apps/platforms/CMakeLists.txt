find_package(Boost REQUIRED CONFIG)

strand_module(strand_platforms autograde.cpp export.cpp results.cpp)
strand_embed(strand_platforms templates/question.html)
target_link_libraries(strand_platforms
    PUBLIC strand_classroom strand_release PRIVATE Boost::headers nlohmann_json::nlohmann_json)

strand_test(apps_test SOURCES platforms_test.cpp
    LIBRARIES strand_platforms nlohmann_json::nlohmann_json)
