#include "grader/technologies/mpi/driver/call.hpp"

#include "grader/technologies/mpi/driver/page.hpp"

namespace strand::harness::mpi {
namespace {

struct CallProbe : Probe {
    void start() override { is_main_thread = true; }

    void begin_case(const CaseHeader& header) override {
        is_checking = header.timed == 0;
        own_page().remarks = {};
    }

    bool is_checking = false;
    static inline thread_local bool is_main_thread = false;
    static inline thread_local const Origin* current = nullptr;
};

Registered<CallProbe> call_probe;

const char* advice_for(int error_class) {
    switch (error_class) {
        case MPI_ERR_TRUNCATE:
            return "More was sent than the receiver asked for: compare both counts and types.";
        case MPI_ERR_RANK:
        case MPI_ERR_ROOT:
            return "Ranks count from 0, and end one below the communicator's size.";
        case MPI_ERR_TAG:
            return "A tag is a small number from 0, and only a receive may name MPI_ANY_TAG.";
        case MPI_ERR_OP:
            return "The operation must be one that is defined for the datatype.";
        case MPI_ERR_COMM:
            return "Has the communicator been freed, or is this rank not part of it?";
        default:
            return "Check the call's arguments.";
    }
}

}  // namespace

bool checking() {
    return call_probe.is_checking;
}

void check_mpi(int status) {
    if (status != MPI_SUCCESS) {
        fail(Fault::crash, text("An MPI call failed with error ", status, "."));
    }
}

void fail_with(int error) {
    std::array<char, MPI_MAX_ERROR_STRING> words{};
    int length = 0;
    int error_class = 0;
    check_mpi(PMPI_Error_string(error, words.data(), &length));
    check_mpi(PMPI_Error_class(error, &error_class));
    const Origin* const origin = CallProbe::current;
    fail(Fault::crash,
         text(origin != nullptr ? origin->call.data() : "An MPI call", " failed on rank ",
              rank_in(MPI_COMM_WORLD), ": ", words.data(), ". ", advice_for(error_class)));
}

int rank_in(MPI_Comm communicator) {
    int rank = 0;
    check_mpi(PMPI_Comm_rank(communicator, &rank));
    return rank;
}

int size_of(MPI_Comm communicator) {
    int size = 0;
    check_mpi(PMPI_Comm_size(communicator, &size));
    return size;
}

bool is_inter(MPI_Comm communicator) {
    int inter = 0;
    check_mpi(PMPI_Comm_test_inter(communicator, &inter));
    return inter != 0;
}

std::ostream& operator<<(std::ostream& stream, const Origin& origin) {
    return stream << origin.call.data() << " at " << place(origin.caller);
}

void remark(Remark::Kind kind, const std::string& words) {
    Remark fresh = {kind};
    words.copy(fresh.text.data(), fresh.text.size() - 1);
    // Notes fill the list from the front, and leave the last places to what decides a verdict.
    auto& remarks = own_page().remarks;
    const std::size_t room = remarks.size() - (kind == Remark::Kind::note ? 4 : 0);
    for (std::size_t i = 0; i < room && remarks[i].text != fresh.text; ++i) {
        if (remarks[i].kind == Remark::Kind::none) {
            remarks[i] = fresh;
            return;
        }
    }
}

Look::Look(std::string_view name, const void* from) {
    name.copy(call.data(), call.size() - 1);
    caller = reinterpret_cast<std::uintptr_t>(from);
    CallProbe::current = this;
    if (checking() && !CallProbe::is_main_thread) {
        fail(Fault::rule_broken, text(*this,
                                      " is called by another thread than the main thread, which "
                                      "MPI_THREAD_FUNNELED forbids. Move the call to that one."));
    }
}

Look::~Look() {
    CallProbe::current = nullptr;
}

Call::Call(int peer, int tag, std::string_view name, const void* from) : Look(name, from) {
    Page& page = own_page();
    page.status = {.steps = page.status.steps + 1,
                   .caller = caller,
                   .peer = peer == MPI_ANY_SOURCE ? RankStatus::any : peer,
                   .tag = tag == MPI_ANY_TAG ? RankStatus::any : tag,
                   .call = call};
    page.count_move();
}

Call::~Call() {
    ++own_page().status.steps;
    own_page().count_move();
}

}  // namespace strand::harness::mpi
