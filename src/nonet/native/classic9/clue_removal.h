// Taking givens away from one puzzle, for as long as it keeps its one solution.
#pragma once

#include <algorithm>
#include <climits>
#include <utility>

#include "search.h"

namespace nonet {

// The digits that no given in the cell's row, column or box holds.
inline Digits open_digits(const Grid& grid, int cell) {
    Digits held = 0;
    for (int i = 0; i < 9; ++i) {
        held |= digit_bit(grid[cell / 9 * 9 + i]) | digit_bit(grid[i * 9 + cell % 9]);
        held |= digit_bit(grid[cell_at(box_of(cell), i / 3, i % 3)]);
    }
    return kEveryDigit & ~held;
}

// Any new solution differs from the old one in a cell that was just emptied. So the search starts from the
// other digits of those cells, and never has to find the old solution again.
inline bool gains_a_solution(const Steps& steps, const Grid& before, const Grid& after) {
    const Node root = Node::with_givens(after.data());
    Stack stack;
    stack.reserve(4 * kMaxLanes);
    for (int cell = 0; cell < kCells; ++cell) {
        if (before[cell] == after[cell]) continue;
        stack.push_back(root);
        split_top(stack, cell, open_digits(after, cell) & ~digit_bit(before[cell]));
    }
    int rounds = INT_MAX;
    Node solution;
    return Search(steps, std::move(stack)).next(rounds, solution);
}

// `order` lists groups of cells, each ended by a number that is no cell. A group goes whole or not at all,
// and at least `floor` givens stay.
inline Grid with_clues_removed(const Steps& steps, Grid puzzle, const std::uint8_t* order, std::size_t length,
                               int floor) {
    Grid trial = puzzle;
    for (const std::uint8_t* cell = order; cell < order + length; ++cell) {
        if (*cell < kCells) {
            trial[*cell] = 0;
            continue;
        }
        const auto givens = kCells - std::count(trial.begin(), trial.end(), 0);
        if (givens >= floor && !gains_a_solution(steps, puzzle, trial)) puzzle = trial;
        trial = puzzle;
    }
    return puzzle;
}

}  // namespace nonet
