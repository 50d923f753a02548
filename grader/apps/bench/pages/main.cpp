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
        const strand::pages::Changes changes = strand::pages::changes_for(arguments[1]);
        strand::pages::apply(changes);
        for (const auto& [path, contents] : changes) {
            std::cout << (contents ? "wrote " : "removed ") << path.string() << '\n';
        }
    } catch (const std::exception& error) {
        std::cerr << "strand-bench-pages: " << error.what() << '\n';
        return bad_input;
    }
}
