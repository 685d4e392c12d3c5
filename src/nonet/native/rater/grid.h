// The candidates of a classic 9x9, by cell, by house and by digit. Digits count from 0 here.
#pragma once

#include "bits.h"

namespace nonet {

using Cells = Bits<2>;

// Houses are numbered in the order of the scan: boxes, columns, rows.
constexpr int kCells = 81, kHouses = 27, kFirstColumn = 9, kFirstRow = 18;
constexpr unsigned kBoxes = kAllNine, kLines = ((1 << kHouses) - 1) ^ kBoxes;

struct Geometry {
    std::uint8_t houses_of[kCells][3];
    std::uint8_t place_in[kCells][3];  // The cell's place in each of those houses.
    std::uint8_t cell_at[kHouses][9];
    unsigned house_bits[kCells];
    Cells house[kHouses];
    Cells peers[kCells];
};

inline constexpr Geometry kGeometry = [] {
    Geometry made{};
    for (int cell = 0; cell < kCells; ++cell) {
        const int row = cell / 9, column = cell % 9;
        const int houses[] = {row / 3 * 3 + column / 3, kFirstColumn + column, kFirstRow + row};
        const int places[] = {row % 3 * 3 + column % 3, row, column};
        for (int kind = 0; kind < 3; ++kind) {
            made.houses_of[cell][kind] = houses[kind];
            made.place_in[cell][kind] = places[kind];
            made.cell_at[houses[kind]][places[kind]] = cell;
            made.house_bits[cell] |= 1 << houses[kind];
            made.house[houses[kind]].add(cell);
        }
    }
    for (int cell = 0; cell < kCells; ++cell) {
        for (const int house : made.houses_of[cell]) made.peers[cell] |= made.house[house];
        made.peers[cell].drop(cell);
    }
    return made;
}();

inline const Cells& peers(int cell) { return kGeometry.peers[cell]; }
inline const Cells& house_cells(int house) { return kGeometry.house[house]; }
inline int cell_at(int house, int place) { return kGeometry.cell_at[house][place]; }

inline Cells cells_at(int house, Mask places) {
    Cells cells{};
    for (const int place : Each{places}) cells.add(cell_at(house, place));
    return cells;
}

// The houses that hold all of these cells, as bits.
inline unsigned houses_around(const Cells& cells) {
    unsigned houses = kBoxes | kLines;
    for (const int cell : cells) houses &= kGeometry.house_bits[cell];
    return houses;
}

// Each of some digits in each of some cells.
struct Patch {
    Cells cells;
    Mask digits;
};

// Any set of candidates.
struct Marks {
    Cells of[9]{};

    Marks() = default;
    Marks(const Patch& patch) { add(patch); }
    void add(const Patch& patch) {
        for (const int digit : Each{patch.digits}) of[digit] |= patch.cells;
    }
    void add(const Marks& other) {
        for (int digit = 0; digit < 9; ++digit) of[digit] |= other.of[digit];
    }
    Cells cells() const {
        Cells all{};
        for (const Cells& some : of) all |= some;
        return all;
    }
};

// Where candidates have gone. A technique that found nothing before need only look there.
struct Changes {
    Cells cells{};
    unsigned houses = 0;
    Mask digits = 0;

    static Changes everywhere() { return {{{~std::uint64_t{0}, (1 << (kCells - 64)) - 1}}, kBoxes | kLines, kAllNine}; }
    void add(const Changes& more) {
        cells |= more.cells;
        houses |= more.houses;
        digits |= more.digits;
    }
};

// A solved cell has no candidates.
struct Grid {
    std::uint16_t masks[kCells]{};
    std::uint16_t places_in[kHouses][9]{};
    Cells places[9]{};
    Cells unsolved{};
    Changes changes;

    void add(int cell, Mask digits) {
        masks[cell] = digits;
        unsolved.add(cell);
        for (const int digit : Each{digits}) {
            places[digit].add(cell);
            for (int kind = 0; kind < 3; ++kind) {
                places_in[kGeometry.houses_of[cell][kind]][digit] |= 1 << kGeometry.place_in[cell][kind];
            }
        }
    }

    void remove(int cell, int digit) {
        masks[cell] &= ~(1 << digit);
        places[digit].drop(cell);
        for (int kind = 0; kind < 3; ++kind) {
            places_in[kGeometry.houses_of[cell][kind]][digit] &= ~(1 << kGeometry.place_in[cell][kind]);
        }
        changes.cells.add(cell);
        changes.houses |= kGeometry.house_bits[cell];
        changes.digits |= 1 << digit;
    }

    void place(int cell, int digit) {
        for (const int other : Each{masks[cell]}) remove(cell, other);
        for (const int peer : places[digit] & peers(cell)) remove(peer, digit);
        unsolved.drop(cell);
    }

    // Those of the patch's cells that have one of its digits.
    Cells holding(const Patch& patch) const {
        Cells cells{};
        for (const int digit : Each{patch.digits}) cells |= places[digit];
        return cells & patch.cells;
    }

    // The unsolved cells that see all of these.
    Cells seeing(const Cells& cells) const {
        Cells common = unsolved;
        for (const int cell : cells) common &= peers(cell);
        return common;
    }

    // The cells that have more than so many candidates, up to 3.
    Cells with_more_than(int candidates) const {
        Cells more[4]{};
        for (const Cells& cells : places) {
            for (int held = candidates; held > 0; --held) more[held] |= more[held - 1] & cells;
            more[0] |= cells;
        }
        return more[candidates];
    }
    Cells with_exactly(int candidates) const { return with_more_than(candidates - 1) - with_more_than(candidates); }

    Mask empty_places(int house) const {
        Mask empty = 0;
        for (const Mask some : places_in[house]) empty |= some;
        return empty;
    }
};

}  // namespace nonet
