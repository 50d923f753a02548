// Commits the fault that its argument names. Each NAME.out is what g++ 12's sanitizers printed for
// it, with the flags and variables of a check, compiled as strand-submission/solution.cpp.
#include <climits>
#include <string_view>
#include <vector>

int main(int count, char** arguments) {
    const std::string_view fault = arguments[1];
    std::vector<int> numbers(3);
    int* volatile pointer = numbers.data();
    int array[3] = {};
    if (fault == "use_after_free") {
        numbers.resize(100);
        *pointer = 1;
    } else if (fault == "stack_overrun") {
        pointer = array;
    } else if (fault == "wild_pointer") {
        pointer = pointer + (1L << 36);
    } else if (fault == "signed_overflow") {
        return count + INT_MAX;
    } else if (fault == "bad_index") {
        return array[count + 5];
    }
    return pointer[3];  // heap_overrun
}
