// strand-bench-pages FOLDER: makes the tables and charts there from the reports below it.
#include <iostream>

#include "grader/apps/bench/pages/pages.hpp"

int main(int count, char** arguments) {
    constexpr int bad_input = 2;
    if (count != 2) {
        std::cerr << "usage: strand-bench-pages docs/benchmarks\n";
        return bad_input;
    }
    try {
        for (const auto& [path, contents] : strand::pages::update_pages(arguments[1])) {
            std::cout << (contents ? "wrote " : "removed ") << path.string() << '\n';
        }
    } catch (const std::exception& error) {
        std::cerr << "strand-bench-pages: " << error.what() << '\n';
        return bad_input;
    }
}
