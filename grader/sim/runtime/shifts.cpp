// g++'s check of the shifts that the rewriter has left as they were.

#include <strand_sim/primitives.hpp>

extern "C" void __ubsan_handle_shift_out_of_bounds(const void* /*data*/, const void* /*value*/,
                                                   const void* /*count*/) {
    if (strand::sim::on_device()) {
        strand::sim::unsupported(
            "this form of a shift by a type's width or more, which a GPU and a CPU compute "
            "differently. Instead, test the count, or write `a = a << n` on a line of its own in a "
            "__device__ function");
    }
}
