// Branch and bound over every arrangement, for the grids that repeat a digit in a line. search.h takes the others.
#pragma once

#include "minlex.h"

namespace nonet::minlex {

class Exhaustive {
  public:
    explicit Exhaustive(const std::uint8_t* grid) {
        for (int cell = 0; cell < kCells; ++cell)
            lines_[cell / 9][cell % 9] = lines_[9 + cell % 9][cell / 9] = grid[cell];
        best_.fill(kNoRow);
        for (const Order& order : column_orders()) {
            for (int line = 0; line < 18; ++line) try_line(order, line, 0, line < 9 ? 0777 : 0777000, Labels{});
        }
    }

    void write(std::uint8_t* form) const {
        for (int cell = 0; cell < kCells; ++cell) form[cell] = best_[cell / 9] >> 4 * (8 - cell % 9) & 15;
    }

    std::int64_t automorphisms = 0, work = 0;

  private:
    static constexpr std::uint64_t kNoRow = ~std::uint64_t(0);

    struct Labels {
        std::uint8_t of[10], count;
    };

    void try_line(const Order& order, int line, int depth, unsigned unused, Labels labels) {
        work += 4;
        std::uint64_t row = 0;
        for (int at = 0; at < 9; ++at) {
            const int digit = lines_[line][order[at]];
            if (digit && !labels.of[digit]) labels.of[digit] = ++labels.count;
            row = row << 4 | labels.of[digit];
            if (row > best_[depth] >> 4 * (8 - at)) return;
        }
        if (row < best_[depth]) {
            std::fill(best_.begin() + depth, best_.end(), kNoRow);
            best_[depth] = row;
            automorphisms = 0;
        }
        if (depth == 8) ++automorphisms;
        unused &= ~(1u << line);
        for (unsigned next = depth % 3 == 2 ? unused : unused & 7u << line / 3 * 3; next; next &= next - 1) {
            try_line(order, __builtin_ctz(next), depth + 1, unused, labels);
        }
    }

    std::uint8_t lines_[18][9];
    std::array<std::uint64_t, 9> best_;  // A row of the form in each, four bits a cell.
};

}  // namespace nonet::minlex
