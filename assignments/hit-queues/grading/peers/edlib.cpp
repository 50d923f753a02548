// Scores hits by edit distance with Edlib: Myers's bit vectors, on one core.
#include <edlib.h>

#include "adapter.hpp"

namespace strand::aligner {
namespace {

int score_with_edlib(std::string_view string, std::string_view window) {
    // Given no bound on the distance, Edlib would try one after another.
    const int length = static_cast<int>(string.size());
    const EdlibAlignConfig config =
        edlibNewAlignConfig(length, EDLIB_MODE_HW, EDLIB_TASK_DISTANCE, nullptr, 0);
    const EdlibAlignResult result =
        edlibAlign(string.data(), static_cast<int>(string.size()), window.data(),
                   static_cast<int>(window.size()), config);
    const int status = result.status;
    const int distance = result.editDistance;
    edlibFreeAlignResult(result);
    if (status != EDLIB_STATUS_OK) {
        throw MachineError("edlibAlign() failed");
    }
    return -distance;
}

void score_all_with_edlib() {
    if (peers_scheme() != Scheme::edit) {
        throw InputError("Edlib knows only scheme=edit");
    }
    score_exported_hits(score_with_edlib);
}

}  // namespace
}  // namespace strand::aligner

int main() {
    return strand::peer::serve(strand::aligner::score_all_with_edlib);
}
