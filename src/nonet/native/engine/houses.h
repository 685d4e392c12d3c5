// What follows from full houses. That no digit repeats is the Store's own job.
#pragma once

#include "store.h"

namespace nonet::engine {

// Every digit has a place, and a digit with one place goes there.
template <class Mask>
class FullHouse final : public Propagator<Mask> {
  public:
    explicit FullHouse(const Cells& cells) : Propagator<Mask>(cells), every_digit_(Mask(low_bits(cells.size()))) {}

    bool propagate(Store<Mask>& store) const override {
        Mask once = 0, twice = 0, fixed = 0;
        for (int cell : this->cells) {
            const Mask mask = store[cell];
            twice |= once & mask;
            once |= mask;
            fixed |= is_single(mask) ? mask : 0;
        }
        if (once != every_digit_) return false;
        if (const Mask hidden = once & ~twice & ~fixed) {
            for (int cell : this->cells) {
                const Mask only = store[cell] & hidden;
                if (only && !(is_single(only) && store.keep(cell, only))) return false;
            }
        }
        return true;
    }

  private:
    Mask every_digit_;
};

// Two lists of cells hold the same digits. For the rest of two crossing houses, that gives locked candidates.
template <class Mask>
class SameDigits final : public Propagator<Mask> {
  public:
    // The first half of the cells is one list, and the second half the other.
    explicit SameDigits(Cells cells) : Propagator<Mask>(std::move(cells)) { this->is_idempotent = true, this->cost = 300; }

    bool propagate(Store<Mask>& store) const override {
        const std::size_t half = this->cells.size() / 2;
        Mask first = 0, second = 0;
        for (std::size_t at = 0; at < half; ++at) first |= store[this->cells[at]], second |= store[this->cells[half + at]];
        if (first == second) return true;
        return std::all_of(this->cells.begin(), this->cells.end(), [&](int cell) { return store.keep(cell, first & second); });
    }
};

}  // namespace nonet::engine
