// Runs: a counter holds how many cells, along some arms, continue the digit of an origin.
#pragma once

#include "links.h"

namespace nonet::engine {

// The cells are the counter, then the links along each arm. A run lasts while they say "same".
template <class Mask>
class RunsPropagator final : public Propagator<Mask> {
  public:
    RunsPropagator(const Runs& runs, const HiddenCells& hidden)
        : Propagator<Mask>({runs.counter}), offset_(runs.offset) {
        for (const Cells& arm : runs.arms) {
            int previous = runs.origin;
            const int start = int(this->cells.size());
            for (int cell : arm) this->cells.push_back(hidden.link_between(std::exchange(previous, cell), cell));
            arms_.push_back({start, int(arm.size())});
        }
        this->cost = 4 * int(this->cells.size());
    }

    bool propagate(Store<Mask>& store) const override {
        Bounds* const bounds = store.template scratch<Bounds>(arms_.size());
        std::int64_t least = -offset_, most = -offset_;
        for (std::size_t at = 0; at < arms_.size(); ++at) {
            bounds[at] = {sure_end(store, arms_[at], 0), possible_end(store, arms_[at])};
            least += bounds[at].least, most += bounds[at].most;
        }
        const int counter = this->cells[0];
        if (!store.keep(counter, Mask(digits_between(least, most)))) return false;
        const std::int64_t spare_below = most - digit_of(store[counter]),
                           spare_above = highest_place(store[counter]) + 1 - least;
        for (std::size_t at = 0; at < arms_.size(); ++at) {
            const auto [sure, possible] = bounds[at];
            const int* const links = this->cells.data() + arms_[at].start;
            for (int step = sure; step < possible - spare_below; ++step) {
                if (!store.keep(links[step], kSame)) return false;
            }
            const bool would_overshoot = sure < possible && sure_end(store, arms_[at], sure + 1) - sure > spare_above;
            if (would_overshoot && !store.keep(links[sure], kApart)) return false;
        }
        return true;
    }

  private:
    struct Arm {
        int start, length;
    };
    struct Bounds {
        int least, most;
    };

    // Where a run from `step` on ends at the earliest: the first link that may say "apart".
    int sure_end(const Store<Mask>& store, Arm arm, int step) const {
        while (step < arm.length && !(store[this->cells[arm.start + step]] & kApart)) ++step;
        return step;
    }

    // Where the arm's run ends at the latest: the first link that cannot say "same".
    int possible_end(const Store<Mask>& store, Arm arm) const {
        int step = 0;
        while (step < arm.length && store[this->cells[arm.start + step]] & kSame) ++step;
        return step;
    }

    std::int64_t offset_;
    std::vector<Arm> arms_;
};

}  // namespace nonet::engine
