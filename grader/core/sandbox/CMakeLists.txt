strand_helper(strand-warden restrictions.cpp warden.cpp)
target_link_libraries(strand-warden PRIVATE strand_support)

strand_module(strand_sandbox sandbox.cpp)
target_link_libraries(strand_sandbox PUBLIC strand_support)
add_dependencies(strand_sandbox strand-warden)

strand_test(core_test SOURCES sandbox_test.cpp LIBRARIES strand_sandbox)
