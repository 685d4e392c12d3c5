// Several workers on one puzzle, each on a thread. One that runs out takes the largest branch of another.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <set>
#include <thread>

#include "worker.h"

namespace nonet::engine {

// Solutions that have been found and not yet handed out.
struct Harvest {
    std::int64_t count = 0;
    std::vector<std::uint8_t> grids;  // Empty if they are only counted.
};

// The threads last for one call of `run`, so between calls nothing is running and nothing needs to be stopped.
template <class Mask>
class Team {
  public:
    // The leader is in the middle of a search, whose cells began with the masks in `puzzle`.
    Team(const Network<Mask>& network, Worker<Mask>& leader, const std::vector<Mask>& puzzle)
        : network_(network), puzzle_(puzzle) {
        members_.push_back({&leader, true, {}});
    }

    void add(Worker<Mask>& helper) {
        helper.descent.take_activity_of(members_[0].worker->descent), members_.push_back({&helper, false, {}});
    }

    // Lets branches be split on extra cells too. Their grids may then repeat, so it needs every grid found so far.
    void allow_overlap(const std::vector<std::uint8_t>& grids) {
        may_overlap_ = true;
        for (auto grid = grids.begin(); grid != grids.end(); grid += network_.cell_count)
            known_.emplace(grid, grid + network_.grid_count);
    }

    // Adds to the harvest until it has `wanted` or more, or some worker has done `work`. False if the search is over.
    bool run(Harvest& harvest, std::int64_t wanted, std::int64_t work, bool keep) {
        harvest_ = &harvest, wanted_ = wanted, keeps_ = keep, must_stop_ = false;
        std::vector<std::thread> threads;
        threads.reserve(members_.size());
        try {
            for (std::size_t at = 1; at < members_.size(); ++at)
                threads.emplace_back([this, at, work] { serve(members_[at], work); });
        } catch (const std::system_error&) {
            // The system has no more threads, so this one takes the turns of those that are left.
            for (std::size_t at = threads.size() + 1; at < members_.size(); ++at) serve(members_[at], work, false);
        }
        serve(members_[0], work, threads.size() + 1 == members_.size());
        for (std::thread& thread : threads) thread.join();
        if (failure_) std::rethrow_exception(failure_);
        if (may_overlap_ && known_.size() >= kMostKnown) start_again_without_overlap();
        return !is_over();
    }

    static constexpr std::size_t kMostKnown = 256;

  private:
    static constexpr int kWorkARound = 50'000;
    static constexpr std::size_t kMostLiteralsWaiting = 1 << 16;

    struct Member {
        Worker<Mask>* worker;
        bool is_busy;
        std::vector<Literal<Mask>> inbox;
    };

    bool is_over() const {
        return branches_.empty() &&
               std::none_of(members_.begin(), members_.end(), [](const Member& member) { return member.is_busy; });
    }

    // A grid is remembered only while branches may overlap, so that memory stays flat. Those grids are then skipped.
    void start_again_without_overlap() {
        may_overlap_ = false;
        for (Member& member : members_) member.is_busy = false;
        branches_.assign(1, puzzle_);
    }

    void serve(Member& member, std::int64_t work, bool has_own_thread = true) noexcept {
        std::unique_lock lock(mutex_);
        try {
            Worker<Mask>& worker = *member.worker;
            const std::int64_t work_limit = worker.counters.work + work;
            std::vector<std::uint8_t> grids;
            do {
                if (!member.is_busy) {
                    if (has_own_thread) changed_.wait(lock, [&] { return must_stop_ || !branches_.empty(); });
                    if (branches_.empty()) break;
                    worker.start(branches_.back()), branches_.pop_back(), member.is_busy = true;
                }
                const bool needs_grids = keeps_ || may_overlap_ || !known_.empty();
                const std::int64_t wanted = std::max<std::int64_t>(wanted_ - harvest_->count, 1);
                lock.unlock();
                grids.clear();
                std::int64_t count = 0;
                const Pause pause =
                    worker.collect(count, wanted, worker.counters.work + kWorkARound, needs_grids ? &grids : nullptr);
                lock.lock();
                member.is_busy = pause != Pause::kExhausted;
                hand_in(count, grids), share_clauses(member), share_branch(member);
            } while (!must_stop_ && worker.counters.work < work_limit && harvest_->count < wanted_ && !is_over());
        } catch (...) {
            failure_ = std::current_exception();
            if (!lock) lock.lock();
        }
        must_stop_ = true, changed_.notify_all();
    }

    void hand_in(std::int64_t count, const std::vector<std::uint8_t>& grids) {
        if (grids.empty()) harvest_->count += count;
        for (auto grid = grids.begin(); grid != grids.end(); grid += network_.cell_count) {
            if (may_overlap_ || !known_.empty()) {
                const std::vector<std::uint8_t> digits(grid, grid + network_.grid_count);
                if (may_overlap_ ? !known_.insert(digits).second : known_.count(digits)) continue;
            }
            ++harvest_->count;
            if (keeps_) harvest_->grids.insert(harvest_->grids.end(), grid, grid + network_.cell_count);
        }
    }

    void share_clauses(Member& member) {
        Learner<Mask>* const learner = member.worker->learner.get();
        if (!learner) return;
        const auto post = [](const auto& clauses, auto& inbox) {
            if (inbox.size() < kMostLiteralsWaiting) inbox.insert(inbox.end(), clauses.begin(), clauses.end());
        };
        for (Member& other : members_) {
            if (&other != &member) post(learner->outbox, other.inbox);
        }
        post(member.inbox, learner->inbox);
        learner->outbox.clear(), member.inbox.clear(), learner->is_sharing = true;
    }

    void share_branch(Member& member) {
        const std::size_t idle =
            std::count_if(members_.begin(), members_.end(), [](const Member& one) { return !one.is_busy; });
        if (idle <= branches_.size() || !member.is_busy || !member.worker->can_split(may_overlap_)) return;
        branches_.push_back(member.worker->split()), changed_.notify_one();
    }

    const Network<Mask>& network_;
    const std::vector<Mask>& puzzle_;

    std::mutex mutex_;  // It guards all that follows.
    std::condition_variable changed_;
    std::vector<Member> members_;
    std::vector<std::vector<Mask>> branches_;  // Those that wait for a worker.
    Harvest* harvest_ = nullptr;
    std::int64_t wanted_ = 0;
    bool keeps_ = false, must_stop_ = false, may_overlap_ = false;
    std::set<std::vector<std::uint8_t>> known_;
    std::exception_ptr failure_;
};

}  // namespace nonet::engine
