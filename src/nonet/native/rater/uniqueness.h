// Deadly patterns. The twin of techniques/uniqueness.py, which explains the types.
#pragma once

#include <utility>

#include "subsets.h"

namespace nonet {

// The cells of a deadly pattern that have extras, and the digits of those.
struct Roof {
    Cells cells{};
    int size = 0;
    Mask extras = 0;

    void add(int cell, Mask digits) {
        if (!digits) return;
        cells.add(cell);
        ++size;
        extras |= digits;
    }
    Mask places_in(int house) const {
        Mask places = 0;
        for (const int cell : cells) places |= 1 << kGeometry.place_in[cell][house / 9];
        return places;
    }
};

// The roof acts as one cell that holds the extras, in a naked set.
inline std::optional<Patch> naked_with_extras(const Grid& grid, int house, const Roof& roof, int size) {
    std::uint16_t options[9];
    for (int place = 0; place < 9; ++place) options[place] = grid.masks[cell_at(house, place)];
    const Mask others = kAllNine ^ roof.places_in(house);
    Patch cleared{};
    auto is_useful = [&](Mask places, Mask digits) {
        if (!grid.holding({cells_at(house, others ^ places), digits})) return false;
        cleared = {grid.seeing(roof.cells | cells_at(house, places)), digits};
        return true;
    };
    if (!extend_set(options, usable_in_set(options, size) & others, size, size - 1, 0, roof.extras, is_useful))
        return {};
    return cleared;
}

// The roof acts as one place for the loop's digits, in a hidden set.
inline std::optional<Patch> hidden_with_pair(const Grid& grid, int house, const Roof& roof, Mask pair, int size) {
    const std::uint16_t* options = grid.places_in[house];
    const Mask both = roof.places_in(house);
    Mask taken = 0;
    for (const int digit : Each{pair}) taken |= options[digit] & ~(both & (both - 1));
    Patch cleared{};
    auto is_useful = [&](Mask digits, Mask places) {
        cleared = {cells_at(house, places & ~both), kAllNine ^ digits};
        return bool(grid.holding(cleared));
    };
    const Mask usable = usable_in_set(options, size) & ~(pair | roof.extras);
    if (count(taken) < 2 || !extend_set(options, usable, size, size - 2, pair, taken, is_useful)) return {};
    return cleared;
}

class LoopSearch {
  public:
    explicit LoopSearch(const Grid& grid) : grid_(grid) {}

    Found easiest() {
        Cells done{};
        for (const int start : grid_.with_exactly(2)) {
            pair_ = grid_.masks[start];
            usable_ = grid_.places[lowest(pair_)] & grid_.places[lowest(pair_ & (pair_ - 1))];
            usable_ -= done;
            extend(Cells::of(start), {}, kGeometry.house_bits[start], 0, 1, {});
            done.add(start);
        }
        return best_;
    }

  private:
    // Adds cells until every house that they touch has one even cell and one odd.
    void extend(Cells even, Cells odd, unsigned even_houses, unsigned odd_houses, int length, const Roof& roof) {
        const unsigned lopsided = even_houses ^ odd_houses;
        if (!lopsided) return consider(length, roof);
        int house = 0;
        for (const int cell : even | odd) {
            if (const unsigned houses = kGeometry.house_bits[cell] & lopsided) {
                house = lowest(houses);
                break;
            }
        }
        if (odd_houses >> house & 1) std::swap(even, odd), std::swap(even_houses, odd_houses);
        for (const int cell : (house_cells(house) & usable_) - even) {
            const unsigned houses = kGeometry.house_bits[cell];
            if (houses & odd_houses) continue;
            Roof wider = roof;
            wider.add(cell, grid_.masks[cell] ^ pair_);
            if (wider.size > 2 && count(wider.extras) > 1) continue;
            extend(even, odd | Cells::of(cell), even_houses, odd_houses | houses, length + 1, wider);
        }
    }

    void consider(int length, const Roof& roof) {
        const auto offer = [&](int type, int surcharge, const Patch& cleared) {
            const std::pair rank{surcharge + (length <= 8 ? length / 2 - 2 : 5), type};
            if (best_ && rank >= best_rank_) return;
            best_rank_ = rank;
            best_ = Step{cleared, false, rank.first, length == 4 ? kUniqueRectangle : kUniqueLoop};
        };
        const int extras = count(roof.extras);
        if (roof.size == 1) return offer(1, 0, {roof.cells, pair_});
        if (const Patch seen{grid_.seeing(roof.cells), roof.extras}; extras == 1 && grid_.holding(seen))
            offer(2, 0, seen);
        if (roof.size != 2) return;
        for (const int house : Each{houses_around(roof.cells)}) {
            const int empty = count(grid_.empty_places(house));
            for (int size = extras; extras > 1 && 2 * size <= empty; ++size) {
                if (const auto cleared = naked_with_extras(grid_, house, roof, size)) offer(3, size - 1, *cleared);
                if (2 * size == empty) continue;
                if (const auto cleared = hidden_with_pair(grid_, house, roof, pair_, size))
                    offer(3, size - 2, *cleared);
            }
            for (const int digit : Each{pair_}) {
                if (count(grid_.places_in[house][digit]) == 2) offer(4, 0, {roof.cells, pair_ ^ 1 << digit});
            }
        }
    }

    const Grid& grid_;
    Mask pair_ = 0;
    Cells usable_{};
    Found best_;
    std::pair<int, int> best_rank_;
};

inline Found unique_loop(const Grid& grid, const Changes&) { return LoopSearch(grid).easiest(); }

// Whether the grid is a BUG but for some extras, which it then gives for each cell.
inline bool is_bug_but_for(const Grid& grid, Mask* extras) {
    const Cells crowded = grid.with_more_than(2);
    Grid rest = grid;
    for (int house = 0; house < kHouses; ++house) {
        Mask crowded_places = 0;
        for (const int cell : crowded& house_cells(house)) crowded_places |= 1 << kGeometry.place_in[cell][house / 9];
        for (int digit = 0; digit < 9; ++digit) {
            const Mask places = grid.places_in[house][digit], suspects = places & crowded_places;
            if (!places || count(places) == 2) continue;
            if (count(places ^ suspects) > 2) return false;
            if (count(suspects) != 1) continue;
            const int cell = cell_at(house, lowest(suspects));
            extras[cell] |= 1 << digit;
            rest.remove(cell, digit);
        }
    }
    if (grid.unsolved - rest.with_exactly(2)) return false;
    for (const auto& house : rest.places_in) {
        for (const Mask places : house) {
            if (places && count(places) != 2) return false;
        }
    }
    return true;
}

inline Found bug(const Grid& grid, const Changes&) {
    Mask extras[kCells]{};
    if (!is_bug_but_for(grid, extras)) return {};
    Roof roof;
    for (const int cell : grid.unsolved) roof.add(cell, extras[cell]);
    if (!roof.size) return {};
    if (roof.size == 1) return Step::removing(Patch{roof.cells, kAllNine ^ roof.extras});
    if (const Patch seen{grid.seeing(roof.cells), roof.extras}; count(roof.extras) == 1 && grid.holding(seen)) {
        return Step::removing(seen, 1);
    }
    const unsigned houses = houses_around(roof.cells);
    Mask shared = kAllNine ^ roof.extras;
    for (const int cell : roof.cells) shared &= grid.masks[cell];
    if (roof.size == 2 && houses && count(shared) == 1) {
        Marks cleared;
        for (const int cell : roof.cells) cleared.add(Patch{Cells::of(cell), kAllNine ^ (extras[cell] | shared)});
        return Step::removing(cleared, 1);
    }
    for (int size = 2; size < 7 && count(roof.extras) > 1; ++size) {
        for (const int house : Each{houses}) {
            if (const auto cleared = naked_with_extras(grid, house, roof, size)) return Step::removing(*cleared, size);
        }
    }
    return {};
}

}  // namespace nonet
