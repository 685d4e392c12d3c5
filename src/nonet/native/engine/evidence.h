// What a propagator sees when it is asked to explain a deduction or a failure.
//
// Both come as a failure: the cell of a deduction is supposed to hold one of the digits that it lost. The propagator
// then cites struck candidates, so that its constraint cannot hold even if every other candidate came back.
#pragma once

#include <utility>

#include "store.h"

namespace nonet::engine {

template <class Mask>
class Evidence {
  public:
    Evidence(Store<Mask>& store, int cell_count)
        : work(store.work), uncited(cell_count), store_(store), supposed_gone_(cell_count) {}

    int cell = -1;   // The cell of the deduction, or -1.
    int detail = 0;  // As the propagator noted it in the Cause.
    std::int64_t& work;

    // The candidates with which the constraint fails. Never empty.
    Mask now(int cell) const { return store_.before(cell, time_) & ~supposed_gone_[cell]; }
    // Those and all that have not been cited, here or for the same conflict. Citing the others is free.
    Mask wide(int cell) const { return now(cell) | (uncited[cell] & ~supposed_gone_[cell]); }

    // Cites those of the digits that are gone.
    void cite(int cell, Mask digits) {
        if (!(digits &= uncited[cell] & ~supposed_gone_[cell])) return;
        if (!(digits &= ~store_.before(cell, time_))) return;
        uncited[cell] ^= digits, cited.emplace_back(digits, cell);
    }

    void cite_all(int cell) { cite(cell, Mask(~Word(0))); }
    void cite_all(const Cells& cells) {
        for (int cell : cells) cite_all(cell);
    }

    // The general way, which is right for any constraint: cites each cell without which a trial no longer `fails`.
    template <class Fails>
    void cite_needed(const Cells& cells, Fails fails) {
        kept_.clear();
        for (int cell : cells) kept_.push_back(now(cell));
        const auto still_fails = [&] {
            Store<Mask>& copy = trial();
            for (int cell : cells) copy.masks[cell] = Mask(~Word(0));
            for (std::size_t at = 0; at < cells.size(); ++at) copy.masks[cells[at]] &= kept_[at];
            return fails(copy);
        };
        const bool can_tell = still_fails();
        for (std::size_t at = cells.size(); can_tell && at--;) {
            const Mask narrow = std::exchange(kept_[at], wide(cells[at]));
            if (narrow != kept_[at] && !still_fails()) kept_[at] = narrow;
        }
        for (std::size_t at = 0; at < cells.size(); ++at) cite(cells[at], Mask(~kept_[at]));
    }

    Store<Mask>& trial() { return store_.trial(); }
    Store<Mask>& trial_of(const Cells& cells) {
        Store<Mask>& copy = trial();
        for (int cell : cells) copy.masks[cell] = now(cell);
        return copy;
    }

    template <class Item>
    Item* scratch(std::size_t count) {
        return store_.template scratch<Item>(count);
    }

    // The rest is for the one who asks.
    std::vector<Mask> uncited;
    std::vector<Literal<Mask>> cited;  // It only grows.

    void look_back_to(int time) { time_ = time; }
    void suppose_gone(int cell, Mask digits) { supposed_gone_[cell] = digits; }

  private:
    Store<Mask>& store_;
    std::vector<Mask> supposed_gone_, kept_;
    int time_ = 0;
};

}  // namespace nonet::engine
