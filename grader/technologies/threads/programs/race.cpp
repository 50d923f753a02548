// race.out is what g++ 12's ThreadSanitizer printed for this, with the flags and variables of a
// check, compiled as strand-submission/solution.cpp.
#include <chrono>
#include <thread>

int main() {
    static volatile int shared = 0;
    std::thread writer([] { shared = 1; });
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    const int seen = shared;
    writer.join();
    return seen;
}
