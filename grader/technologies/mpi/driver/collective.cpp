#include "grader/technologies/mpi/driver/collective.hpp"

#include <algorithm>

#include "grader/technologies/mpi/driver/schedule.hpp"

namespace strand::harness::mpi {
namespace {

/// What a collective's notice tells.
enum Topic { the_call = -1, gives = -2, takes = -3 };

int index_of(MPI_Op operation) {
    const std::array<MPI_Op, 12> predefined = {MPI_SUM,  MPI_PROD, MPI_MIN,    MPI_MAX,
                                               MPI_BAND, MPI_BOR,  MPI_BXOR,   MPI_LAND,
                                               MPI_LOR,  MPI_LXOR, MPI_MINLOC, MPI_MAXLOC};
    return static_cast<int>(std::ranges::find(predefined, operation) - predefined.begin());
}

std::string action_of(const Notice& notice) {
    return notice.origin.call[0] == '\0' ? "has returned from the solution"
                                         : text("calls ", notice.origin);
}

void compare_calls(const Notice& first, const Notice& other, int other_rank) {
    const auto refuse = [&](const std::string& of_first, const std::string& of_other,
                            const char* advice) {
        fail(Fault::deadlock,
             text("Mismatched collectives: rank 0 ", action_of(first), of_first, ", but rank ",
                  other_rank, " ", action_of(other), of_other, ". ", advice));
    };
    if (first.origin.call != other.origin.call) {
        refuse("", "",
               "Every rank must make the same collective calls, in the same order, even one with "
               "no data.");
    } else if (first.root != other.root) {
        refuse(text(" with root ", first.root), text(" with root ", other.root),
               "Every rank must name the same root.");
    } else if (first.operation != other.operation) {
        refuse("", " with another operation", "Every rank must name the same operation.");
    }
}

std::string advice_on_counts(const Notice& given, const Notice& taken) {
    constexpr std::array<std::string_view, 8> with_one_count = {
        "MPI_Scatter",   "MPI_Iscatter",   "MPI_Gather",   "MPI_Igather",
        "MPI_Allgather", "MPI_Iallgather", "MPI_Alltoall", "MPI_Ialltoall"};
    const std::string_view call = given.origin.call.data();
    const auto [less, more] = std::minmax({given.signature.bytes(), taken.signature.bytes()});
    const BasicType* const type = given.signature.only_type();
    std::string advice = "The counts must be equal";
    advice += type != nullptr && more == less * type->element.size
                  ? ", and are in elements, not bytes."
                  : ".";
    if (std::ranges::count(with_one_count, call) > 0) {
        advice += " Both are the count for one rank, not for all together.";
    }
    return advice;
}

void compare_shares(const Notice& given, const Notice& taken) {
    // Calls that differ altogether are found by comparing each with rank 0's.
    if (given.origin.call != taken.origin.call || given.root != taken.root) {
        return;
    }
    const Signature::Fit fit = given.signature.fit(taken.signature);
    const auto refuse = [&](Fault fault, const std::string& advice) {
        fail(fault, text("Mismatched collectives: rank ", taken.key.peer, " sends ",
                         given.signature, " to rank ", given.key.peer, " with ", given.origin,
                         ", but rank ", given.key.peer, " expects ", taken.signature,
                         " from it with ", taken.origin, ". ", advice));
    };
    if (fit == Signature::Fit::other_types) {
        refuse(
            Fault::memory_error,
            "The datatypes do not match: both sides must name the same types, in the same order.");
    } else if (given.signature.bytes() != taken.signature.bytes()) {
        refuse(Fault::deadlock, advice_on_counts(given, taken));
    } else if (fit == Signature::Fit::harmless) {
        note_harmless_fit(given.origin, given.signature, taken.origin, taken.signature);
    }
}

/// Compares with the ranks that have made the call already. The later ones will do the same.
void compare_with_others(Communicator& ranks, Notice own, const Buffer& out, const Buffer& in) {
    const std::uint64_t number = ranks.collectives++;
    const auto key = [&](int peer, Topic topic) {
        return Notice::Key{ranks.id, number, peer, topic};
    };
    own.key = key(0, the_call);
    own_page().post(own);
    for (int rank = 1; ranks.rank == 0 && rank < std::ssize(ranks.world_ranks); ++rank) {
        if (const std::optional<Notice> other = ranks.notice_of(rank, own.key)) {
            compare_calls(own, *other, rank);
        }
    }
    if (const std::optional<Notice> first = ranks.notice_of(0, own.key)) {
        compare_calls(*first, own, ranks.rank);
    }
    for (const Topic topic : {gives, takes}) {
        const Buffer& buffer = topic == gives ? out : in;
        for (const Share& share : buffer.shares()) {
            own.key = key(share.peer, topic);
            own.signature = buffer.signature(share);
            own_page().post(own);
            const Notice::Key wanted = key(ranks.rank, topic == gives ? takes : gives);
            if (const std::optional<Notice> other = ranks.notice_of(share.peer, wanted)) {
                compare_shares(topic == gives ? own : *other, topic == gives ? *other : own);
            }
        }
    }
}

struct CheckedBuffers {
    Buffer out;
    Buffer in;
};

/// Counts the call's bytes, and checks it unless the case is timed.
std::optional<CheckedBuffers> examine(const Origin& call, const Collective& collective) {
    // Between two groups, the arguments mean other things.
    if (is_inter(collective.communicator)) {
        return std::nullopt;
    }
    std::optional<CheckedBuffers> buffers;
    if (checking()) {
        const auto& [out, in] = buffers.emplace(
            CheckedBuffers{{call, collective.out, Use::reads}, {call, collective.in, Use::writes}});
        // A count that the other side does not share is the cause of any lack of room.
        if (const auto ranks = known_communicator(collective.communicator)) {
            compare_with_others(
                *ranks, {{}, call, {}, collective.root, index_of(collective.operation)}, out, in);
        }
        out.check_memory();
        in.check_memory();
        out.require_apart_from(in);
    }
    for (const Share& share : collective.out.shares) {
        count_sent(collective.communicator, share.peer, share.count, collective.out.type);
    }
    return buffers;
}

}  // namespace

void Collective::join(const Origin& call) const {
    if (examine(call, *this)) {
        meet_in(communicator);
    }
}

Operation Collective::begin(const Origin& call) const {
    Operation started = {call};
    if (const std::optional<CheckedBuffers> buffers = examine(call, *this)) {
        started.loans.push_back(buffers->out.loan());
        // In place, a part of a sliced buffer is only sent, and the solution may read that.
        if (out.address != MPI_IN_PLACE || !in.is_sliced) {
            started.loans.push_back(buffers->in.loan());
        }
        for (const int* list : lists) {
            if (list != nullptr) {
                const Block block = {reinterpret_cast<std::intptr_t>(list),
                                     reinterpret_cast<std::intptr_t>(list + size_of(communicator))};
                started.loans.push_back(std::make_unique<Loan>(call, Region({block}), Use::reads));
            }
        }
        started.begin();
    }
    return started;
}

}  // namespace strand::harness::mpi
