/// \file
/// Calls the function of api.hpp that a case names.

#include <algorithm>
#include <memory>
#include <string>

#include "api.hpp"
#include "apriori.hpp"
#include "grader/harness/driver.hpp"
#include "grader/harness/timed_copies.cuh"
#include "messages.hpp"
#include "packing.hpp"

namespace strand::itemsets {
namespace {

using Supports = std::vector<support_t>;

/// Gives every rank rank 0's value. PMPI keeps the driver's traffic out of the solution's counts.
template <class T>
void broadcast(T& value);

template <class T>
void broadcast_array(T* values, std::size_t count) {
    constexpr std::size_t most_at_once = (std::size_t{1} << 30) / sizeof(T);
    for (std::size_t first = 0; first < count; first += most_at_once) {
        const auto bytes = static_cast<int>(std::min(count - first, most_at_once) * sizeof(T));
        if (PMPI_Bcast(values + first, bytes, MPI_BYTE, 0, MPI_COMM_WORLD) != MPI_SUCCESS) {
            fail(Fault::crash, "MPI could not pass the driver's data between ranks.");
        }
    }
}

template <class T>
void broadcast(T& value) {
    if constexpr (wire::Plain<T>) {
        broadcast_array(&value, 1);
    } else if constexpr (wire::Record<T>) {
        std::apply([](auto&... field) { (broadcast(field), ...); }, T::fields(value));
    } else {
        std::size_t size = value.size();
        broadcast(size);
        value.resize(size);
        broadcast_array(value.data(), size);
    }
}

Supports expect_one_each(Supports supports, HostRows patterns, const std::string& function) {
    if (supports.size() != patterns.count) {
        fail(Fault::wrong_answer, function + " returned " + std::to_string(supports.size()) +
                                      " supports for " + std::to_string(patterns.count) +
                                      " patterns. It must return one for each current pattern.");
    }
    return supports;
}

std::unique_ptr<SupportCounter> new_counter(std::size_t row_bytes, std::size_t chunk_rows) {
    std::unique_ptr<SupportCounter> counter = make_counter(row_bytes, chunk_rows);
    if (counter == nullptr) {
        fail(Fault::wrong_answer, "make_counter() returned a null pointer.");
    }
    return counter;
}

/// Calls `use` with each chunk of `rows`.
template <class Use>
void for_each_chunk(HostRows rows, std::size_t chunk_rows, Use use) {
    for (std::size_t first = 0; first < rows.count; first += chunk_rows) {
        use(rows.slice(first, std::min(chunk_rows, rows.count - first)));
    }
}

Supports run_kernel(HostRows patterns, HostRows transactions, Context& context) {
    const std::size_t row_bytes = patterns.row_bytes;
    DeviceBuffer<std::uint8_t> device_patterns(patterns.bytes().size());
    DeviceBuffer<std::uint8_t> device_transactions(transactions.bytes().size());
    Supports supports(patterns.count, initial_support);
    DeviceBuffer<support_t> device_supports(supports);
    DeviceBuffer<std::byte> scratch(scratch_bytes(patterns.count, transactions.count, row_bytes));
#ifndef STRAND_SIMULATOR  // The simulator does better: it names the line that reads rubbish.
    poison(scratch.span());
#endif
    upload_apart(context, {{device_patterns, patterns.bytes()},
                           {device_transactions, transactions.bytes()}});
    context.measure([&] {
        add_supports({device_patterns.data(), patterns.count, row_bytes},
                     {device_transactions.data(), transactions.count, row_bytes},
                     device_supports.span(), scratch.span());
    });
    download_apart(context, {{supports, device_supports}});
    return supports;
}

/// Uses a counter in every way that api.hpp allows.
class Feeder {
public:
    explicit Feeder(const Input& input)
        : input_(input), counter_(new_counter(row_bytes_for(input.item_count), input.chunk_rows)) {}

    void set_patterns(HostRows patterns) {
        patterns_ = patterns;
        lend(patterns, [&](HostRows loan) { counter_->set_patterns(loan); });
    }

    void add(HostRows chunk) {
        if (input_.feed == Feed::copied) {
            add_copied(chunk);
        } else if (input_.feed == Feed::in_place) {
            add_in_place(chunk);
        } else {
            const std::size_t cut = chunks_++ * 5 % (chunk.count + 1);
            add_copied(chunk.slice(0, cut));
            supports();
            add_in_place(chunk.slice(cut, chunk.count - cut));
        }
    }

    Supports supports() { return expect_one_each(counter_->supports(), patterns_, "supports()"); }

private:
    /// Lets `use` see a copy of `rows` and then spoils it, as a caller with one buffer would.
    template <class Use>
    void lend(HostRows rows, Use use) {
        loan_.assign(rows.bytes().begin(), rows.bytes().end());
        use(HostRows{loan_.data(), rows.count, rows.row_bytes});
        std::ranges::fill(loan_, 0x5a);
    }

    void add_copied(HostRows chunk) {
        lend(chunk, [&](HostRows loan) { counter_->add_transactions(loan); });
    }

    void add_in_place(HostRows chunk) {
        const DeviceSpan<std::uint8_t> buffer = counter_->chunk_buffer();
        if (const std::size_t needed = input_.chunk_rows * chunk.row_bytes; buffer.size < needed) {
            fail(Fault::wrong_answer, "chunk_buffer() offered " + std::to_string(buffer.size) +
                                          " bytes, but chunk_rows * row_bytes is " +
                                          std::to_string(needed) + ".");
        }
        copy_to_device(buffer, chunk.bytes());
        counter_->add_buffered(chunk.count);
    }

    const Input& input_;
    std::unique_ptr<SupportCounter> counter_;
    HostRows patterns_;
    std::vector<std::uint8_t> loan_;
    std::size_t chunks_ = 0;
};

Supports run_counter(const Input& input, HostRows patterns, HostRows transactions) {
    Supports supports;
    const auto collect = [&](Feeder& feeder) {
        const Supports more = feeder.supports();
        supports.insert(supports.end(), more.begin(), more.end());
    };
    const std::size_t half = patterns.count / 2;
    Feeder feeder(input);
    if (input.use == Use::paired) {
        Feeder other(input);
        feeder.set_patterns(patterns.slice(0, half));
        other.set_patterns(patterns.slice(half, patterns.count - half));
        for_each_chunk(transactions, input.chunk_rows, [&](HostRows chunk) {
            feeder.add(chunk);
            other.add(chunk);
        });
        collect(feeder);
        collect(other);
        return supports;
    }
    const std::vector<std::size_t> ends =
        input.use == Use::reused ? std::vector{patterns.count / 3, half, patterns.count}
                                 : std::vector{patterns.count};
    for (const std::size_t end : ends) {
        feeder.set_patterns(patterns.slice(supports.size(), end - supports.size()));
        for_each_chunk(transactions, input.chunk_rows, [&](HostRows chunk) { feeder.add(chunk); });
        collect(feeder);
    }
    return supports;
}

Supports run_ranks(HostRows patterns, HostRows transactions, std::size_t chunk_rows, int rank) {
    Supports supports = count_across_ranks(MPI_COMM_WORLD, patterns, transactions, chunk_rows);
    return rank == 0 ? expect_one_each(std::move(supports), patterns, "count_across_ranks()")
                     : Supports();
}

Output run_apriori(const Input& input, const Context& context) {
    constexpr std::size_t usual_chunk_bytes = std::size_t{32} << 20;
    const auto count = [&](HostRows patterns, HostRows transactions) {
        const std::size_t chunk_rows =
            input.chunk_rows > 0
                ? input.chunk_rows
                : std::min(transactions.count, usual_chunk_bytes / transactions.row_bytes);
        if (context.workers() > 1) {
            Supports supports = run_ranks(patterns, transactions, chunk_rows, context.rank());
            broadcast(supports);  // Every rank works out the next candidates.
            return supports;
        }
        const auto counter = new_counter(patterns.row_bytes, chunk_rows);
        counter->set_patterns(patterns);
        for_each_chunk(transactions, chunk_rows,
                       [&](HostRows chunk) { counter->add_transactions(chunk); });
        return expect_one_each(counter->supports(), patterns, "supports()");
    };
    return apriori(input.transactions, input.item_count, input.min_support, count);
}

Output run_case(Input& input, Context& context) {
    broadcast(input);
    int device_count = 0;
    check_cuda(cudaGetDeviceCount(&device_count));
    context.count("device_count", device_count);
    check_cuda(cudaSetDevice(0));  // An earlier case's choice must not stand in for this one's.

    Output output;
    if (input.task == Task::mine) {
        context.measure([&] { output = run_apriori(input, context); });
        return output;
    }
    std::unique_ptr<PackedInput> packed;
    context.prepare_on_host([&] { packed = std::make_unique<PackedInput>(input); });
    const HostRows patterns = packed->patterns.view();
    const HostRows transactions = packed->transactions.view();
    Supports supports;
    if (input.task == Task::kernel) {
        supports = run_kernel(patterns, transactions, context);
    } else {
        context.measure([&] {
            supports = input.task == Task::counter
                           ? run_counter(input, patterns, transactions)
                           : run_ranks(patterns, transactions, input.chunk_rows, context.rank());
        });
    }
    context.leave_device();
    output.supports = packed->in_input_order(supports);
    return output;
}

}  // namespace
}  // namespace strand::itemsets

int main() {
    return strand::serve(strand::itemsets::run_case);
}
