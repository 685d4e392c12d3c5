#include "batch.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <future>
#include <system_error>
#include <utility>

#include "search.h"

namespace nonet {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds kPollInterval{20};
constexpr int kRoundsBetweenPolls = 1024;
constexpr int kMostGuessesInALane = 1000;  // A longer search moves to a Search, which has the pigeonhole test.
constexpr std::size_t kSmallestClaim = 4 * kMaxLanes;
constexpr std::chrono::milliseconds kTimePerClaim{2};

// What the threads of one call share.
struct Progress {
    const std::size_t threads;
    std::atomic<std::size_t> unclaimed{0};
    std::atomic<Ending> ending{Ending::kFinished};

    bool stopped() const { return ending != Ending::kFinished; }
};

// A puzzle that propagation from its givens did not settle.
struct Task {
    std::size_t puzzle;
    int guesses;
    Stack stack;
};

class TaskList {
  public:
    int size() const { return size_; }
    void push(Task* task) { tasks_[size_++] = task; }
    Task* pop() { return tasks_[--size_]; }

  private:
    Task* tasks_[3 * kMaxLanes];
    int size_ = 0;
};

// One thread's share. Tasks queue for a sweep, for a guess or for their answer to be written,
// so that each of those steps runs with full lanes.
class Worker {
  public:
    Worker(const Steps& steps, const Batch& batch, Progress& progress, const std::function<bool()>* interrupted)
        : steps_(steps), batch_(batch), progress_(progress), interrupted_(interrupted) {
        for (Task& task : tasks_) idle_.push(&task);
    }

    void run() {
        while (keep_going(1)) {
            if (stalled_.size() >= steps_.lanes) {
                branch();
            } else if (changing_.size() >= steps_.lanes) {
                propagate();
            } else if (claim()) {
                admit();
            } else if (changing_.size() + stalled_.size() <= steps_.lanes / 4) {
                break;
            } else {
                stalled_.size() > changing_.size() ? branch() : propagate();
            }
        }
        // Too few puzzles are left to fill the lanes, so each in turn gets them all.
        while (changing_.size()) search_alone(*changing_.pop());
        while (stalled_.size()) search_alone(*stalled_.pop());
        if (solved_count_) write_answers();
    }

  private:
    bool keep_going(int rounds_done) {
        if ((rounds_ += rounds_done) < kRoundsBetweenPolls) return true;
        if (interrupted_ && !progress_.stopped() && Clock::now() - last_poll_ > kPollInterval) {
            if ((*interrupted_)()) progress_.ending = Ending::kInterrupted;
            last_poll_ = Clock::now();
        }
        if (progress_.stopped()) return false;
        rounds_ = 0;
        return true;
    }

    // Takes the next run of puzzles for this thread. Runs grow while they are quickly done, so that threads seldom
    // fault on the same page of answers. They shrink towards the end, so that the threads finish together.
    bool claim() {
        if (next_ == end_ && end_ < batch_.size) {
            const Clock::time_point before = std::exchange(last_claim_, Clock::now());
            const std::size_t wanted = last_claim_ - before < kTimePerClaim ? 2 * claimed_ : claimed_ / 2;
            const std::size_t left = batch_.size - std::min(progress_.unclaimed.load(), batch_.size);
            const std::size_t share = left / (4 * progress_.threads);
            claimed_ = std::max(std::min(wanted, share) / kSmallestClaim, std::size_t{1}) * kSmallestClaim;
            next_ = std::min(progress_.unclaimed.fetch_add(claimed_), batch_.size);
            end_ = std::min(next_ + claimed_, batch_.size);
        }
        return next_ < end_;
    }

    void admit() {
        const int count = int(std::min<std::size_t>(steps_.lanes, end_ - next_));
        const std::size_t first = std::exchange(next_, next_ + count);
        const std::uint8_t* puzzles[kMaxLanes];
        std::uint8_t* answers[kMaxLanes];
        Node roots[kMaxLanes], *nodes[kMaxLanes];
        for (int lane = 0; lane < steps_.lanes; ++lane) {
            const std::size_t puzzle = first + std::min(lane, count - 1);
            puzzles[lane] = batch_.puzzles + kCells * puzzle;
            answers[lane] = batch_.answers + kCells * puzzle;
            nodes[lane] = &roots[lane];
        }
        const Outcome outcome = steps_.start(puzzles, answers, nodes);
        if (outcome.solved) check(answers, puzzles, outcome.solved);
        for (int lane = 0; lane < count; ++lane) batch_.counts[first + lane] = outcome.solved >> lane & 1;

        const LaneSet busy = first_lanes(count);
        for_each_lane(busy & outcome.dead, [&](int lane) { std::memset(answers[lane], 0, kCells); });
        for_each_lane(busy & ~outcome.dead & ~outcome.solved, [&](int lane) {
            Task* task = idle_.pop();
            task->puzzle = first + lane, task->guesses = 0;
            task->stack.assign(1, roots[lane]);
            (outcome.stalled >> lane & 1 ? stalled_ : changing_).push(task);
        });
    }

    // Takes a vector's worth of tasks from a list, with the top node of each.
    int take(TaskList& list, Task** tasks, Node** nodes) {
        const int count = std::min(list.size(), steps_.lanes);
        for (int lane = 0; lane < count; ++lane) nodes[lane] = &(tasks[lane] = list.pop())->stack.back();
        pad_lanes(nodes, count, steps_);
        return count;
    }

    void propagate() {
        Task* tasks[kMaxLanes];
        Node* nodes[kMaxLanes];
        const LaneSet busy = first_lanes(take(changing_, tasks, nodes));
        const Outcome outcome = steps_.propagate(nodes, nullptr);
        const LaneSet settled = outcome.dead | outcome.solved | outcome.stalled;
        for_each_lane(busy & ~settled, [&](int lane) { changing_.push(tasks[lane]); });
        for_each_lane(busy & outcome.stalled, [&](int lane) { stalled_.push(tasks[lane]); });
        for_each_lane(busy & outcome.dead, [&](int lane) { backtrack(*tasks[lane]); });
        for_each_lane(busy & outcome.solved, [&](int lane) {
            Task& task = *tasks[lane];
            record(task.puzzle, *nodes[lane]) ? backtrack(task) : retire(task);
        });
    }

    void branch() {
        Task* tasks[kMaxLanes];
        Node* nodes[kMaxLanes];
        const int count = take(stalled_, tasks, nodes);
        Guesses guesses;
        steps_.choose(nodes, nullptr, guesses);
        for (int lane = 0; lane < count; ++lane) {
            Task& task = *tasks[lane];
            split_top(task.stack, guesses.cell[lane], guesses.digits[lane]);
            ++task.guesses > kMostGuessesInALane ? search_alone(task) : resume(task);
        }
    }

    void search_alone(Task& task) {
        Search search(steps_, std::move(task.stack));
        Node solution;
        for (int rounds = kRoundsBetweenPolls; !search.exhausted() && !progress_.stopped();) {
            const int before = rounds;
            if (search.next(rounds, solution) && !record(task.puzzle, solution)) break;
            keep_going(before - rounds);
            if (!rounds) rounds = kRoundsBetweenPolls;
        }
        retire(task);
    }

    void backtrack(Task& task) {
        task.stack.pop_back();
        resume(task);
    }

    void resume(Task& task) { task.stack.empty() ? retire(task) : changing_.push(&task); }

    void retire(Task& task) {
        if (!batch_.counts[task.puzzle]) std::memset(batch_.answers + kCells * task.puzzle, 0, kCells);
        idle_.push(&task);
    }

    // Returns whether more solutions are wanted.
    bool record(std::size_t puzzle, const Node& solution) {
        const std::int64_t count = ++batch_.counts[puzzle];
        if (count == 1) {
            solved_[solved_count_] = solution;
            solved_puzzles_[solved_count_] = puzzle;
            if (++solved_count_ == steps_.lanes) write_answers();
        }
        return count < batch_.limit;
    }

    void write_answers() {
        const Node* nodes[kMaxLanes];
        const std::uint8_t* puzzles[kMaxLanes];
        std::uint8_t* answers[kMaxLanes];
        for (int lane = 0; lane < steps_.lanes; ++lane) {
            const int entry = std::min(lane, solved_count_ - 1);
            nodes[lane] = &solved_[entry];
            puzzles[lane] = batch_.puzzles + kCells * solved_puzzles_[entry];
            answers[lane] = batch_.answers + kCells * solved_puzzles_[entry];
        }
        steps_.finish(nodes, answers);
        check(answers, puzzles, first_lanes(steps_.lanes));
        solved_count_ = 0;
    }

    void check(const std::uint8_t* const* answers, const std::uint8_t* const* puzzles, LaneSet lanes) {
        if (lanes & ~steps_.check(answers, puzzles)) progress_.ending = Ending::kWrongAnswer;
    }

    const Steps& steps_;
    const Batch& batch_;
    Progress& progress_;
    const std::function<bool()>* interrupted_;
    Clock::time_point last_poll_ = Clock::now(), last_claim_ = last_poll_;
    int rounds_ = 0;
    std::size_t next_ = 0, end_ = 0, claimed_ = 0;

    // Puzzles are admitted a vector at a time, and only while `changing_` and `stalled_` each have fewer.
    Task tasks_[3 * kMaxLanes];
    TaskList idle_, changing_, stalled_;

    Node solved_[kMaxLanes];
    std::size_t solved_puzzles_[kMaxLanes];
    int solved_count_ = 0;
};

}  // namespace

Ending solve_batch(const Steps& widest, const Batch& batch, int threads, const std::function<bool()>& interrupted) {
    const Steps& steps = batch.size > std::size_t(widest.narrow->lanes) ? widest : *widest.narrow;
    const std::size_t claims = (batch.size + kSmallestClaim - 1) / kSmallestClaim;
    Progress progress{std::min<std::size_t>(threads, claims)};
    std::vector<std::future<void>> helpers;
    try {
        while (helpers.size() + 1 < progress.threads) {
            helpers.push_back(std::async(std::launch::async, [&] { Worker(steps, batch, progress, nullptr).run(); }));
        }
    } catch (const std::system_error&) {
        // The system has no more threads to give. Those that did start will claim all the work.
    }
    Worker(steps, batch, progress, &interrupted).run();
    for (auto& helper : helpers) {
        while (helper.wait_for(kPollInterval) != std::future_status::ready) {
            if (!progress.stopped() && interrupted()) progress.ending = Ending::kInterrupted;
        }
        helper.get();
    }
    return progress.ending;
}

void check_batch(const Steps& widest, const std::uint8_t* answers, const std::uint8_t* puzzles, std::size_t size,
                 std::uint8_t* verdicts) {
    const Steps& steps = *widest.narrow;
    for (std::size_t first = 0; first < size; first += steps.lanes) {
        const int count = int(std::min<std::size_t>(steps.lanes, size - first));
        const std::uint8_t *answer_of[kMaxLanes], *puzzle_of[kMaxLanes];
        for (int lane = 0; lane < steps.lanes; ++lane) {
            const std::size_t offset = kCells * (first + std::min(lane, count - 1));
            answer_of[lane] = answers + offset, puzzle_of[lane] = puzzles + offset;
        }
        const LaneSet right = steps.check(answer_of, puzzle_of);
        for (int lane = 0; lane < count; ++lane) verdicts[first + lane] = right >> lane & 1;
    }
}

}  // namespace nonet
