// The row-minlex form of a 9x9 grid: what the builds for each instruction set share.
//
// A grid is 81 bytes by rows, 0 for blank. A *line* is one of its 9 rows or, from 9 up, one of its 9 columns,
// which are the rows of the transposed grid. An *arrangement* is an order of bands, rows, stacks and columns.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>

#include "../require.h"

namespace nonet::minlex {

constexpr int kCells = 81;

struct Batch {
    const std::uint8_t* grids;
    std::uint8_t* forms;
    std::uint8_t* automorphisms;  // An int64 for each grid, perhaps unaligned.
    std::size_t size;
};

// Each minimizes grids until about `work` is spent, and says how many. Trying a line for one row is a unit of work.
std::size_t run_avx2(const Batch& batch, std::int64_t work);
std::size_t run_portable(const Batch& batch, std::int64_t work);

using Order = std::array<std::uint8_t, 9>;

// The 1,296 orders of nine columns that keep each stack together.
inline const std::vector<Order>& column_orders() {
    static const std::vector<Order> orders = [] {
        constexpr int kThrees[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
        std::vector<Order> all(1296);
        for (int number = 0; number < 1296; ++number) {
            const int stacks = number / 216, within[3] = {number / 36 % 6, number / 6 % 6, number % 6};
            for (int at = 0; at < 9; ++at)
                all[number][at] = 3 * kThrees[stacks][at / 3] + kThrees[within[at / 3]][at % 3];
        }
        return all;
    }();
    return orders;
}

}  // namespace nonet::minlex
