strand_module(strand_report
    chart/bar_chart.cpp chart/canvas.cpp chart/heat_matrix.cpp chart/line_chart.cpp chart/ruler.cpp
    chart/style.cpp
    page/correctness.cpp page/elements.cpp page/profile.cpp page/speed.cpp
    html.cpp json.cpp markup.cpp plots.cpp report.cpp tables.cpp terminal.cpp)
target_link_libraries(strand_report PUBLIC strand_support PRIVATE strand_sim nlohmann_json::nlohmann_json)

strand_test(report_test SOURCES chart/chart_test.cpp report_test.cpp LIBRARIES strand_report)
