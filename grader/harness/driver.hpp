/// \file
/// The harness as an assignment's driver sees it.
///
///     Output run_case(Input& input, strand::Context& context) {
///         Output output;
///         context.measure([&] { output.sum = sum_of(input.numbers, context.workers()); });
///         return output;
///     }
///     int main() { return strand::serve(run_case); }
#pragma once

#include <functional>
#include <string>

#include "grader/harness/counters.hpp"
#include "grader/harness/fault.hpp"
#include "grader/harness/wire.hpp"

namespace strand {

/// One case's link to the grader.
class Context {
public:
    virtual ~Context() = default;

    /// The number of threads or ranks.
    [[nodiscard]] virtual int workers() const = 0;
    /// This process's rank; 0 without MPI.
    [[nodiscard]] virtual int rank() const = 0;
    /// Whether the time of this case counts.
    [[nodiscard]] virtual bool timed() const = 0;

    /// Runs the marked interval: exactly once in every case, on every rank. All ranks and the whole
    /// device are synchronised at both ends, and behaviour is counted only in between.
    virtual void measure(const std::function<void()>& work) = 0;

    /// Times work outside the marked interval, such as "upload". It is reported beside the
    /// interval and is part of the end-to-end time. Calls with the same name add up.
    virtual void time_apart(const std::string& name, const std::function<void()>& work) = 0;

    /// Adds a number of the driver's own to the counters that the judge gets.
    virtual void count(const std::string& name, double value) = 0;

    /// Runs long `work` that needs no device, which serves others meanwhile. Once in a case, before
    /// the solution is called and anything is allocated there.
    virtual void prepare_on_host(const std::function<void()>& work) { work(); }

    /// After measure(): the case has freed its device memory, and what is left is work on the host.
    virtual void leave_device() {}

    /// Under `strand run`, lets one call of the solution work through many pieces: answers the
    /// piece in hand with an empty output, and replaces the case's input by the next. Call it on
    /// rank 0, inside measure(), and only where the input says that another piece follows.
    virtual void fetch_next_piece() {}
};

/// The first touch of a page can cost more than the work that fills it, and how much more depends
/// on the machine's mood. After this call the heap keeps what a warm-up has touched.
void keep_freed_memory();

namespace harness {

/// The steps of a case, with its types hidden.
struct Steps {
    std::function<void(int descriptor)> receive_input;
    std::function<void(Context&)> run;
    std::function<void(int descriptor)> send_output;
    std::function<void()> release;
    std::function<std::uint64_t()> output_bytes = {};
};

int serve(const Steps& steps);

/// As read_up_to(), but a large array comes out of a file on several threads: the solution's
/// workers all wait for it.
std::size_t read_input(int descriptor, void* bytes, std::size_t size);

template <class Input, class Output>
int serve(const std::function<Output(Input&, Context&)>& run_case) {
    Input input{};
    Output output{};
    return serve({
        .receive_input =
            [&](int descriptor) { input = wire::receive<Input>(descriptor, read_input); },
        .run = [&](Context& context) { output = run_case(input, context); },
        .send_output = [&](int descriptor) { wire::send(descriptor, output); },
        .release =
            [&] {
                input = Input{};
                output = Output{};
            },
        .output_bytes = [&] { return wire::size_of(output); },
    });
}

}  // namespace harness

/// The body of a driver's main(): runs cases until the grader has no more. Under MPI every rank
/// runs `run_case`, but only rank 0 gets the input, and only its output counts.
template <class Input, class Output>
int serve(Output (*run_case)(Input&, Context&)) {
    return harness::serve<Input, Output>(run_case);
}

/// The same, where the whole call of `solve` is the marked interval.
template <class Input, class Output>
int serve(Output (*solve)(Input&)) {
    return harness::serve<std::remove_const_t<Input>, Output>([solve](auto& input, auto& context) {
        Output output{};
        context.measure([&] { output = solve(input); });
        return output;
    });
}

}  // namespace strand
