// A cell or a digit that has one choice left. The twin of techniques/singles.py.
#pragma once

#include "step.h"

namespace nonet {

// The digits that have exactly one place in the house.
inline Mask lone_digits(const Grid& grid, int house) {
    Mask once = 0, twice = 0;
    for (const int cell : kGeometry.cell_at[house]) {
        twice |= once & grid.masks[cell];
        once |= grid.masks[cell];
    }
    return once & ~twice;
}

inline Found full_house(const Grid& grid, const Changes& changes) {
    for (const int house : Each{changes.houses}) {
        if (const Mask empty = grid.empty_places(house); count(empty) == 1) {
            const int cell = cell_at(house, lowest(empty));
            return Step::placing(cell, lowest(grid.masks[cell]));
        }
    }
    return {};
}

template <unsigned kAmong>
Found hidden_single(const Grid& grid, const Changes& changes) {
    for (const int house : Each{changes.houses & kAmong}) {
        for (const int digit : Each{lone_digits(grid, house)}) {
            return Step::placing(cell_at(house, lowest(grid.places_in[house][digit])), digit);
        }
    }
    return {};
}

inline Found naked_single(const Grid& grid, const Changes&) {
    for (const int cell : grid.with_exactly(1)) return Step::placing(cell, lowest(grid.masks[cell]));
    return {};
}

// Places hidden singles until there are none, starting from these houses. Any order ends in the same grid.
inline void place_hidden_singles(Grid& grid, unsigned houses) {
    Changes all = grid.changes;
    for (; houses; houses = grid.changes.houses) {
        grid.changes = {};
        for (const int house : Each{houses}) {
            for (const int digit : Each{lone_digits(grid, house)}) {
                for (const int place : Each{grid.places_in[house][digit]}) grid.place(cell_at(house, place), digit);
            }
        }
        all.add(grid.changes);
    }
    grid.changes = all;
}

}  // namespace nonet
