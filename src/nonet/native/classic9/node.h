// A position in the search, and what can be done to a vector's worth of them at once.
// docs/kernel.md explains the design.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace nonet {

constexpr int kCells = 81;
constexpr int kMaxLanes = 32;

using Grid = std::array<std::uint8_t, kCells>;

using Digits = std::uint16_t;  // Digit d is bit d - 1.
constexpr Digits kEveryDigit = 0x1FF;
constexpr Digits digit_bit(int digit) { return Digits(1 << digit >> 1); }  // None for 0, an empty cell.

using LaneSet = std::uint32_t;  // One bit a lane.

// A triad is the three cells that a box shares with a row or a column.
// Each box has six: its three rows, then its three columns.
constexpr int kTriads = 54;
constexpr int cell_at(int box, int row, int column) { return (box / 3 * 3 + row) * 9 + box % 3 * 3 + column; }
constexpr int box_of(int cell) { return cell / 27 * 3 + cell % 9 / 3; }

enum class State : std::uint16_t { kChanging, kStalled, kSolved, kDead };

// The digits that each triad may still hold. Cells are not stored: a cell's candidates are the digits
// that both of its triads allow, and it is taken by a digit that can lie in no other triads of the box.
struct alignas(16) Node {
    Digits triads[kTriads];
    std::uint16_t total;  // The sum of the triads after the last sweep. They only shrink, so any change shows here.
    State state;

    static Node with_givens(const std::uint8_t* grid) {
        Node node{};
        for (Digits& triad : node.triads) triad = kEveryDigit;
        for (int cell = 0; cell < kCells; ++cell) {
            if (grid[cell]) node.place(cell, digit_bit(grid[cell]));
        }
        return node;
    }

    void place(int cell, Digits digit) {
        Digits* box = triads + 6 * box_of(cell);
        const int row = cell / 9 % 3, column = cell % 3;
        box[row == 0] &= ~digit;
        box[2 - (row == 2)] &= ~digit;
        box[3 + (column == 0)] &= ~digit;
        box[5 - (column == 2)] &= ~digit;
    }
};

// What became of each lane. A lane in none of these sets is still changing.
struct Outcome {
    LaneSet dead, solved, stalled;

    State of(int lane) const {
        return State(3 * (dead >> lane & 1) + 2 * (solved >> lane & 1) + (stalled >> lane & 1));
    }
};

// The cell to guess at and its candidates, for each lane.
struct Guesses {
    std::uint16_t cell[kMaxLanes];
    Digits digits[kMaxLanes];
};

// The vector code for one instruction set. Every array argument has one entry a lane, and idle lanes
// repeat a busy one. A grid is 81 bytes, 0 for an empty cell. `pencilmarks` is null, or 81 masks.
struct Steps {
    const char* name;
    int lanes;
    const Steps* narrow;  // The steps to use for one puzzle: at most 16 lanes, as it cannot keep more busy.
    // Propagates from the givens. Solved lanes get their answer, changing and stalled lanes their node.
    Outcome (*start)(const std::uint8_t* const* puzzles, std::uint8_t* const* answers, Node* const* nodes);
    Outcome (*propagate)(Node* const* nodes, const Digits* pencilmarks);
    void (*choose)(const Node* const* stalled, const Digits* pencilmarks, Guesses& guesses);
    void (*finish)(const Node* const* solved, std::uint8_t* const* answers);
    LaneSet (*check)(const std::uint8_t* const* answers, const std::uint8_t* const* puzzles);
};

extern const Steps kPortableSteps;
#ifdef __x86_64__
extern const Steps kAvx2Steps, kAvx512Steps;
#endif

// Gives the idle lanes of an array the work of lane 0.
template <class T>
void pad_lanes(T* entries, int busy, const Steps& steps) {
    for (int lane = busy; lane < steps.lanes; ++lane) entries[lane] = entries[0];
}

inline LaneSet first_lanes(int count) { return LaneSet((std::uint64_t{1} << count) - 1); }

template <class Visit>
void for_each_lane(LaneSet lanes, Visit visit) {
    for (; lanes; lanes &= lanes - 1) visit(__builtin_ctz(lanes));
}

}  // namespace nonet
