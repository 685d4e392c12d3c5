// Depth-first search that can pause at any moment, and guesses where conflicts have been recent.
#pragma once

#include <string>
#include <unordered_set>

#include "network.h"
#include "validation.h"

namespace nonet::engine {

enum class Pause { kSolution, kExhausted, kOutOfWork };

struct Counters {
    std::int64_t work = 0, guesses = 0, conflicts = 0;
};

// What callers see of a search, whatever the width of its masks. One thread uses it at a time.
class AnySearch {
  public:
    virtual ~AnySearch() = default;
    virtual int cell_count() const = 0;
    // A new search on the same constraints.
    virtual std::unique_ptr<AnySearch> twin() const = 0;
    // Begins on a new puzzle: a digit or 0 for each cell. What was learned about good guesses is kept.
    virtual void start(const std::uint8_t* givens) = 0;
    // Drops what was learned about good guesses, so that the next search goes as a first one would.
    virtual void forget() = 0;
    // Between `start` and the first `run`, restricts a cell.
    virtual void keep(int cell, Word digits) = 0;
    // Guesses will try these digits first.
    virtual void prefer(int cell, Word digits) = 0;
    // Searches until the next solution, or until `counters.work` reaches the limit.
    virtual Pause run(std::int64_t work_limit) = 0;
    virtual void write_solution(std::uint8_t* digits) const = 0;

    Counters counters;
};

template <class Mask>
class Search final : public AnySearch {
  public:
    explicit Search(std::shared_ptr<const Network<Mask>> network)
        : network_(std::move(network)),
          cells_(network_->wiring.cell_count),
          store_(network_->wiring),
          activity_(cells_, 1),
          appeal_(cells_, 1),
          preferred_(cells_) {
        for (int cell : network_->labels) appeal_[cell] = 1e-6f;
        for (const auto& propagator : network_->propagators) {
            if (propagator->is_house_rule) continue;
            for (int cell : propagator->cells) activity_[cell] += 2.f / std::max<int>(2, propagator->cells.size());
        }
        for (int count = 2; count <= kMostDigits; ++count) share_[count] = 1.f / (count - 1);
    }

    int cell_count() const override { return network_->cell_count; }
    std::unique_ptr<AnySearch> twin() const override { return std::make_unique<Search>(network_); }

    void start(const std::uint8_t* givens) override {
        const Mask every_digit = Mask(low_bits(network_->digit_count));
        std::fill(store_.masks.begin() + cell_count(), store_.masks.begin() + cells_, kUndecided);
        for (int cell = 0; cell < cell_count(); ++cell) {
            require(givens[cell] <= network_->digit_count, "a given is out of range");
            store_.masks[cell] = givens[cell] ? Mask(Word(1) << (givens[cell] - 1)) : every_digit;
        }
        store_.wake_all();
        guesses_.clear();
        grids_found_.clear();
        must_backtrack_ = false;
    }

    void forget() override { std::fill(activity_.begin(), activity_.end(), 1), increment_ = 1, last_cell_ = -1; }

    void keep(int cell, Word digits) override {
        require(cell >= 0 && cell < cell_count() && guesses_.empty(), "expected a cell of a search that has not begun");
        must_backtrack_ |= !store_.keep(cell, Mask(digits));
    }

    void prefer(int cell, Word digits) override { preferred_.at(cell) = Mask(digits); }

    Pause run(std::int64_t work_limit) override {
        while (counters.work < work_limit) {
            if (must_backtrack_) {
                if (guesses_.empty()) return Pause::kExhausted;
                backtrack();
            }
            const Outcome outcome = propagate(work_limit);
            if (outcome == Outcome::kConflict) {
                ++counters.conflicts;
                must_backtrack_ = true;
            } else if (outcome == Outcome::kSettled && is_grid_known()) {
                must_backtrack_ = true;
            } else if (outcome == Outcome::kSettled && !guess()) {
                must_backtrack_ = true;
                if (network_->grid_count < cell_count()) grids_found_.insert(grid());
                return Pause::kSolution;
            }
        }
        return Pause::kOutOfWork;
    }

    void write_solution(std::uint8_t* digits) const override {
        for (int cell = 0; cell < cell_count(); ++cell) digits[cell] = std::uint8_t(digit_of(store_[cell]));
    }

  private:
    enum class Outcome { kSettled, kConflict, kUnfinished };

    struct Guess {
        int cell;
        Mask digits;
    };

    Outcome propagate(std::int64_t work_limit) {
        for (std::array<int, 2> clash; counters.work < work_limit;) {
            if (!store_.clear_peers(clash, counters.work)) return blame(clash), Outcome::kConflict;
            const int number = store_.next_awake();
            if (number < 0) return Outcome::kSettled;
            const Propagator<Mask>& propagator = *network_->propagators[number];
            counters.work += propagator.cost + 15;
            if (!propagator.propagate(store_)) return blame(propagator.culprits(store_)), Outcome::kConflict;
            if (store_.is_awake(number) && !must_rerun(propagator)) store_.put_to_sleep(number);
        }
        return Outcome::kUnfinished;
    }

    bool must_rerun(const Propagator<Mask>& propagator) const {
        if (propagator.rerun != Rerun::kOnceFilled) return propagator.rerun == Rerun::kAlways;
        return std::all_of(propagator.cells.begin(), propagator.cells.end(),
                           [&](int cell) { return is_single(store_[cell]); });
    }

    std::string grid() const {
        std::string digits(network_->grid_count, 0);
        for (std::size_t cell = 0; cell < digits.size(); ++cell) digits[cell] = char(digit_of(store_[cell]));
        return digits;
    }

    // Whether only the extra cells could still differ from a solution that has been found.
    bool is_grid_known() const {
        const Mask* const masks = store_.masks.data();
        return !grids_found_.empty() && std::all_of(masks, masks + network_->grid_count, is_single<Mask>) &&
               grids_found_.count(grid());
    }

    // Each conflict weighs a little more than the one before, so that old ones fade.
    template <class List>
    void blame(const List& cells) {
        for (int cell : cells) activity_[cell] += increment_;
        if (last_cell_ >= 0) activity_[last_cell_] += increment_;
        if ((increment_ *= 1.002f) > 1e20f) {
            for (float& activity : activity_) activity = std::max(activity / 1e20f, 1e-10f);
            increment_ /= 1e20f;
        }
    }

    // Fixes a digit in the cell with the highest score. False if every cell is fixed already.
    bool guess() {
        int chosen = -1;
        float best = 0;
        for (int cell = 0; cell < cells_; ++cell) {
            const float score = activity_[cell] * appeal_[cell] * share_[count_bits(store_[cell])];
            if (score > best) best = score, chosen = cell;
        }
        counters.work += 2 * cells_;
        if (chosen < 0) return false;
        const Mask mask = store_[chosen], liked = mask & preferred_[chosen];
        Mask digit = lowest_bit(liked ? liked : mask);
        const std::size_t size = store_.masks.size();
        if (saved_.size() < (guesses_.size() + 1) * size) saved_.resize(2 * (guesses_.size() + 1) * size);
        std::copy_n(store_.masks.data(), size, &saved_[guesses_.size() * size]);
        guesses_.push_back({last_cell_ = chosen, digit});
        ++counters.guesses;
        return store_.keep(chosen, digit);
    }

    // Takes the other branch of the last guess.
    void backtrack() {
        must_backtrack_ = false;
        const Guess last = guesses_.back();
        guesses_.pop_back();
        store_.load(&saved_[guesses_.size() * store_.masks.size()]);
        store_.keep(last_cell_ = last.cell, Mask(~last.digits));
    }

    std::shared_ptr<const Network<Mask>> network_;
    int cells_;
    Store<Mask> store_;
    std::vector<float> activity_;  // How much each cell has had to do with recent conflicts.
    std::vector<float> appeal_;    // A fixed factor on a cell's score: 1, or tiny for a label.
    std::unordered_set<std::string> grids_found_;
    std::vector<Mask> preferred_;
    std::vector<Mask> saved_;  // For each guess, all the masks as they were before it.
    std::vector<Guess> guesses_;
    float increment_ = 1;
    float share_[kMostDigits + 1] = {};  // A factor on a cell's score, by its number of candidates. 0 for a fixed cell.
    int last_cell_ = -1;
    bool must_backtrack_ = true;
};

// Narrow masks make a search quicker, and let sums use tables of digit sets.
inline std::unique_ptr<AnySearch> new_search(const Model& model) {
    Validation::run(model);
    const auto with = [&](auto mask) -> std::unique_ptr<AnySearch> {
        using Mask = decltype(mask);
        return std::make_unique<Search<Mask>>(std::make_shared<Network<Mask>>(model));
    };
    return model.digit_count <= 16 ? with(std::uint16_t()) : with(Word());
}

}  // namespace nonet::engine
