#include "minimizers/grading/driving.hpp"

#include <utility>

#include "minimizers/grading/serial.hpp"

namespace strand::minimizers {

Output run_task(const Tasks& tasks, Input& input, Context& context) {
    if (context.timed()) {
        keep_freed_memory();
    }
    if (!input.layout.empty()) {
        context.prepare_on_host([&] { input.reads = lay_out(input.reads, input.layout); });
    }
    return tasks.at(input.task)(input, context);
}

Output answer(const Input& input, MinimizerLists lists) {
    Output output;
    if (input.layout.empty()) {
        output.lists = std::move(lists);
        return output;
    }
    if (const auto fault = offsets_fault(lists.offsets, input.reads.size(), lists.values.size())) {
        fail(Fault::wrong_answer, *fault);
    }
    Range rows;
    for (const std::uint32_t block : input.layout.order) {
        const auto [begin, end] = input.layout.blocks[block];
        rows = {rows.end, rows.end + (end - begin)};
        output.digests.push_back(digest(lists, rows));
    }
    return output;
}

Output measure_lists(const Input& input, Context& context,
                     const std::function<MinimizerLists()>& find) {
    MinimizerLists lists;
    context.measure([&] { lists = find(); });
    return answer(input, std::move(lists));
}

}  // namespace strand::minimizers

int main() {
    return strand::serve(strand::minimizers::run_case);
}
