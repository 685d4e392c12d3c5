// The pigeonhole test: can every unit still give each of its cells a digit of its own?
//
// Propagation cannot see three digits that need the same two cells. On a sparse grid the search would then
// fail for that one reason millions of times over, so long searches stop now and then to ask.
#pragma once

#include "node.h"

namespace nonet {

class Matching {
  public:
    static bool exists(const Digits (&cells)[9]) {
        Matching matching(cells);
        for (int cell = 0; cell < 9; ++cell) {
            Digits tried = 0;
            if (!matching.assign(cell, tried)) return false;
        }
        return true;
    }

  private:
    explicit Matching(const Digits* cells) : cells_(cells) {}

    // Gives the cell a free digit, or one whose holder can move to another.
    bool assign(int cell, Digits& tried) {
        if (const Digits free = cells_[cell] & free_) {
            free_ ^= free & -free;
            holders_[__builtin_ctz(free)] = cell;
            return true;
        }
        while (const Digits untried = cells_[cell] & ~tried) {
            tried |= untried & -untried;
            int& holder = holders_[__builtin_ctz(untried)];
            if (assign(holder, tried)) return holder = cell, true;
        }
        return false;
    }

    const Digits* cells_;
    Digits free_ = kEveryDigit;
    int holders_[9] = {};
};

inline bool is_overcrowded(const Node& node, const Digits* pencilmarks) {
    Digits units[3][9][9];
    for (int box = 0; box < 9; ++box) {
        for (int i = 0; i < 9; ++i) {
            const int cell = cell_at(box, i / 3, i % 3);
            Digits digits = node.triads[6 * box + i / 3] & node.triads[6 * box + 3 + i % 3];
            if (pencilmarks) digits &= pencilmarks[cell];
            units[0][cell / 9][cell % 9] = units[1][cell % 9][cell / 9] = units[2][box][i] = digits;
        }
    }
    for (const auto& kind : units) {
        for (const auto& unit : kind) {
            if (!Matching::exists(unit)) return true;
        }
    }
    return false;
}

}  // namespace nonet
