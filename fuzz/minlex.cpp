// A libFuzzer target for canonical forms: a grid against its shuffled copy, in each build and by exhaustive search.
#include <cstdlib>

#include "exhaustive.h"
#include "shuffle.h"

using namespace nonet::minlex;
using Grid = std::array<std::uint8_t, kCells>;

namespace {

constexpr Shape kClassic{3, 3, true};

void expect(bool holds) {
    if (!holds) std::abort();
}

// Swaps two rows within the columns of one cycle, so that a solved grid stays solved and changes its class.
void swap_cycle(Grid& grid, int row, int other, int column) {
    std::uint8_t *upper = &grid[9 * row], *lower = &grid[9 * other];
    const int first = upper[column];
    for (;;) {
        const int incoming = lower[column], next = std::find(upper, upper + 9, incoming) - upper;
        std::swap(upper[column], lower[column]);
        if (incoming == first) return;
        column = next;
    }
}

// Part of a solved grid, of a Latin square or of noise, as the first byte says. Noise keeps at least 30 clues, since
// a sparse grid with a clash is slow.
Grid grid_from(const std::uint8_t* data, std::size_t size) {
    Draws draws(
        std::accumulate(data, data + size, std::uint64_t(0), [](auto sum, auto byte) { return sum * 257 + byte; }), 0);
    const int kind = data[0] % 8, clues = kind ? data[0] / 8 * 3 : 30 + data[0] / 4;
    Grid grid, moved;
    for (int cell = 0; cell < kCells; ++cell) {
        const int row = cell / 9, shift = kind == 1 ? row : 3 * row + row / 3;
        grid[cell] = kind ? (shift + cell) % 9 + 1 : draws.below(10);
    }
    for (std::size_t at = 1; kind && at < size; ++at) {
        shuffle(grid.data(), moved.data(), 1, kClassic, data[at], at);
        swap_cycle(grid = moved, 0, 1, 0);
    }
    for (auto& digit : grid) digit *= int(draws.below(kCells)) < clues;
    return grid;
}

std::int64_t minimize(decltype(run_portable)* run, const Grid& grid, Grid& form) {
    std::int64_t automorphisms;
    expect(run({grid.data(), form.data(), reinterpret_cast<std::uint8_t*>(&automorphisms), 1}, 1) == 1);
    return automorphisms;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (!size) return 0;
    const Grid grid = grid_from(data, size);
    Grid copy, expected, form;
    shuffle(grid.data(), copy.data(), 1, kClassic, size, data[size - 1]);
    const std::int64_t count = minimize(run_portable, grid, expected);
    expect(minimize(run_portable, copy, form) == count && form == expected);
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) expect(minimize(run_avx2, copy, form) == count && form == expected);
#endif
    if (std::count(grid.begin(), grid.end(), 0) < 70) {
        const Exhaustive exhaustive(copy.data());
        exhaustive.write(form.data());
        expect(exhaustive.automorphisms == count && form == expected);
    }
    return 0;
}
