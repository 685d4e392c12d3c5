// Plain depth-first search, which guesses where conflicts have been recent. Its guesses are the list of what is left.
#pragma once

#include "network.h"

namespace nonet::engine {

template <class Mask>
class Descent {
  public:
    struct Guess {
        int cell;
        Mask digit;
        std::int64_t work;  // The descent's own, when it was made.
    };

    enum class Step { kGuessed, kFailed, kSolved, kExhausted, kUnfinished };

    Descent(const Network<Mask>& network, Counters& counters)
        : store(network.wiring, counters.work),
          activity(network.wiring.cell_count, 1),
          preferred(activity.size()),
          network_(network),
          counters_(counters) {
        for (const auto& propagator : network.propagators) {
            if (propagator->is_house_rule) continue;
            for (int cell : propagator->cells) activity[cell] += 2.f / std::max<int>(2, propagator->cells.size());
        }
        for (int count = 2; count <= kMostDigits; ++count) share_[count] = 1.f / (count - 1);
    }

    Store<Mask> store;
    std::vector<float> activity;  // How much each cell has had to do with recent conflicts.
    std::vector<Mask> preferred;  // Guesses try these digits first.
    std::vector<Guess> guesses;   // For each, the branch without its digit is still to be searched.
    std::size_t first_fresh = 0;  // From this guess on, no solution has been found below any.
    std::int64_t work = 0, conflicts = 0;
    bool must_backtrack = true;

    // All the masks, propagated, as they were before a guess.
    Mask* before(std::size_t guess) { return &saved_[guess * store.masks.size()]; }

    // Begins on the cells' masks in the store.
    void start() { store.wake_all(), guesses.clear(), first_fresh = 0, must_backtrack = false; }

    void forget() {
        std::fill(activity.begin(), activity.end(), 1), increment_ = 1, last_cell_ = -1, work = conflicts = 0;
    }

    Step step(std::int64_t work_limit) {
        if (must_backtrack) {
            if (guesses.empty()) return Step::kExhausted;
            backtrack();
        }
        const std::int64_t work_before = counters_.work;
        const Outcome outcome = settle(work_limit);
        work += counters_.work - work_before;
        if (outcome == Outcome::kUnfinished) return Step::kUnfinished;
        if (outcome == Outcome::kConflict) return blame(), Step::kFailed;
        const int cell = best_cell(network_.hidden.first_flag);  // Both sides of a flag may have one solution.
        if (cell < 0) return Step::kSolved;
        const Mask liked = store[cell] & preferred[cell];
        return guess(cell, lowest_bit(liked ? liked : store[cell])), Step::kGuessed;
    }

    // Drops this guess and those after it, since there is no solution on either side of it.
    void abandon(std::size_t guess) { guesses.resize(guess), must_backtrack = true; }

    void return_to(std::size_t guess) { store.load(before(guess)), guesses.resize(guess), must_backtrack = false; }

    // Leaves a solution behind, by a way that replaces the guesses from `first` on. That way guesses only in the grid,
    // so no branch that is left has the same grid with other extra cells.
    void pass(const Mask* solution, std::size_t first) {
        if (first < guesses.size()) {
            return_to(first);
            for (int cell; (cell = best_cell(network_.grid_count)) >= 0; settle(INT64_MAX)) guess(cell, solution[cell]);
        }
        must_backtrack = true, first_fresh = guesses.size();
    }

    // Gives up the other branch of the first guess, which is the largest, and returns its cells' masks.
    std::vector<Mask> split() {
        std::vector<Mask> branch(before(0), before(0) + activity.size());
        branch[guesses[0].cell] &= ~guesses[0].digit;
        std::copy_n(before(0) + store.masks.size(), (guesses.size() - 1) * store.masks.size(), before(0));
        guesses.erase(guesses.begin()), first_fresh -= first_fresh > 0;
        return branch;
    }

    void take_activity_of(const Descent& other) { activity = other.activity, increment_ = other.increment_; }
    void add_activity(int cell, float conflicts) { activity[cell] += conflicts * increment_; }

  private:
    static constexpr float kFading = 1.002f;

    Outcome settle(std::int64_t work_limit) {
        return network_.settle(store, counters_, work_limit, [] { return true; });
    }

    // Each conflict weighs a little more than the one before, so that old ones fade.
    void blame() {
        ++counters_.conflicts, ++conflicts, must_backtrack = true;
        if (store.cause.kind == Cause::kPeer) {
            activity[store.cause.source] += increment_, activity[store.emptied] += increment_;
        } else {
            for (int cell : network_.propagators[store.cause.source]->culprits(store)) activity[cell] += increment_;
        }
        if (last_cell_ >= 0) activity[last_cell_] += increment_;
        if ((increment_ *= kFading) > 1e20f) {
            for (float& one : activity) one = std::max(one / 1e20f, 1e-10f);
            increment_ /= 1e20f;
        }
    }

    // The open cell with the highest score among the first `count`, or -1.
    int best_cell(int count) {
        int chosen = -1;
        float best = 0;
        for (int cell = 0; cell < count; ++cell) {
            const float score = activity[cell] * network_.appeal[cell] * share_[count_bits(store[cell])];
            if (score > best) best = score, chosen = cell;
        }
        counters_.work += 2 * count, work += 2 * count;
        return chosen;
    }

    void guess(int cell, Mask digit) {
        const std::size_t size = store.masks.size();
        if (saved_.size() < (guesses.size() + 1) * size) saved_.resize((guesses.size() + 1) * size);
        std::copy_n(store.masks.data(), size, before(guesses.size()));
        guesses.push_back({last_cell_ = cell, digit, work});
        ++counters_.guesses;
        store.keep(cell, digit);
    }

    // Takes the other branch of the last guess.
    void backtrack() {
        const Guess last = guesses.back();
        return_to(guesses.size() - 1);
        first_fresh = std::min(first_fresh, guesses.size());
        store.keep(last_cell_ = last.cell, Mask(~last.digit));
    }

    const Network<Mask>& network_;
    Counters& counters_;
    std::vector<Mask> saved_;
    float increment_ = 1;
    float share_[kMostDigits + 1] = {};  // A factor on a cell's score, by its number of candidates. 0 for a fixed cell.
    int last_cell_ = -1;
};

}  // namespace nonet::engine
