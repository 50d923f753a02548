/// \file
/// Takes jobs from the queue, and has each done by a process of its own: on a card of this machine,
/// or through Slurm.
#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "grader/apps/server/syllabus.hpp"
#include "grader/support/job.hpp"
#include "grader/support/slurm/job_array.hpp"

namespace strand::server {

/// A card with its machine, a machine without one, or a cluster.
struct Place {
    enum class Health { untried, sound, without_card, set_aside };

    std::string name;
    int slots = 1;             ///< Jobs at once.
    Arguments variables = {};  ///< For its jobs.
    Health health = Health::untried;
    std::string remark = {};  ///< Why it is not sound, or what Slurm waits for.
    double examined = 0;
    double changed = 0;  ///< When its health last did.
    /// A cluster's nodes that are set aside, with the time and the cause.
    std::map<std::string, std::pair<double, std::string>> bad_nodes = {};
    int jobs_done = 0;
    double card_seconds = 0;  ///< That they held it.

    [[nodiscard]] bool can_run(const Wish& wish) const {
        return health == Health::sound || (health == Health::without_card && wish.backend != "gpu");
    }
};

class Scheduler {
public:
    /// With `cluster`, the one place stands for Slurm. The destructor stops all jobs, which the
    /// next scheduler on the same store starts again.
    Scheduler(Store& store, const CourseWatch& course, std::vector<Place> places,
              std::optional<slurm::SlurmSettings> cluster);
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;
    ~Scheduler() { job_.cancel(); }

    [[nodiscard]] std::vector<Place> places() const;
    /// How many such jobs can run at once now. A place that is yet to be tried counts.
    [[nodiscard]] int slots_for(const Wish& wish) const;
    /// How long a job has taken of late.
    [[nodiscard]] double usual_seconds() const { return usual_seconds_; }

private:
    /// Throws Cancelled if the work is to stop.
    using Lookout = std::function<void()>;

    void tend(std::size_t place, int slot);
    void step(std::size_t place, int slot, std::optional<FileLock>& right_of_way);
    void examine(std::size_t place);
    void record_health(std::size_t place, const Outcome& outcome);
    void work_on(const Entry& entry, std::size_t place, int slot);
    void conclude(const Entry& entry, std::size_t place, const Outcome& outcome);
    [[nodiscard]] Order order_for(const Entry& entry);
    [[nodiscard]] Outcome run_here(Order order, std::size_t place, const Lookout& look) const;
    [[nodiscard]] Outcome run_on_cluster(const Order& order, int slot, const Lookout& look);
    [[nodiscard]] slurm::Queue cluster_queue(int slot, slurm::SlurmSettings settings) const;
    [[nodiscard]] Place place_at(std::size_t place) const;

    Store& store_;
    Queue queue_;
    const CourseWatch& course_;
    std::optional<slurm::SlurmSettings> cluster_;
    mutable std::mutex mutex_;
    std::vector<Place> places_;
    std::atomic<double> usual_seconds_ = 20;
    std::atomic<bool> has_recovered_ = false;
    Job job_;
    std::list<std::jthread> threads_;  ///< Last, so that they end first.
};

}  // namespace strand::server
