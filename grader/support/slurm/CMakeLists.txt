strand_module(strand_slurm job_array.cpp)
target_link_libraries(strand_slurm PUBLIC strand_support)

strand_test(support_test SOURCES job_array_test.cpp LIBRARIES strand_slurm)
