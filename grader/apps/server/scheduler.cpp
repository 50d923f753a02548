#include "grader/apps/server/scheduler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "grader/apps/server/log.hpp"
#include "grader/core/report/json.hpp"
#include "grader/support/sha256.hpp"

namespace strand::server {
namespace {

constexpr int most_attempts = 3;
constexpr double longest_job_seconds = 1200;
constexpr double seconds_aside_for_a_node = 600;
constexpr double seconds_between_looks = 0.1;

/// Soon at first, since many faults pass at once.
bool is_due_for_examination(const Place& place) {
    constexpr double shortest_gap = 2;
    constexpr double longest_gap = 15;
    return place.health != Place::Health::sound &&
           now() > place.examined +
                       std::clamp(place.examined - place.changed, shortest_gap, longest_gap);
}

/// Tries until it works. A job whose end was not written down would seem to run for ever.
void insist_on(const std::function<void()>& write) {
    for (bool is_first = true;; is_first = false) {
        try {
            write();
            return;
        } catch (const MachineError& error) {
            if (is_first) {
                note(fmt::format("the queue waits until it can be written: {}", error.what()));
            }
        }
        pause_for(1);
    }
}

}  // namespace

Scheduler::Scheduler(Store& store, const CourseWatch& course, std::vector<Place> places,
                     std::optional<slurm::SlurmSettings> cluster)
    : store_(store),
      queue_(store),
      course_(course),
      cluster_(std::move(cluster)),
      places_(std::move(places)) {
    for (std::size_t place = 0; place < places_.size(); ++place) {
        for (int slot = 0; slot < places_[place].slots; ++slot) {
            threads_.emplace_back([this, place, slot] { tend(place, slot); });
        }
    }
}

std::vector<Place> Scheduler::places() const {
    const std::scoped_lock lock(mutex_);
    return places_;
}

Place Scheduler::place_at(std::size_t place) const {
    const std::scoped_lock lock(mutex_);
    return places_[place];
}

int Scheduler::slots_for(const Wish& wish) const {
    const std::scoped_lock lock(mutex_);
    int slots = 0;
    for (const Place& place : places_) {
        slots += place.health == Place::Health::untried || place.can_run(wish) ? place.slots : 0;
    }
    return slots;
}

void Scheduler::tend(std::size_t place, int slot) {
    const JobScope scope(job_);
    try {
        if (place == 0 && slot == 0) {
            insist_on([&] { queue_.put_all_back(); });
            has_recovered_ = true;
        }
        // It is kept from one student's job to the next, so that `grade` finds no gap.
        std::optional<FileLock> right_of_way;
        while (true) {
            insist_on([&] { step(place, slot, right_of_way); });
        }
    } catch (const Interrupted&) {
        return;
    }
}

void Scheduler::step(std::size_t place, int slot, std::optional<FileLock>& right_of_way) {
    std::optional<FileLock> last_claim = std::exchange(right_of_way, std::nullopt);
    const Place known = place_at(place);
    const bool is_due = slot == 0 && is_due_for_examination(known);
    const std::optional<Entry> entry =
        !is_due && has_recovered_ && known.can_run({})
            ? queue_.take(known.name, known.health == Place::Health::sound)
            : std::nullopt;
    if (entry && !entry->is_background && !cluster_) {
        right_of_way = claim_right_of_way();
    }
    last_claim.reset();
    if (entry) {
        work_on(*entry, place, slot);
    } else if (is_due) {
        examine(place);
    } else {
        pause_for(seconds_between_looks);
    }
}

void Scheduler::examine(std::size_t place) {
    Outcome outcome;
    try {
        if (!cluster_) {
            outcome = run_here(
                {course_.course().root(), store_.folder(), {.backend = course_.cuda_backend()}},
                place, [] {});
            outcome.fault += outcome.trouble;
        } else if (place_at(place).health == Place::Health::untried) {
            // Slurm's jobs outlive a server that is killed, and they are about to be sent again.
            for (int slot = 0; slot < place_at(place).slots; ++slot) {
                cluster_queue(slot, *cluster_).cancel();
            }
        }
    } catch (const std::runtime_error& error) {
        outcome.fault = error.what();
    }
    record_health(place, outcome);
}

void Scheduler::record_health(std::size_t place, const Outcome& outcome) {
    using Health = Place::Health;
    const std::scoped_lock lock(mutex_);
    Place& known = places_[place];
    if (cluster_ && !outcome.node.empty()) {
        known.bad_nodes[outcome.node] = {now(), outcome.fault};
        note(fmt::format("the node {} is set aside: {}", outcome.node, outcome.fault));
        return;
    }
    const Health health = outcome.fault.empty()      ? Health::sound
                          : outcome.is_card_at_fault ? Health::without_card
                                                     : Health::set_aside;
    if (std::exchange(known.health, health) != health) {
        known.changed = now();
        note(known.name +
             (health == Health::sound ? " takes jobs" : " is set aside: " + outcome.fault));
    }
    known.remark = outcome.fault;
    known.examined = now();
}

Order Scheduler::order_for(const Entry& entry) {
    Order order = {course_.course().root(), store_.folder(), entry.wish, entry.assignment,
                   entry.rung};
    if (const std::optional<Version> version = store_.version(entry.version)) {
        order.main = version->main;
        for (auto& [path, contents] : store_.files_of(entry.version)) {
            order.files[path] = std::move(contents);
        }
    }
    return order;
}

void Scheduler::work_on(const Entry& entry, std::size_t place, int slot) {
    const Lookout look = [&, since = Stopwatch()]() mutable {
        if (since.seconds() > seconds_between_looks) {
            since = {};
            if ((!cluster_ && !place_at(place).can_run(entry.wish)) ||
                (entry.is_background && queue_.has_foreground())) {
                throw Cancelled();
            }
        }
    };
    Outcome outcome;
    try {
        const Order order = order_for(entry);
        outcome = cluster_ ? run_on_cluster(order, slot, look) : run_here(order, place, look);
    } catch (const Cancelled&) {
        throw_if_interrupted();
        insist_on([&] { queue_.put_back(entry, false); });
        return;
    } catch (const std::runtime_error& error) {
        outcome.fault = error.what();
    }
    if (!outcome.fault.empty()) {
        record_health(place, outcome);
    } else if (!cluster_ && !outcome.trouble.empty() && outcome.report.empty()) {
        examine(place);  // The job may not have lived to do that.
    }
    if (!outcome.fault.empty() ||
        (!outcome.trouble.empty() && !place_at(place).can_run(entry.wish))) {
        insist_on([&] { queue_.put_back(entry, false); });
    } else {
        insist_on([&] { conclude(entry, place, outcome); });
    }
}

void Scheduler::conclude(const Entry& entry, std::size_t place, const Outcome& outcome) {
    const double seconds = now() - entry.began;
    if (!outcome.trouble.empty()) {
        note(fmt::format("job {} met with trouble: {}", entry.number, outcome.trouble));
        if (entry.attempts + 1 < most_attempts && (cluster_ || seconds < longest_job_seconds)) {
            queue_.put_back(entry, true);
            return;
        }
    }
    const std::shared_ptr<const Syllabus> syllabus = course_.syllabus();
    Entry ended;
    std::string who = entry.rung;
    store_.database().transaction([&] {
        queue_.finish(entry, outcome);
        ended = queue_.entry(entry.number).value_or(entry);
        who = store_.person(entry.person).value_or(Person{.id = who}).id;
        // A chart of somebody's speed wants the rungs beside it.
        if (const Offer* offer = syllabus->offer(entry.assignment);
            offer != nullptr && ended.ratio) {
            queue_.time_rungs_later(*offer);
        }
    });
    note(fmt::format(
        "job {} {} {} {}: waited {:.1f} s, ran {:.1f} s, held the card {:.2f} s, "
        "started and ended on it {:.2f} s, for {}",
        entry.number, entry.wish.is_bench ? "bench" : "check", entry.assignment,
        ended.verdict.empty() ? name_of(ended.state) : ended.verdict, entry.began - entry.time,
        seconds, outcome.device.held_seconds, outcome.device.passage_seconds, who));
    const std::scoped_lock lock(mutex_);
    constexpr double weight_of_the_latest = 0.2;
    usual_seconds_ = std::lerp(usual_seconds_.load(), seconds, weight_of_the_latest);
    ++places_[place].jobs_done;
    places_[place].card_seconds += outcome.device.held_seconds;
}

Outcome Scheduler::run_here(Order order, std::size_t place, const Lookout& look) const {
    const TemporaryDirectory folder;
    const fs::path file = folder.path() / "order";
    order.ends_with_parent = true;
    write_order(order, file);
    Process process({{strand_program(), order_command, file}, "", place_at(place).variables});
    for (const Stopwatch watch; process.running() && watch.seconds() < longest_job_seconds;) {
        process.watch();
        look();
    }
    const bool was_too_long = process.running();
    process.stop();
    throw_if_interrupted();
    return read_outcome(file).value_or(Outcome{
        .trouble = was_too_long ? fmt::format("it was stopped after {} s.", longest_job_seconds)
                                : fmt::format("its process ended with status {}.\n{}",
                                              process.status(), excerpt(process.output()))});
}

slurm::Queue Scheduler::cluster_queue(int slot, slurm::SlurmSettings settings) const {
    return {fmt::format("strand-serve-{}-{}", sha256(store_.folder().string()).substr(0, 8), slot),
            std::move(settings)};
}

Outcome Scheduler::run_on_cluster(const Order& order, int slot, const Lookout& look) {
    slurm::SlurmSettings settings = cluster_.value_or(slurm::SlurmSettings());
    settings.gpus = order.wish.backend == "gpu" ? settings.gpus : "";
    settings.exclusive =
        settings.exclusive.value_or(order.wish.is_timed && order.wish.backend != "sim");
    {
        const std::scoped_lock lock(mutex_);
        auto& nodes = places_[0].bad_nodes;
        std::erase_if(nodes, [](const auto& node) {
            return now() > node.second.first + seconds_aside_for_a_node;
        });
        for (const std::string& node : std::views::keys(nodes)) {
            slurm::exclude_node(node, settings);
        }
    }
    fs::create_directory(store_.folder() / "work");
    const TemporaryDirectory folder(store_.folder() / "work");
    const fs::path file = folder.path() / "0.task";
    write_order(order, file);

    const slurm::Queue cluster = cluster_queue(slot, settings);
    std::ignore = cluster.submit({{strand_program(), order_command}, folder.path(), 1});
    if (const std::optional<std::string> reason = cluster.wait([&](const std::string& why) {
            look();
            const std::scoped_lock lock(mutex_);
            if (places_[0].health == Place::Health::sound) {
                places_[0].remark = why.empty() ? "" : "A job waits for: " + why;
            }
        })) {
        throw MachineError(fmt::format(
            "Slurm can never start the job ({}). Change [slurm] in course.toml, and restart.",
            *reason));
    }
    return read_outcome(file).value_or(
        Outcome{.trouble = "Slurm gave no result. " + slurm::last_words(folder.path())});
}

}  // namespace strand::server
