// strand-server: what `strand serve` becomes. It is a program of its own, so that `strand` starts
// on machines that have no HTTP library.
//
//     strand-server COURSE DATA HOST:PORT CERTIFICATE KEY slurm|local [GPU]...
//     strand-server routes
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>

#include "grader/apps/classroom/dispatch.hpp"
#include "grader/apps/server/cores.hpp"
#include "grader/apps/server/log.hpp"
#include "grader/apps/server/routes.hpp"
#include "grader/support/resources.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand::server {
namespace {

struct ServeOptions {
    fs::path course;
    fs::path data;
    Listening listening;
    bool uses_slurm = false;
    std::vector<std::string> gpus;
};

/// It is settled once, so that a card that fails later is set aside, and not simulated.
std::string choose_cuda_backend(const ServeOptions& options,
                                const std::optional<slurm::SlurmSettings>& cluster) {
    if (cluster) {
        return cluster->gpus.empty() ? "sim" : "gpu";
    }
    if (!options.gpus.empty()) {
        return "gpu";
    }
    const Plan plan = make_plan(blank_assignment(options.course, true));
    std::ranges::for_each(plan.notes, note);
    return plan.backend;
}

std::vector<Place> places_for(const ServeOptions& options, const CourseWatch& course,
                              const std::optional<slurm::SlurmSettings>& cluster) {
    constexpr int usual_jobs_on_a_cluster = 8;
    const int chosen = course.syllabus()->jobs_at_once;
    if (cluster) {
        return {{"the cluster", chosen > 0 ? chosen : usual_jobs_on_a_cluster}};
    }
    // A timed job has two solutions in memory.
    const int fit = classroom::jobs_that_fit(usable_cores(), usable_memory_bytes() / 2);
    const int cards = std::max(1, static_cast<int>(options.gpus.size()));
    const int slots = chosen > 0 ? chosen : std::max(1, fit / cards);
    std::vector<Place> places;
    places.reserve(cards);
    for (const std::string& gpu : options.gpus) {
        places.push_back({"GPU " + gpu, slots, {"CUDA_VISIBLE_DEVICES=" + gpu}});
    }
    if (places.empty()) {
        places.push_back(
            {course.cuda_backend() == "gpu" ? "the first GPU" : "this machine", slots});
    }
    return places;
}

void describe_offer(const CourseWatch& course, const Store& store) {
    const std::shared_ptr<const Syllabus> syllabus = course.syllabus();
    std::vector<std::string> names;
    for (const Offer& offer : syllabus->offers) {
        names.push_back(offer.assignment.name);
    }
    note(fmt::format("open assignments: {}", fmt::join(names, ", ")));
    if (course.cuda_backend() == "sim") {
        note(
            "there is no GPU to use, so CUDA runs in the simulator, and its speed is not measured");
    }
    if (!fs::exists(store.bundle())) {
        note("`strand update` has nothing to fetch until you run: strand release --out " +
             store.bundle().string());
    }
}

[[noreturn]] void serve(const ServeOptions& options) {
    const Course course(options.course, technologies());
    Store store(options.data);
    FileLock lock(store.folder() / "server.lock");
    if (!lock.try_lock()) {
        throw InputError(
            fmt::format("another server is running on {}. Stop it first.", options.data.string()));
    }
    std::optional<slurm::SlurmSettings> cluster;
    std::optional<FileLock> cores;
    if (options.uses_slurm) {
        cluster = classroom::read_slurm_settings(course.settings().slurm);
        std::ignore = slurm::Queue("", *cluster);  // It refuses a machine without Slurm.
    } else if (cores = set_cores_aside(); cores) {
        keep_off_timing_cores();
        note(fmt::format("{} compile and check, and the rest are set aside for timing",
                         counted(usable_cores(), "core")));
    }
    require_isolation(Workshop(blank_assignment(course.root(), false)));
    CourseWatch watch(course, choose_cuda_backend(options, cluster));
    describe_offer(watch, store);

    const Scheduler scheduler(store, watch, places_for(options, watch, cluster), cluster);
    Router router(store, watch, scheduler);
    HttpServer http(options.listening, router);
    note("listening on " + http.url());
    constexpr std::uint64_t rounds_in_an_hour = 3600;
    for (std::uint64_t round = 0;; ++round) {
        pause_for(1);
        http.drop_slow_connections();
        if (cores && round % rounds_in_an_hour == 0) {
            keep_cores_aside();
        }
        try {
            watch.refresh();
        } catch (const std::runtime_error& error) {
            note(fmt::format("the course has changed, but cannot be read: {}", error.what()));
        }
    }
}

void run_server(const Arguments& arguments) {
    if (arguments == Arguments{"routes"}) {
        for (const Route& route : routes()) {
            std::cout << route.method << ' ' << route.path << '\n';
        }
        return;
    }
    constexpr std::size_t before_gpus = 6;
    if (arguments.size() < before_gpus) {
        throw InputError("this program is started by `strand serve`.");
    }
    const auto pem = [](const std::string& file) { return file.empty() ? "" : read_file(file); };
    serve({arguments[0],
           arguments[1],
           {arguments[2], pem(arguments[3]), pem(arguments[4])},
           arguments[5] == "slurm",
           {arguments.begin() + before_gpus, arguments.end()}});
}

}  // namespace
}  // namespace strand::server

int main(int count, char** arguments) {
    using namespace strand;
    try {
        catch_interrupts();
        // Under a limit on the size of files, a write must fail as it does on a full disk.
        checked(std::signal(SIGXFSZ, SIG_IGN) == SIG_ERR ? -1 : 0, "set a signal's handler");
        server::run_server({arguments + 1, arguments + count});
        return 0;
    } catch (const Interrupted&) {
        server::note("stopped");
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "strand: " << printable(error.what()) << '\n';
        return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 3;
    }
}
