/// An odd step and all the halvings after it in one go, with no branch to mispredict.
Count count_quickly(Number start) {
    Count steps = std::countr_zero(start);
    for (std::uint64_t odd = start >> steps; odd > 1;) {
        const std::uint64_t even = 3 * odd + 1;
        const int halvings = std::countr_zero(even);
        odd = even >> halvings;
        steps += 1 + halvings;
    }
    return steps;
}
