// Explaining why cells that all differ cannot hold some set of digits.
#pragma once

#include "evidence.h"

namespace nonet::engine {

// Matches cells to digits by augmenting paths. If that fails, some cells have too few digits between them (Hall).
template <class Mask>
class Matching {
  public:
    Matching(const Mask* masks, int count, Mask set) : masks_(masks), set_(set), free_(set) {
        for (int at = 0; at < count && exists; ++at) crowded_cells = 0, their_digits = 0, exists = augment(at);
    }

    bool exists = true;
    Word crowded_cells = 0;
    Mask their_digits = 0;

  private:
    bool augment(int at) {
        if (const Mask open = masks_[at] & free_)
            return free_ ^= lowest_bit(open), holders_[lowest_place(open)] = at, true;
        crowded_cells |= Word(1) << at;
        while (const Mask untried = masks_[at] & set_ & ~their_digits) {
            their_digits |= lowest_bit(untried);
            int& holder = holders_[lowest_place(untried)];
            if (augment(holder)) return holder = at, true;
        }
        return false;
    }

    const Mask* masks_;
    Mask set_, free_;
    int holders_[8 * sizeof(Mask)];
};

template <class Mask>
class DistinctCells {
  public:
    DistinctCells(Evidence<Mask>& why, const int* cells, int count) : why_(why), cells_(cells), count_(count) {
        for (int at = 0; at < count; ++at) {
            all_now |= now[at] = why.now(cells[at]);
            all_wide |= wide[at] = why.wide(cells[at]);
        }
    }

    Mask now[8 * sizeof(Mask)], wide[8 * sizeof(Mask)], all_now = 0, all_wide = 0;

    // A quick test, which passes some sets that do not fit.
    bool may_fit_wide(Mask set) const {
        if (set & ~all_wide) return false;
        bool fits = true;
        for (int at = 0; at < count_; ++at) fits &= (wide[at] & set) != 0;
        return fits;
    }

    // Cites as little as it can to show that the cells do not hold this set, which has a digit for each.
    void rule_out(Mask set) {
        if (!may_fit_wide(set)) return;
        why_.work += 10 * count_;
        int fewest = 2 * kMostDigits, barren = -1;
        Mask homeless = 0;
        for (int at = 0; at < count_; ++at) {
            const int cost = count_bits(Mask(wide[at] & set));
            if (!(now[at] & set) && cost < fewest) fewest = cost, barren = at;
        }
        for (int place : Places(Mask(set & ~all_now))) {
            int cost = 0;
            for (int at = 0; at < count_; ++at) cost += wide[at] >> place & 1;
            if (cost <= fewest) fewest = cost, homeless = Mask(Word(1) << place);
        }
        if (fewest > 1 && !Matching<Mask>(wide, count_, set).exists) return;
        if (homeless) return cite(low_bits(count_), homeless);
        if (barren >= 0) return cite(Word(1) << barren, set);
        const Matching<Mask> matching(now, count_, set);
        if (matching.exists) return cite(low_bits(count_), Mask(~Word(0)));
        cite(matching.crowded_cells, set & ~matching.their_digits);
    }

    void cite(Word places, Mask digits) {
        for (int at : Places(places)) why_.cite(cells_[at], digits), wide[at] &= ~digits | now[at];
        all_wide = 0;
        for (int at = 0; at < count_; ++at) all_wide |= wide[at];
    }

  private:
    Evidence<Mask>& why_;
    const int* cells_;
    int count_;
};

}  // namespace nonet::engine
