// Scores hits with parasail: vectors of 16-bit lanes, on one core.
#include <parasail.h>

#include <memory>

#include "adapter.hpp"

namespace strand::aligner {
namespace {

void score_all_with_parasail() {
    const Costs costs = costs_of(peers_scheme());
    const std::unique_ptr<parasail_matrix_t, decltype(&parasail_matrix_free)> matrix(
        parasail_matrix_create("ACGTNX", 0, -costs.mismatch), parasail_matrix_free);
    if (!matrix) {
        throw MachineError("parasail_matrix_create() failed");
    }
    score_exported_hits([&](std::string_view string, std::string_view window) {
        // `sg_dx` leaves both ends of the window free. Its price to open a gap includes one base.
        const std::unique_ptr<parasail_result_t, decltype(&parasail_result_free)> result(
            parasail_sg_dx_scan_16(string.data(), static_cast<int>(string.size()), window.data(),
                                   static_cast<int>(window.size()),
                                   costs.gap_open + costs.gap_extend, costs.gap_extend,
                                   matrix.get()),
            parasail_result_free);
        if (!result) {
            throw MachineError("parasail_sg_dx_scan_16() failed");
        }
        return parasail_result_get_score(result.get());
    });
}

}  // namespace
}  // namespace strand::aligner

int main() {
    return strand::peer::serve(strand::aligner::score_all_with_parasail);
}
