// Random symmetries of square grids. nonet/equivalence/shuffling.py makes the same draws with NumPy.
#pragma once

#include <cstdint>
#include <numeric>
#include <utility>

namespace nonet::minlex {

// SplitMix64 (Steele, Lea and Flood).
class Draws {
  public:
    Draws(std::uint64_t key, std::uint64_t stream) : state_(mixed(key + stream * kStep)) {}

    unsigned below(unsigned bound) { return (mixed(state_ += kStep) >> 32) * bound >> 32; }

    // `first` and the numbers after it, in a random order.
    void order(std::uint8_t* items, int count, int first) {
        for (int last = 0; last < count; ++last) {
            items[last] = first + last;
            if (last) std::swap(items[last], items[below(last + 1)]);
        }
    }

    // An order of lines that keeps each run of `span` together.
    void line_order(std::uint8_t* lines, int size, int span) {
        std::uint8_t runs[256];
        order(runs, size / span, 0);
        for (int run = 0; run < size / span; ++run) order(lines + run * span, span, runs[run] * span);
    }

  private:
    static constexpr std::uint64_t kStep = 0x9E3779B97F4A7C15;

    static std::uint64_t mixed(std::uint64_t word) {
        word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9;
        word = (word ^ word >> 27) * 0x94D049BB133111EB;
        return word ^ word >> 31;
    }

    std::uint64_t state_;
};

struct Shape {
    int box_height, box_width;
    bool can_transpose;
};

// Grid k of the batch is moved by the symmetry that `key` and `first + k` draw.
inline __attribute__((always_inline)) void shuffle(const std::uint8_t* grids, std::uint8_t* moved, std::size_t count,
                                                   Shape shape, std::uint64_t key, std::uint64_t first) {
    const int size = shape.box_height * shape.box_width;
    std::uint8_t rows[256], columns[256], digits[256] = {};
    for (std::size_t number = 0; number < count; ++number, grids += size * size) {
        Draws draws(key, first + number);
        draws.line_order(rows, size, shape.box_height);
        draws.line_order(columns, size, shape.box_width);
        draws.order(digits + 1, size, 1);
        const bool transposes = draws.below(2) & shape.can_transpose;
        const int down = transposes ? 1 : size, across = transposes ? size : 1;
        for (int row = 0; row < size; ++row) {
            const std::uint8_t* line = grids + rows[row] * down;
            for (int column = 0; column < size; ++column) *moved++ = digits[line[columns[column] * across]];
        }
    }
}

}  // namespace nonet::minlex
