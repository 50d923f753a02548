strand_module(strand_verify handout_examples.cpp misbehaving.cpp specimens.cpp verify.cpp)
target_link_libraries(strand_verify PUBLIC strand_release)

file(GLOB misbehaviours CONFIGURE_DEPENDS misbehaving/*pp)
strand_stage_headers(strand_verify ${misbehaviours})

strand_test(apps_test SOURCES handout_test.cpp verify_test.cpp)
