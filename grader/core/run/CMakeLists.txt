strand_module(strand_run
    diagnosis.cpp driver_process.cpp judge_client.cpp monitor.cpp sanitizer_report.cpp session.cpp
    turns.cpp)
target_link_libraries(strand_run PUBLIC strand_toolchain)
