// A grid's candidates, numbered densely in the order of the scan, and the choices that they compete in.
#pragma once

#include "grid.h"

namespace nonet {

constexpr int kMostCandidates = 9 * kCells, kChoices = kCells + 9 * kHouses;

// A choice is a cell, or a digit in a house: exactly one of its members is true.
struct Choice {
    std::uint16_t size;
    std::uint16_t members[9];

    const std::uint16_t* begin() const { return members; }
    const std::uint16_t* end() const { return members + size; }
};

struct Candidate {
    std::uint8_t cell, digit;
    std::uint16_t choices[4];  // Its cell, then its digit in its box, row and column.
};

struct Network {
    int size = 0;
    Candidate candidates[kMostCandidates];
    Choice choices[kChoices];
    std::uint16_t number_of[kCells][9];

    // Cells with one candidate are left out. Their peers must have lost it already.
    void build(const Grid& grid, Mask digits = kAllNine) {
        size = 0;
        for (Choice& choice : choices) choice.size = 0;
        for (const int cell : grid.holding({grid.with_more_than(1), digits})) {
            const auto& [box, column, row] = kGeometry.houses_of[cell];
            for (const int digit : Each{grid.masks[cell] & digits}) {
                const auto in = [&](int house) { return std::uint16_t(kCells + 9 * house + digit); };
                candidates[size] = {
                    std::uint8_t(cell), std::uint8_t(digit), {std::uint16_t(cell), in(box), in(row), in(column)}};
                for (const int choice : candidates[size].choices)
                    choices[choice].members[choices[choice].size++] = size;
                number_of[cell][digit] = size++;
            }
        }
    }

    // All that a choice could hold on an empty grid.
    static Patch patch_of(int choice) {
        if (choice < kCells) return {Cells::of(choice), kAllNine};
        return {house_cells((choice - kCells) / 9), 1u << (choice - kCells) % 9};
    }
};

}  // namespace nonet
