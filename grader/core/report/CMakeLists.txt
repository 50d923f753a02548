strand_module(strand_report
    chart/bar_chart.cpp chart/canvas.cpp chart/heat_matrix.cpp chart/line_chart.cpp chart/ruler.cpp
    chart/time_line.cpp page/elements.cpp
    html.cpp json.cpp markup.cpp plots.cpp report.cpp tables.cpp terminal.cpp)
strand_embed(strand_report
    chart/chart.css page/page.css page/frame.html page/report.html)
target_link_libraries(strand_report
    PUBLIC strand_support PRIVATE mustache nlohmann_json::nlohmann_json)
# Reading and writing reports is half of what a class costs apart from its checks. A student's
# bundle grades no class, and keeps its short build.
if(is_whole_course)
    target_compile_options(strand_report PRIVATE -O)  # -O1, which CMake would drop as a repeat.
endif()

strand_test(core_test SOURCES chart/chart_test.cpp report_test.cpp LIBRARIES strand_report)
